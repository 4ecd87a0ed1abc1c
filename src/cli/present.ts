// How a run's result is printed, with what to do next.
import { join } from "node:path";
import type { OptimizeResult, RunDocument } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import type { Run } from "../engine/run.js";
import { PATCH, type SavedRun, UNPROVEN_PATCH } from "../files/runs/result.js";
import { replaceDescription } from "../files/skill-file.js";
import { shown } from "../files/text-file.js";
import { compareText } from "../report/compare-text.js";
import { evalText } from "../report/eval-text.js";
import { optimizeText } from "../report/optimize-text.js";
import { planText, usageText } from "../report/plan-text.js";
import { printable, sections, type Terminal } from "../report/terminal.js";
import { EXIT } from "./invocation.js";
import { applyCommandFor, rehearsalNotice, resumeCommandFor } from "./next-steps.js";
import type { Output } from "./output.js";

interface Ending {
  write?: boolean;
  /** The limits that stopped the run. */
  reached?: Partial<Plan["limits"]>;
}

export function presentDryRun({ agent }: Run, plan: Plan, output: Output): number {
  const usage = { trials: 0, cached: 0, errors: 0, proposerCalls: 0, costUsd: 0 };
  output.result({ dryRun: true, agent: plan.agent, rehearsal: agent.rehearsal, usage, plan }, (terminal) =>
    sections(planText(terminal, plan), "This was a dry run: nothing was called or saved."),
  );
  return EXIT.done;
}

/** Gives the exit code. */
export function presentResult(
  saved: SavedRun,
  output: Output,
  { write = false, reached = {} }: Ending,
): number {
  const { document, folder, inputs } = saved;
  const complete = document.status === "complete";
  let exitCode: number = complete ? EXIT.done : EXIT.noResult;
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
  const resume = complete ? null : `To go on: ${resumeCommandFor(folder, reached)}`;
  // The footer is not wrapped, so that its commands can be copied.
  const footer = [
    usageText(document),
    `Run${complete ? "" : ` (${document.status})`}: ${shown(folder)}`,
    ...(document.kind === "optimize" ? patchLines({ ...saved, document }, written) : []),
    ...(resume ? [resume] : []),
  ];
  const notice = rehearsalNotice(saved);
  const warnings = [...document.warnings, ...(resume ? [resume] : [])];
  output.result({ ...document, warnings, ...(document.kind === "optimize" && { written }) }, (terminal) =>
    sections(
      bodyOf(terminal, document),
      footer.map(printable).join("\n"),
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
