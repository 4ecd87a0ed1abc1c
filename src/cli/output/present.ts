// How the plan or the result of one run is printed.

import { join } from "node:path";
import { dryRunFields } from "../../app/runs/dry-run.js";
import type { FinishedRun, PreparedJob } from "../../app/runs/pipeline.js";
import { type AnyDocument, isCheckDocument } from "../../core/schema/check-documents.js";
import { draftsIn } from "../../core/scoring/drafts.js";
import { findingsIn, searchesIn } from "../../core/scoring/rewrites.js";
import { displayPath } from "../../files/fs/paths.js";
import { TRANSCRIPTS } from "../../files/runs/journal.js";
import { hasResult, PATCH, UNPROVEN_PATCH } from "../../files/runs/result.js";
import { afterPreviewNotice } from "../../report/model/format/preview.js";
import { renderCheck } from "../../report/terminal/check.js";
import { formatNextStep } from "../../report/terminal/messages.js";
import { formatUsage } from "../../report/terminal/plan.js";
import { renderRun } from "../../report/terminal/run.js";
import { joinSections, renderParagraph, type Terminal } from "../../report/terminal/terminal.js";
import { exitCodeOfRun } from "../exit-code.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterDryRun, resumeStepOf, stepsAfter } from "./next-steps.js";
import type { Output } from "./output.js";
import { renderAnyPlan } from "./plan.js";

export const DRY_RUN = "This was a dry run: no model was called, and nothing was saved.";

const MORE = '"report --verbose" shows every round, and "report --format html" every case.';

export function presentDryRun(job: PreparedJob, { output }: Invocation): number {
  output.result(
    dryRunFields(job),
    (terminal) => joinSections(job.plan && renderAnyPlan(terminal, job.plan, true), DRY_RUN),
    afterDryRun(),
  );
  return EXIT.done;
}

/** Gives the exit code. */
export function presentResult(finished: FinishedRun, { output, context }: Invocation): number {
  const { document, folder, writing, sinceLast } = finished;
  const { kind, status, usage } = document;
  const resume = resumeStepOf(finished);
  const warnings = [
    ...new Set([...document.warnings, ...context.warnings.list, ...(resume ? [formatNextStep(resume)] : [])]),
  ];
  const saved = `saved in ${displayPath(folder)}${status === "complete" ? "" : ` (${status})`}`;
  const summary =
    kind === "contract"
      ? `The run is ${saved}.`
      : `${formatUsage(document, draftsIn(document).length > 0)}, ${saved}.`;
  if (finished.options === null) replay(document, output);
  output.result(
    { ...document, warnings, ...(kind === "optimize" && { written: writing === "written" }) },
    (terminal) =>
      isCheckDocument(document)
        ? renderCheck(terminal, document)
        : renderRun(terminal, document.kind === "eval" && sinceLast ? { ...document, sinceLast } : document),
    stepsAfter(finished),
    (terminal) =>
      renderFooter(terminal, [
        `${summary} ${describeFiles(finished)}`.trim(),
        kind === "behavior" && usage.trials > 0 && `Transcripts: ${displayPath(join(folder, TRANSCRIPTS))}`,
        terminal.verbose ? formatPatch(finished) : kind === "optimize" && MORE,
      ]),
  );
  return exitCodeOfRun(finished);
}

/** A run that is only shown again has sent no events, so its rounds and warnings are sent from its document. */
function replay(document: AnyDocument, output: Output): void {
  for (const { rounds } of document.kind === "optimize" ? searchesIn(document) : [])
    for (const [index, { candidates }] of rounds.entries())
      output.show({ type: "round", round: index + 1, candidates, trainOnly: false });
  for (const message of document.warnings)
    if (afterPreviewNotice(message) === null) output.show({ type: "warning", message });
}

export function renderFooter(terminal: Terminal, lines: readonly (string | false)[]): string {
  return lines.flatMap((line) => (line ? renderParagraph(terminal, line) : [])).join("\n");
}

function describeFiles({ document, inputs, writing }: FinishedRun): string {
  if (document.kind !== "optimize") return "";
  if (writing === "written")
    return inputs.skill ? `${displayPath(inputs.skill)} was rewritten.` : "The skills were rewritten.";
  return inputs.skill ? "SKILL.md was not changed." : "No SKILL.md was changed.";
}

function formatPatch({ document, folder, writing }: FinishedRun): string | false {
  if (document.kind !== "optimize" || writing === "written" || !hasResult(folder)) return false;
  const hasPatch = document.diff !== "" || findingsIn(document).some(({ unproven }) => unproven);
  return hasPatch && `Patch: ${displayPath(join(folder, document.diff ? PATCH : UNPROVEN_PATCH))}`;
}
