import { type AnyDocument, isCheckDocument } from "../../core/schema/check-documents.js";
import { renderCheck } from "./check.js";
import { renderMessage } from "./messages.js";
import { formatUsage } from "./plan.js";
import { renderRuns } from "./run.js";
import { joinSections, renderParagraph, type Terminal } from "./terminal.js";

/** Runs of any kinds: first their warnings, then their results, then a line with each run's id and usage. */
export function renderText(
  terminal: Terminal,
  runs: readonly AnyDocument[],
  commandWarnings: readonly string[],
): string {
  const warnings = [...new Set([...commandWarnings, ...runs.flatMap((run) => run.warnings)])];
  const triggerRuns = runs.flatMap((run) => (isCheckDocument(run) ? [] : run));
  const footer = runs.map(
    (run) => `Run ${run.id} (${run.status})${run.kind === "contract" ? "" : `: ${formatUsage(run)}`}`,
  );
  return joinSections(
    warnings.map((text) => terminal.paint("yellow", renderMessage(terminal, text, "Warning: "))).join("\n"),
    (triggerRuns.length > 0 || runs.length === 0) && renderRuns(terminal, triggerRuns),
    ...runs.filter(isCheckDocument).map((run) => renderCheck(terminal, run)),
    footer.map((line) => renderParagraph(terminal, line)).join("\n"),
  );
}
