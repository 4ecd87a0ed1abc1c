// A layer's plan and result for the terminal.
import stringWidth from "string-width";
import type { LayerDocument, LayerPlan } from "../../core/layer-documents.js";
import type { Plan } from "../../core/plan.js";
import { dollars, plural, providerText, shortened } from "../../core/text.js";
import { limitText, planRows } from "../plan-text.js";
import { cellLines, paragraph, printable, sections, type Terminal } from "../terminal.js";
import type { Table } from "../view/view.js";
import { skippedTable } from "./parts.js";
import { sheetOf } from "./sheet.js";

const GAP = "  ";
const LONGEST_CELL = 400;
const NARROWEST = 8;
const COLOURS = { good: "green", bad: "red", unsure: "yellow", plain: "dim" } as const;

export type ShownPlan = LayerPlan & Pick<Plan, "agent" | "runs" | "limits">;

export function layerPlanText(terminal: Terminal, plan: ShownPlan, listsSkipped = false): string {
  const { billing, agent, cases, runs, trials, likelyCostUsd, limits, skipped } = plan;
  const rows = planRows(terminal, [
    ["billed to", billing],
    ["agent", providerText(agent)],
    ["cases", `${cases}, each with ${plural(runs, "trial")} with the skill and ${runs} without`],
    ["trials", `${trials}, not counting retries`],
    ["price", likelyCostUsd === null ? "unknown" : `roughly ${dollars(likelyCostUsd)}`],
    ["limit", limitText(limits)],
  ]);
  return sections(rows, listsSkipped && tableText(terminal, skippedTable(skipped)));
}

export function layerText(terminal: Terminal, document: LayerDocument): string {
  const { tables, verdict } = sheetOf(document);
  return sections(
    ...tables.map((table) => tableText(terminal, table)),
    terminal.paint("bold", paragraph(terminal, `Verdict: ${verdict.headline}. ${verdict.meaning}`)),
  );
}

/** These tables hold sentences, so they have no frame, and their cells wrap. */
function tableText(terminal: Terminal, { title, head, rows, note }: Table): string | null {
  if (rows.length === 0) return null;
  const texts = [head, ...rows.map(({ cells }) => cells)].map((cells) =>
    cells.map((cell) => printable(shortened(cell, LONGEST_CELL))),
  );
  const widths = head.map((_, column) =>
    texts.reduce((most, cells) => Math.max(most, stringWidth(cells[column] ?? "")), 0),
  );
  // An interval is kept on one line.
  const yielding = head.flatMap((label, column) => (label.includes("95%") ? [] : column));
  for (
    let excess = widths.reduce((sum, width) => sum + width + GAP.length, 0) - terminal.width;
    excess > 0;
    excess--
  ) {
    const widest = yielding.reduce((a, b) => ((widths[b] ?? 0) > (widths[a] ?? 0) ? b : a));
    widths[widest] = Math.max(NARROWEST, (widths[widest] ?? 0) - 1);
  }
  const lines = texts.flatMap((cells, row) => {
    const wrapped = cells.map((cell, column) => cellLines(cell, widths[column] ?? 1));
    const tone = (column: number): Parameters<Terminal["paint"]>[0] | null =>
      row === 0 ? "dim" : head[column] === "Result" ? COLOURS[rows[row - 1]?.tone ?? "plain"] : null;
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) =>
      wrapped
        .map(({ [line]: part = "" }, column) => {
          const colour = part && tone(column);
          return (
            GAP +
            (colour ? terminal.paint(colour, part) : part) +
            " ".repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(part)))
          );
        })
        .join("")
        .trimEnd(),
    );
  });
  return [terminal.paint("bold", title), ...lines, ...(note ? [paragraph(terminal, note, GAP)] : [])].join(
    "\n",
  );
}
