// How the plan or the result of one run is printed.
import { join } from "node:path";
import { dryRunFields } from "../../app/runs/dry-run.js";
import type { FinishedRun, PreparedJob } from "../../app/runs/pipeline.js";
import type { RunDocument } from "../../core/documents.js";
import { isLayer } from "../../core/layer-documents.js";
import { findingsIn } from "../../core/rewrites.js";
import { shown } from "../../files/paths.js";
import { TRANSCRIPTS } from "../../files/runs/journal.js";
import { hasResult, PATCH, UNPROVEN_PATCH } from "../../files/runs/result.js";
import { usageText } from "../../report/plan-text.js";
import { runText } from "../../report/run-text.js";
import { layerText } from "../../report/sheets/text.js";
import { stepSentence } from "../../report/steps.js";
import { paragraph, sections, type Terminal } from "../../report/terminal.js";
import { exitCodeOfRun } from "../exit-code.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterDryRun, resumeStepOf, stepsAfter } from "./next-steps.js";
import { anyPlanText } from "./plan.js";

export const DRY_RUN = "This was a dry run: no model was called, and nothing was saved.";

export function presentDryRun(job: PreparedJob, { output }: Invocation): number {
  output.result(
    dryRunFields(job),
    (terminal) => sections(job.plan && anyPlanText(terminal, job.plan, true), DRY_RUN),
    afterDryRun(),
  );
  return EXIT.done;
}

/** Gives the exit code. */
export function presentResult(finished: FinishedRun, { output, context }: Invocation): number {
  const { document, folder, writing } = finished;
  const { kind, status, usage } = document;
  const resume = resumeStepOf(finished);
  const warnings = [
    ...new Set([...document.warnings, ...context.warnings.list, ...(resume ? [stepSentence(resume)] : [])]),
  ];
  const footer = [
    kind !== "contract" && usageText(document),
    folderLine(folder, status),
    kind === "behavior" && usage.trials > 0 && `Transcripts: ${shown(join(folder, TRANSCRIPTS))}`,
    ...patchLines(finished),
  ];
  output.result(
    { ...document, warnings, ...(kind === "optimize" && { written: writing === "written" }) },
    (terminal) =>
      sections(
        isLayer(document) ? layerText(terminal, document) : runText(terminal, document),
        footerText(terminal, footer),
      ),
    stepsAfter(finished),
  );
  return exitCodeOfRun(finished);
}

export function folderLine(folder: string, status: RunDocument["status"]): string {
  return `Run${status === "complete" ? "" : ` (${status})`}: ${shown(folder)}`;
}

export function footerText(terminal: Terminal, lines: readonly (string | false)[]): string {
  return lines.flatMap((line) => (line ? paragraph(terminal, line) : [])).join("\n");
}

function patchLines({ document, inputs, folder, writing }: FinishedRun): string[] {
  if (document.kind !== "optimize") return [];
  const files = inputs.skill ? `${shown(inputs.skill)} was` : "The skills were";
  const state = `${files} ${writing === "written" ? "rewritten" : "not changed"}.`;
  const hasPatch = document.diff || findingsIn(document).some(({ unproven }) => unproven);
  if (writing === "written" || !hasResult(folder) || !hasPatch) return [state];
  return [`Patch: ${shown(join(folder, document.diff ? PATCH : UNPROVEN_PATCH))}`, state];
}
