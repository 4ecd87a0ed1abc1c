import { type AnyDocument, isLayer } from "../../core/layer-documents.js";
import { usageText } from "../plan-text.js";
import { runsText } from "../run-text.js";
import { layerText } from "../sheets/text.js";
import { messageText } from "../steps.js";
import { paragraph, sections, type Terminal } from "../terminal.js";

/** Runs of any kinds: first their warnings, then their results, then a line with each run's id and usage. */
export function renderText(
  terminal: Terminal,
  runs: readonly AnyDocument[],
  commandWarnings: readonly string[],
): string {
  const warnings = [...new Set([...commandWarnings, ...runs.flatMap((run) => run.warnings)])];
  const triggerRuns = runs.flatMap((run) => (isLayer(run) ? [] : run));
  const footer = runs.map(
    (run) => `Run ${run.id} (${run.status})${run.kind === "contract" ? "" : `: ${usageText(run)}`}`,
  );
  return sections(
    warnings.map((text) => terminal.paint("yellow", messageText(terminal, text, "Warning: "))).join("\n"),
    (triggerRuns.length > 0 || runs.length === 0) && runsText(terminal, triggerRuns),
    ...runs.filter(isLayer).map((run) => layerText(terminal, run)),
    footer.map((line) => paragraph(terminal, line)).join("\n"),
  );
}
