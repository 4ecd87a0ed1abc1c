// How a run of `eval`, `compare` or `optimize` ends.

import type { RunHeader } from "../../core/schema/documents.js";
import type { Plan } from "../../core/schema/plan.js";
import type { CaseResult } from "../../core/schema/scores.js";
import { isScored, statusOf, tooManyUnscored } from "../../core/scoring/outcomes.js";
import { excerpt, plural } from "../../util/text.js";
import type { Run } from "../run.js";
import { endingWarnings } from "./ending-warnings.js";

type Measured = readonly (readonly CaseResult[])[];

/** Each of `measured` is a set of results that the document's conclusions rest on. */
export function finishRun(run: Run, plan: Plan, measured: Measured, undecided = false): RunHeader {
  const header = run.close(plan.likelyCostUsd !== null);
  const { name, model, rehearsal, routing = null, paid } = run.agent;
  const { runs, threshold, seed, exhaustive } = run.settings;
  warnOfUnknownSkills(run);
  warnOfFailures(run, measured);
  for (const text of endingWarnings(run.trials.endings, paid)) run.warn(text);
  return {
    ...header,
    status: statusOf(measured, header.stoppedBy, undecided),
    agent: { name, model },
    rehearsal,
    routing,
    settings: { runs, threshold, seed, exhaustive },
    gates: [],
    warnings: run.warnings.list,
  };
}

function warnOfUnknownSkills(run: Run): void {
  const names = [...run.trials.unknownSkills].sort();
  if (names.length === 0) return;
  run.warn(
    `The agent loaded skills that were not on offer: ${excerpt(names.join(", "), 200)}. They count as other skills.${run.agent.listing ? "" : " Check that it gives names exactly as listed."}`,
  );
}

/** `consequence` follows the count, as in " and 2 cases stayed unscored". */
export function describeFailures(run: Run, lastError: string, consequence = ""): string {
  return `${plural(run.budget.usage.errors, "trial")} failed${consequence}. Failures are never scored. The last: ${lastError}`;
}

function warnOfFailures(run: Run, measured: Measured): void {
  const { lastError } = run.trials;
  if (run.stopped || lastError === null) return;
  const unscored = new Set(measured.flat().flatMap((result) => (isScored(result) ? [] : result.id)));
  const left = unscored.size > 0 ? ` and ${plural(unscored.size, "case")} stayed unscored` : "";
  run.warn(describeFailures(run, lastError, left));
  if (measured.some(tooManyUnscored))
    run.warn(
      "More than a tenth of the cases, or most of the positives or negatives, are unscored. Mend the cause, and go on.",
    );
}
