// What a finished search has to say, beside its scores.

import type { Subject } from "../../core/cases/subject.js";
import type { CaseResult, Difference, SearchFinding } from "../../core/schema/documents.js";
import { falseTriggerRise } from "../../core/scoring/held-out.js";
import { isRight, isScored, isWrong } from "../../core/scoring/outcomes.js";
import { hasKeptRewrite, heldOutOfRewrite, rewriteOf } from "../../core/scoring/rewrites.js";
import { findUncheckedClaims } from "../../core/skills/claims.js";
import { excerpt, firstNames, fixedAndBroken, plural } from "../../util/text.js";
import type { Run } from "../run.js";
import type { JudgedCandidate } from "./candidate.js";
import type { SearchProblem } from "./problem.js";
import type { FinishedSearch } from "./result.js";

const CASES_NAMED = 10;
const WORDS_NAMED = 6;

const NO_CANDIDATE =
  'The proposer found no candidate. Give the body an opening sentence and a "When to use" list, allow a greater length, or use another proposer.';
const NO_SHORTER = "The proposer found no shorter description to try.";

export function warnAboutSearch(
  { run, subject, options: { shorten } }: SearchProblem,
  { kept, rounds: { candidates } }: FinishedSearch,
  finding: SearchFinding,
): void {
  const { stopReason, rounds, neverRight, heldOutGain, original, best } = finding;
  const tried = candidates.filter(({ refused }) => !refused);
  if (stopReason === "no-candidates" && rounds.length === 0) run.warn(shorten ? NO_SHORTER : NO_CANDIDATE);
  if (tried.length === 0) warnOfRefusals(run, rounds);
  if (!kept) warnOfOverfitting(run, tried);
  warnOfNeverRight(run, neverRight, tried.length);
  if (hasKeptRewrite(finding) && heldOutGain && !run.stopped)
    warnOfHeldOut(run, heldOutGain, original.cases, best.cases, shorten);
  warnOfUncheckedClaims(run, subject, finding);
}

/**
 * The original's results on the cases that it got wrong, as did every candidate that was tried on them.
 * Drafts are left out, since one trial is too little to doubt a label by.
 */
export function findNeverRightCases({
  original,
  rounds: { candidates },
  cases,
}: FinishedSearch): CaseResult[] {
  return cases.all
    .filter(({ drafted }) => !drafted)
    .flatMap((item) => {
      const tried = candidates.flatMap(({ comparison }) => comparison.candidate.resultsOn([item]));
      return tried.some(isScored) && !tried.some(isRight) ? original.resultsOn([item]).filter(isWrong) : [];
    });
}

function warnOfNeverRight(run: Run, results: readonly CaseResult[], candidates: number): void {
  if (results.length === 0) return;
  const named = results
    .slice(0, CASES_NAMED)
    .map(({ query, shouldTrigger, loadedInstead, expectedSkill }) => {
      const instead = shouldTrigger
        ? loadedInstead && `goes to ${loadedInstead}`
        : expectedSkill && `is for ${expectedSkill}`;
      return `${excerpt(query, 120)} (${instead ?? (shouldTrigger ? "does not fire" : "fires")})`;
    });
  const more =
    results.length > CASES_NAMED ? `, and ${results.length - CASES_NAMED} more in "neverRight"` : "";
  run.warn(
    `No description ever got these cases right (the original and ${plural(candidates, "candidate")} were tried): ${named.join(", ")}${more}. They may be mislabelled, or two skills may truly overlap.`,
  );
}

function warnOfUncheckedClaims(run: Run, { skill, siblings }: Subject, finding: SearchFinding): void {
  const rewrite = rewriteOf(finding);
  if (!rewrite) return;
  const tried = [...rewrite.searched, ...(heldOutOfRewrite(finding) ?? [])];
  for (const { sibling, words } of findUncheckedClaims(skill, rewrite.description, siblings, tried)) {
    run.warn(
      `The rewrite seems to claim work that ${sibling} describes too (${firstNames(words, WORDS_NAMED)}), and no case checks which of them gets it. Give ${sibling} a few cases, and run again.`,
    );
  }
}

function warnOfRefusals(run: Run, rounds: SearchFinding["rounds"]): void {
  const last = rounds.flatMap(({ candidates }) => candidates).at(-1);
  if (last)
    run.warn(
      `No candidate was fit to try, so this run says nothing about rewrites. The last was refused since ${last.reason}.`,
    );
}

function warnOfOverfitting(run: Run, candidates: readonly JudgedCandidate[]): void {
  const count = candidates.filter(
    ({ netTrainGain, decision }) => netTrainGain >= 2 && decision.evidence.hasHigherF1 === false,
  ).length;
  if (count === 0) return;
  run.warn(
    `Train improved and validation did not, for ${plural(count, "candidate")}. That is overfitting, or validation lacks the kind of case that was fixed. Add more varied cases.`,
  );
}

function warnOfHeldOut(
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
