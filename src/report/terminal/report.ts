import { type AnyDocument, isCheckDocument } from "../../core/schema/check-documents.js";
import { searchesIn } from "../../core/scoring/rewrites.js";
import { afterPreviewNotice } from "../model/format/preview.js";
import { renderCheck } from "./check.js";
import { renderSavedRounds } from "./events.js";
import { renderMessage } from "./messages.js";
import { formatUsage } from "./plan.js";
import { renderRuns } from "./run.js";
import { fitToScreen, renderList } from "./screen.js";
import { joinSections, renderParagraph, type Terminal } from "./terminal.js";
import { renderWarnings } from "./warnings.js";

/** Runs of any kinds, within one screen unless the terminal is verbose. */
export function renderText(
  terminal: Terminal,
  runs: readonly AnyDocument[],
  commandWarnings: readonly string[],
): string {
  return joinSections(...fitToScreen(terminal, (fitted) => [renderSavedRuns(fitted, runs, commandWarnings)]));
}

/** First their results, then their warnings, then a line with each run's id and usage. */
export function renderSavedRuns(
  terminal: Terminal,
  runs: readonly AnyDocument[],
  commandWarnings: readonly string[],
): string {
  const warnings = [...new Set([...commandWarnings, ...runs.flatMap((run) => run.warnings)])];
  const triggerRuns = runs.flatMap((run) => (isCheckDocument(run) ? [] : run));
  const searches = triggerRuns.flatMap((run) => (run.kind === "optimize" ? searchesIn(run) : []));
  const footer = renderList(
    terminal,
    runs,
    (run) =>
      renderParagraph(
        terminal,
        `Run ${run.id} (${run.status})${run.kind === "contract" ? "" : `: ${formatUsage(run)}.`}`,
      ),
    { noun: "run", least: 1 },
  );
  // The verdict has the notice already. What is left of it is the command that checks the run on a real agent.
  const realChecks = warnings.flatMap((text) => afterPreviewNotice(text) || []);
  return joinSections(
    (triggerRuns.length > 0 || runs.length === 0) && renderRuns(terminal, triggerRuns),
    ...runs.filter(isCheckDocument).map((run) => renderCheck(terminal, run)),
    ...(terminal.verbose ? searches.map((search) => renderSavedRounds(terminal, search)) : []),
    renderWarnings(
      terminal,
      warnings.filter((text) => afterPreviewNotice(text) === null),
    ),
    [
      ...footer,
      ...realChecks.slice(0, terminal.verbose ? undefined : 1).map((text) => renderMessage(terminal, text)),
    ].join("\n"),
  );
}
