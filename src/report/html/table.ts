import { markup as html, type Markup } from "../markup.js";
import type { ResultTable } from "../model/report.js";
import { renderBadge, renderScrollable } from "./components.js";

/** A cell with more characters than this may wrap in the middle of a word. */
const LONG_CELL = 24;

export function renderHtmlTable({ title, head, rows, note }: ResultTable): Markup {
  const body = rows.map(
    ({ cells, tone }) =>
      html`<tr>${cells.map((cell, column) =>
        head[column] === "Result"
          ? html`<td>${renderBadge(tone, cell)}</td>`
          : html`<td${cell.length > LONG_CELL && html` class="long"`} dir="auto">${cell}</td>`,
      )}</tr>\n`,
  );
  const table = html`<table class="results"><thead><tr>${head.map((label) => html`<th scope="col">${label}</th>`)}</tr></thead><tbody>${body}</tbody></table>`;
  return html`${renderScrollable(title, table)}${note && html`<p class="quiet">${note}</p>`}`;
}
