// What a finished search has to say, beside its scores.
import type { Case } from "../../core/cases.js";
import type { CaseResult, Difference, OptimizeResult } from "../../core/documents.js";
import { falseTriggerRise } from "../../core/held-out.js";
import { isRight, isScored, isWrong } from "../../core/outcomes.js";
import { excerpt, fixedAndBroken, plural } from "../../core/text.js";
import type { Arm } from "../arm.js";
import type { Run } from "../run.js";
import type { Hearing } from "./hearing.js";

const CASES_NAMED = 10;

/** The original's results on the cases that it got wrong, as did every candidate that was tried on them. */
export function neverRightCases(
  original: Arm,
  hearings: readonly Hearing[],
  cases: readonly Case[],
): CaseResult[] {
  return cases.flatMap((item) => {
    const tried = hearings.flatMap(({ arm }) => arm.on([item]));
    return tried.some(isScored) && !tried.some(isRight) ? original.on([item]).filter(isWrong) : [];
  });
}

export function warnOfNeverRight(run: Run, results: readonly CaseResult[], candidates: number): void {
  if (results.length === 0) return;
  const named = results
    .slice(0, CASES_NAMED)
    .map(({ query, shouldTrigger, loadedInstead, expectedSkill }) => {
      const rival = shouldTrigger
        ? loadedInstead && `goes to ${loadedInstead}`
        : expectedSkill && `is for ${expectedSkill}`;
      return `${excerpt(query, 120)} (${rival ?? (shouldTrigger ? "does not fire" : "fires")})`;
    });
  const more =
    results.length > CASES_NAMED ? `, and ${results.length - CASES_NAMED} more in "neverRight"` : "";
  run.warn(
    `No description ever got these cases right (the original and ${plural(candidates, "candidate")} were tried): ${named.join(", ")}${more}. They may be mislabelled, or two skills may truly overlap.`,
  );
}

export function warnOfRefusals(run: Run, rounds: OptimizeResult["rounds"]): void {
  const last = rounds.flatMap(({ candidates }) => candidates).at(-1);
  if (last)
    run.warn(
      `No candidate was fit to try, so this run says nothing about rewrites. The last was refused since ${last.reason}.`,
    );
}

export function warnOfOverfitting(run: Run, hearings: readonly Hearing[]): void {
  const count = hearings.filter(({ trainOnly }) => trainOnly).length;
  if (count === 0) return;
  run.warn(
    `Train improved and validation did not, for ${plural(count, "candidate")}. That is overfitting, or validation lacks the kind of case that was fixed. Add more varied cases.`,
  );
}

export function warnOfHeldOut(
  run: Run,
  gain: Difference,
  before: readonly CaseResult[],
  after: readonly CaseResult[],
  shorten: boolean,
): void {
  const tally = fixedAndBroken(gain.fixed, gain.broken);
  if (shorten ? gain.f1 < 0 : gain.f1 <= 0) {
    run.warn(
      `The held-out trials ${shorten ? "show a loss" : "do not bear out the gain"} (${tally}). Add cases and run again before you apply it.`,
    );
  }
  const rise = falseTriggerRise(before, after);
  if (rise) run.warn(`On held-out trials false triggers rose, from ${rise.from} to ${rise.to}.`);
}
