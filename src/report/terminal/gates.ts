import { hasFailed, passedWithoutLosses } from "../../core/gates/gates.js";
import type { Gate } from "../../core/schema/documents.js";
import { groupBy } from "../../util/group-by.js";
import { firstNames, plural } from "../../util/text.js";
import { formatGateTitle } from "../model/format/gates.js";
import { sortGates } from "../model/statuses.js";
import { truncateQuery } from "./case-results.js";
import { LIST_SCALE, maxItems, renderList } from "./screen.js";
import { renderParagraph, renderTitledList, type Terminal } from "./terminal.js";

/** With more gates than this, those that passed with no broken case are counted and not listed. */
const MAX_GATES_IN_FULL = 4;
const MIN_NAMES = 3;
const INDENT = " ".repeat(10);

/** Failed gates come first. Any for which there is no room are still named or counted, by their status. */
export function renderGates(terminal: Terminal, gates: readonly Gate[]): string | null {
  const notable =
    gates.length > MAX_GATES_IN_FULL && !terminal.verbose
      ? gates.filter((gate) => !passedWithoutLosses(gate))
      : gates;
  const sorted = sortGates(notable);
  const shown = sorted.slice(0, Math.max(1, maxItems(terminal, LIST_SCALE.rows)));
  // The gates share the room of one list of cases.
  const scale = 1 / Math.max(1, shown.filter(({ cases }) => cases.length > 0).length);
  const others = [...groupBy(sorted.slice(shown.length), ({ status }) => status)].map(([status, group]) => {
    const names = firstNames(
      group.map(formatGateTitle),
      Math.max(MIN_NAMES, maxItems(terminal, LIST_SCALE.rows)),
    );
    return renderParagraph(
      terminal,
      `${group.length} more, which --verbose shows: ${names}.`,
      `  ${status.padEnd(8)}`,
    );
  });
  const hidesCases = maxItems(terminal, scale) === 0 && shown.some(({ cases }) => cases.length > 0);
  const passed = gates.length - notable.length;
  return renderTitledList(terminal, "Checks", [
    ...shown.flatMap((gate) => renderGateLines(terminal, gate, scale)),
    ...others,
    ...(hidesCases && others.length === 0 ? [`${INDENT}--verbose shows their cases.`] : []),
    ...(passed > 0 ? [`  ${plural(passed, `${notable.length > 0 ? "other " : ""}check`)} passed.`] : []),
  ]);
}

function renderGateLines(terminal: Terminal, gate: Gate, scale: number): string[] {
  const line = renderParagraph(
    terminal,
    `${formatGateTitle(gate)}: ${gate.detail}.`,
    `  ${gate.status.padEnd(8)}`,
  );
  const title = hasFailed(gate) ? terminal.paint("red", line) : line;
  if (maxItems(terminal, scale) === 0) return [title];
  return [
    title,
    ...renderList(
      terminal,
      gate.cases,
      (query) => renderParagraph(terminal, truncateQuery(terminal, query), `${INDENT}- `),
      { noun: "case", scale, indent: INDENT },
    ),
  ];
}
