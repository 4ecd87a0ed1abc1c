// How a run's result is printed, with what to do next.

import { join } from "node:path";
import type { RunDocument, Usage } from "../../core/documents.js";
import { InputError } from "../../core/errors.js";
import { hasFailed } from "../../core/gates.js";
import { OBSERVATIONS } from "../../core/provider-names.js";
import { doubtAbout, findingsIn, keptRewrite, type SearchResult } from "../../core/rewrites.js";
import { isShard } from "../../core/shards.js";
import { shown } from "../../files/paths.js";
import { PATCH, type SavedRun, UNPROVEN_PATCH } from "../../files/runs/result.js";
import { planText, usageText } from "../../report/plan-text.js";
import { runText } from "../../report/run-text.js";
import { printable, sections } from "../../report/terminal.js";
import { EXIT } from "../invocation.js";
import type { Execution, Outcome } from "../runs/execution.js";
import { writeRewrites } from "../runs/rewriting.js";
import {
  applyCommandFor,
  commandLine,
  rehearsalNotice,
  reportCommandFor,
  resumeCommandFor,
} from "./next-steps.js";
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

/** A gate says nothing in a run that cannot be trusted. */
export function exitCodeOf({ status, gates }: RunDocument, lostRecords = false): number {
  if (status !== "complete") return EXIT.noResult;
  if (gates.some(hasFailed)) return EXIT.checkFailed;
  return lostRecords ? EXIT.badInput : EXIT.done;
}

export function resumeLine({ saved: { document, folder }, reached }: Outcome): string | null {
  const isFinal = document.status === "complete" || document.agent.name === OBSERVATIONS;
  return isFinal ? null : `To go on: ${resumeCommandFor(folder, reached)}`;
}

/** It is not wrapped, so that its commands can be copied. */
export function footerOf(outcome: Outcome, written = false): string[] {
  const { document, folder } = outcome.saved;
  const resume = resumeLine(outcome);
  return [
    usageText(document),
    `Run${document.status === "complete" ? "" : ` (${document.status})`}: ${shown(folder)}`,
    isShard(document)
      ? `To merge all ${document.shard.count} shards: ${commandLine("report")} RUN ...`
      : `Report: ${reportCommandFor(folder)}`,
    ...(document.kind === "optimize" ? patchLines({ ...outcome.saved, document }, written) : []),
    ...(resume ? [resume] : []),
  ];
}

/** Gives the exit code. */
export function presentResult(outcome: Outcome, output: Output, write = false): number {
  const { saved, lostRecords } = outcome;
  const { document, inputs } = saved;
  let exitCode = exitCodeOf(document, lostRecords);
  let written = false;
  if (write && document.status !== "complete") output.note("--write waits until the run is complete.");
  else if (write && document.gates.some(hasFailed))
    output.note("--write wrote nothing, since the check failed.");
  else if (write && document.kind === "optimize") {
    try {
      written = writeRewrites(findingsIn(document).filter(keptRewrite), inputs.dir).length > 0;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      output.warn(error.message);
      document.warnings.push(error.message);
      exitCode = EXIT.badInput;
    }
  }

  const resume = resumeLine(outcome);
  const notice = rehearsalNotice(saved);
  const warnings = [...document.warnings, ...(resume ? [resume] : [])];
  output.result({ ...document, warnings, ...(document.kind === "optimize" && { written }) }, (terminal) =>
    sections(
      runText(terminal, document),
      footerOf(outcome, written).map(printable).join("\n"),
      notice && terminal.paint("yellow", printable(notice)),
    ),
  );
  return exitCode;
}

function patchLines(saved: SavedRun<SearchResult>, written: boolean): string[] {
  const { document, inputs, folder } = saved;
  const files = inputs.skill ? `${shown(inputs.skill)} was` : "The skills were";
  const state = `${files} ${written ? "rewritten" : "not changed"}.`;
  if (written || !(document.diff || findingsIn(document).some(({ unproven }) => unproven))) return [state];
  return [
    state,
    `Patch: ${shown(join(folder, document.diff ? PATCH : UNPROVEN_PATCH))}`,
    ...(doubtAbout(document) ? [] : [`To apply it: ${applyCommandFor(saved)}`]),
  ];
}
