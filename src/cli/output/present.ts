// How the result of one run of eval, compare or optimize is printed.
import { join } from "node:path";
import type { Gate, RunDocument, Usage } from "../../core/documents.js";
import { isUndecided } from "../../core/evidence.js";
import { hasFailed } from "../../core/gates.js";
import { findingsIn, type SearchResult } from "../../core/rewrites.js";
import { shown } from "../../files/paths.js";
import { hasResult, PATCH, type SavedRun, UNPROVEN_PATCH } from "../../files/runs/result.js";
import { planText, usageText } from "../../report/plan-text.js";
import { runText } from "../../report/run-text.js";
import { stepSentence } from "../../report/steps.js";
import { paragraph, sections, type Terminal } from "../../report/terminal.js";
import { EXIT } from "../invocation.js";
import type { Execution, FinishedRun } from "../runs/execution.js";
import { type Writing, writeIfProven } from "../runs/rewriting.js";
import { afterDryRun, reportStep, resumeStepOf, stepsAfter } from "./next-steps.js";
import type { Output } from "./output.js";

export const DRY_RUN = "This was a dry run: no model was called, and nothing was saved.";
export const NO_USAGE: Usage = { trials: 0, cached: 0, errors: 0, proposerCalls: 0, costUsd: 0 };

export function dryRunFields({ run, plan }: Execution): object {
  return { dryRun: true, agent: plan.agent, rehearsal: run.agent.rehearsal, usage: NO_USAGE, plan };
}

export function presentDryRun(execution: Execution, output: Output): number {
  output.result(
    dryRunFields(execution),
    (terminal) => sections(planText(terminal, execution.plan), DRY_RUN),
    afterDryRun(),
  );
  return EXIT.done;
}

/** A gate says nothing in a run that cannot be trusted, and gates that were all skipped have not passed. */
export function exitCodeOf({ kind, status, gates }: RunDocument, lostRecords = false): number {
  const isUnchecked = kind === "eval" && gates.length > 0 && gates.every((gate) => gate.status === "skipped");
  if (status !== "complete" || isUnchecked) return EXIT.noResult;
  return exitCodeOfGates(gates) || (lostRecords ? EXIT.badInput : EXIT.done);
}

export function exitCodeOfGates(gates: readonly Gate[]): number {
  if (gates.some(hasFailed)) return EXIT.checkFailed;
  return gates.some(isUndecided) ? EXIT.noResult : EXIT.done;
}

export function folderLine(folder: string, status: RunDocument["status"]): string {
  return `Run${status === "complete" ? "" : ` (${status})`}: ${shown(folder)}`;
}

export function footerText(terminal: Terminal, lines: readonly (string | false)[]): string {
  return lines.flatMap((line) => (line ? paragraph(terminal, line) : [])).join("\n");
}

/** Gives the exit code. */
export function presentResult(finished: FinishedRun, output: Output, write = false): number {
  const { saved, lostRecords } = finished;
  const { document, folder } = saved;
  const search = document.kind === "optimize" ? { ...saved, document } : null;
  const writing: Writing = search && write ? writeIfProven(search, output) : "not-written";
  const written = writing === "written";
  const resume = resumeStepOf(finished);
  const warnings = [
    ...new Set([...document.warnings, ...output.warnings, ...(resume ? [stepSentence(resume)] : [])]),
  ];
  const footer = [
    usageText(document),
    folderLine(folder, document.status),
    ...(search ? patchLines(search, written) : []),
  ];
  output.result(
    { ...document, warnings, ...(search && { written }) },
    (terminal) => sections(runText(terminal, document), footerText(terminal, footer)),
    writing === "failed" ? [reportStep(folder)] : stepsAfter(finished, written),
  );
  return writing === "failed" ? EXIT.badInput : exitCodeOf(document, lostRecords);
}

function patchLines({ document, inputs, folder }: SavedRun<SearchResult>, written: boolean): string[] {
  const files = inputs.skill ? `${shown(inputs.skill)} was` : "The skills were";
  const state = `${files} ${written ? "rewritten" : "not changed"}.`;
  if (
    written ||
    !hasResult(folder) ||
    !(document.diff || findingsIn(document).some(({ unproven }) => unproven))
  )
    return [state];
  return [`Patch: ${shown(join(folder, document.diff ? PATCH : UNPROVEN_PATCH))}`, state];
}
