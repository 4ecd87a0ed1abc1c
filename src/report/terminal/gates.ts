import { hasFailed, passedWithoutLosses } from "../../core/gates/gates.js";
import type { Gate } from "../../core/schema/documents.js";
import { plural } from "../../util/text.js";
import { formatGateTitle } from "../model/format/gates.js";
import { truncateQuery } from "./case-results.js";
import { renderParagraph, renderTitledList, type Terminal } from "./terminal.js";

const MAX_GATE_CASES = 20;
/** With more gates than this, those that passed with no broken case are counted and not listed. */
const MAX_GATES_IN_FULL = 4;

export function renderGates(terminal: Terminal, gates: readonly Gate[]): string | null {
  const listed =
    gates.length > MAX_GATES_IN_FULL ? gates.filter((gate) => !passedWithoutLosses(gate)) : gates;
  const lines = listed.flatMap((gate) => renderGateLines(terminal, gate));
  if (listed.length < gates.length)
    lines.push(
      `  ${plural(gates.length - listed.length, `${listed.length > 0 ? "other " : ""}check`)} passed.`,
    );
  return renderTitledList(terminal, "Checks", lines);
}

function renderGateLines(terminal: Terminal, gate: Gate): string[] {
  const line = renderParagraph(
    terminal,
    `${formatGateTitle(gate)}: ${gate.detail}.`,
    `  ${gate.status.padEnd(8)}`,
  );
  const more = gate.cases.length - MAX_GATE_CASES;
  return [
    hasFailed(gate) ? terminal.paint("red", line) : line,
    ...gate.cases
      .slice(0, MAX_GATE_CASES)
      .map((query) => renderParagraph(terminal, truncateQuery(query), "          - ")),
    ...(more > 0 ? [`          and ${plural(more, "more case")}`] : []),
  ];
}
