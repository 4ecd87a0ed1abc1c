// How a run's result is printed, with what to do next.

import { join } from "node:path";
import type { OptimizeResult, RunDocument, Usage } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import { shown } from "../files/paths.js";
import { PATCH, type SavedRun, UNPROVEN_PATCH } from "../files/runs/result.js";
import { replaceDescription } from "../files/skill-file.js";
import { compareText } from "../report/compare-text.js";
import { evalText } from "../report/eval-text.js";
import { optimizeText } from "../report/optimize-text.js";
import { planText, usageText } from "../report/plan-text.js";
import { printable, sections, type Terminal } from "../report/terminal.js";
import type { Execution, Outcome } from "./execution.js";
import { EXIT } from "./invocation.js";
import { applyCommandFor, rehearsalNotice, resumeCommandFor } from "./next-steps.js";
import type { Output } from "./output.js";

export const DRY_RUN = "This was a dry run: no model was called, and nothing was saved.";
export const NO_USAGE: Usage = { trials: 0, cached: 0, errors: 0, proposerCalls: 0, costUsd: 0 };

export function dryRunFields({ run, plan }: Execution): object {
  return { dryRun: true, agent: plan.agent, rehearsal: run.agent.rehearsal, usage: NO_USAGE, plan };
}

export function presentDryRun(execution: Execution, output: Output): number {
  output.result(dryRunFields(execution), (terminal) => sections(planText(terminal, execution.plan), DRY_RUN));
  return EXIT.done;
}

export function exitCodeOf({ saved, lostRecords }: Outcome): number {
  if (saved.document.status !== "complete") return EXIT.noResult;
  return lostRecords ? EXIT.badInput : EXIT.done;
}

export function resumeLine({ saved: { document, folder }, reached }: Outcome): string | null {
  return document.status === "complete" ? null : `To go on: ${resumeCommandFor(folder, reached)}`;
}

/** It is not wrapped, so that its commands can be copied. */
export function footerOf(outcome: Outcome, written = false): string[] {
  const { document, folder } = outcome.saved;
  const resume = resumeLine(outcome);
  return [
    usageText(document),
    `Run${resume ? ` (${document.status})` : ""}: ${shown(folder)}`,
    ...(document.kind === "optimize" ? patchLines({ ...outcome.saved, document }, written) : []),
    ...(resume ? [resume] : []),
  ];
}

/** Gives the exit code. */
export function presentResult(outcome: Outcome, output: Output, write = false): number {
  const { saved } = outcome;
  const { document, inputs } = saved;
  const complete = document.status === "complete";
  let exitCode = exitCodeOf(outcome);
  let written = false;
  if (write && complete && document.kind === "optimize" && document.verdict === "improved") {
    try {
      replaceDescription(inputs.skill ?? "", {
        from: document.original.description,
        to: document.best.description,
      });
      written = true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      output.warn(error.message);
      document.warnings.push(error.message);
      exitCode = EXIT.badInput;
    }
  }

  if (write && !complete) output.note("--write waits until the run is complete.");
  const resume = resumeLine(outcome);
  const notice = rehearsalNotice(saved);
  const warnings = [...document.warnings, ...(resume ? [resume] : [])];
  output.result({ ...document, warnings, ...(document.kind === "optimize" && { written }) }, (terminal) =>
    sections(
      bodyOf(terminal, document),
      footerOf(outcome, written).map(printable).join("\n"),
      notice && terminal.paint("yellow", printable(notice)),
    ),
  );
  return exitCode;
}

function bodyOf(terminal: Terminal, document: RunDocument): string {
  if (document.kind === "eval") return evalText(terminal, document);
  return document.kind === "compare" ? compareText(terminal, document) : optimizeText(terminal, document);
}

function patchLines(saved: SavedRun<OptimizeResult>, written: boolean): string[] {
  const { diff, unproven } = saved.document;
  const state = `${shown(saved.inputs.skill ?? "")} was ${written ? "rewritten" : "not changed"}.`;
  if (written || !(diff || unproven)) return [state];
  return [
    state,
    `Patch: ${shown(join(saved.folder, unproven ? UNPROVEN_PATCH : PATCH))}`,
    `To apply it: ${applyCommandFor(saved)}`,
  ];
}
