import { markup as html, type Markup } from "../markup.js";
import type { Table } from "../view/view.js";
import { scrolling, tag } from "./parts.js";

/** A longer cell may break anywhere. */
const SHORT = 24;

export function tableHtml({ title, head, rows, note }: Table): Markup {
  const body = rows.map(
    ({ cells, tone }) =>
      html`<tr>${cells.map((cell, column) =>
        head[column] === "Result"
          ? html`<td>${tag(tone, cell)}</td>`
          : html`<td${cell.length > SHORT && html` class="long"`} dir="auto">${cell}</td>`,
      )}</tr>\n`,
  );
  const table = html`<table class="results"><thead><tr>${head.map((label) => html`<th scope="col">${label}</th>`)}</tr></thead><tbody>${body}</tbody></table>`;
  return html`${scrolling(title, table)}${note && html`<p class="quiet">${note}</p>`}`;
}
