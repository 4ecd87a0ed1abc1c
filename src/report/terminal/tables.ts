// Tables that fit the terminal's width.

import Table from "cli-table3";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { truncate } from "../../util/text.js";
import type { ResultTable, Tone } from "../model/report.js";
import {
  escapeControls,
  MAX_WRAP_LENGTH,
  renderParagraph,
  renderTitledList,
  type Terminal,
  type TextStyle,
} from "./terminal.js";

const MIN_COLUMN_WIDTH = { framed: 16, plain: 8 };
const MAX_CELL_LENGTH = 400;
const GAP = "  ";
const TONE_STYLES: Record<Tone, TextStyle> = { good: "green", bad: "red", unsure: "yellow", plain: "dim" };

/** A framed table of figures. If it is too wide, the headings and the first column wrap. The figures never do. */
export function renderTable(
  terminal: Terminal,
  head: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  const texts = [head, ...rows].map((cells) => cells.map(escapeControls));
  const widths = head.map((_, column) => measureColumn(texts, column));
  let excess = widths.reduce((sum, width) => sum + width + " │ ".length, 1) - terminal.width;
  for (const [column, width] of [...widths.entries()].reverse()) {
    const bodyWidth = column === 0 ? 0 : measureColumn(texts.slice(1), column);
    const minWidth = Math.min(width, Math.max(MIN_COLUMN_WIDTH.framed, bodyWidth));
    const cut = Math.max(0, Math.min(excess, width - minWidth));
    widths[column] = width - cut;
    excess -= cut;
  }
  const [headings = [], ...body] = texts.map((cells) =>
    cells.map((cell, column) => wrapCell(cell, widths[column] ?? 1).join("\n")),
  );
  const table = new Table({ head: headings, style: { head: [], border: [], compact: true } });
  table.push(...body);
  return table.toString();
}

/** A check's table holds sentences, so it has no frame and its cells wrap. Null if it has no rows. */
export function renderResultTable(
  terminal: Terminal,
  { title, head, rows, note }: ResultTable,
): string | null {
  if (rows.length === 0) return null;
  const texts = [head, ...rows.map(({ cells }) => cells)].map((cells) =>
    cells.map((cell) => escapeControls(truncate(cell, MAX_CELL_LENGTH))),
  );
  const widths = fitColumns(head, texts, terminal.width);
  const getStyle = (row: number, column: number): TextStyle | null =>
    row === 0 ? "dim" : head[column] === "Result" ? TONE_STYLES[rows[row - 1]?.tone ?? "plain"] : null;
  const lines = texts.flatMap((cells, row) => {
    const wrapped = cells.map((cell, column) => wrapCell(cell, widths[column] ?? 1));
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) =>
      wrapped
        .map(({ [line]: text = "" }, column) => {
          const style = text && getStyle(row, column);
          const padding = " ".repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(text)));
          return GAP + (style ? terminal.paint(style, text) : text) + padding;
        })
        .join("")
        .trimEnd(),
    );
  });
  return renderTitledList(terminal, title, [
    ...lines,
    ...(note ? [renderParagraph(terminal, note, GAP)] : []),
  ]);
}

/** Narrows the widest column until the table fits. A column of intervals keeps its width, so that none wraps. */
function fitColumns(head: readonly string[], texts: readonly string[][], maxWidth: number): number[] {
  const widths = head.map((_, column) => measureColumn(texts, column));
  const flexible = head.flatMap((label, column) => (label.includes("95%") ? [] : column));
  const total = widths.reduce((sum, width) => sum + width + GAP.length, 0);
  for (let excess = total - maxWidth; excess > 0; excess--) {
    const widest = flexible.reduce((a, b) => ((widths[b] ?? 0) > (widths[a] ?? 0) ? b : a));
    widths[widest] = Math.max(MIN_COLUMN_WIDTH.plain, (widths[widest] ?? 0) - 1);
  }
  return widths;
}

function measureColumn(rows: readonly string[][], column: number): number {
  return rows.reduce((widest, cells) => Math.max(widest, stringWidth(cells[column] ?? "")), 0);
}

/** A name that is too long for one line breaks after a hyphen, an underscore or a slash, if it has one. */
function wrapCell(cell: string, width: number): string[] {
  if (stringWidth(cell) <= width || cell.length > MAX_WRAP_LENGTH) return [cell];
  const breakable = cell.replace(new RegExp(`\\S{${width + 1},}`, "g"), (word) =>
    word.replace(new RegExp(`(?=.{${width + 1}}).{0,${width - 1}}[-_/]`, "gy"), "$&\n"),
  );
  return wrapAnsi(breakable, width, { hard: true }).split("\n");
}
