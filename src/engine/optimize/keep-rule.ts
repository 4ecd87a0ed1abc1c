// When a candidate description replaces the incumbent, which is the best one so far.
//
// A case is a request, labelled with whether it should load the skill. A trial sends it to the agent once.
// A false trigger is a load on a case that should have none. Siblings are the other skills on offer.
//
// A candidate is kept only if it passes four checks, which are made in order of cost:
//
//   higher F1                  Its F1 on the validation cases is above the incumbent's.
//   no more false triggers     Its false-trigger rate on them is not above the incumbent's.
//   no sibling regression      It does not start to load for requests that belong to a sibling.
//   confirmed on fresh trials  Its gain is more than luck.
//
// A rule may ask for trials, but it changes nothing in the search. It returns a Decision.
import type { Case } from "../../core/cases/case.js";
import { changedRequests } from "../../core/cases/requests.js";
import type { Candidate } from "../../core/schema/documents.js";
import { changedCases, isWrong } from "../../core/scoring/outcomes.js";
import {
  describeFailedChecks,
  formatScoreChange,
  regressedSiblings,
} from "../../core/scoring/paired-scores.js";
import { formatTally } from "../../core/stats/fresh-trials.js";
import { fixedAndBroken } from "../../util/text.js";
import type { Comparison } from "./comparison.js";
import { confirmGain } from "./confirm-gain.js";

export interface Decision {
  /**
   * keep       It becomes the incumbent.
   * unproven   It is ahead, but that could be luck. The user is shown it, and the incumbent stays.
   * reject     It failed a check.
   * undecided  Too many trials failed, or the run stopped. A failed trial is never scored.
   */
  outcome: "keep" | "unproven" | "reject" | "undecided";
  /** For the user to read. */
  reason: string;
  /** The scores and fresh trials of the checks that it reached. */
  evidence: Evidence;
}

/** All but `hasHigherF1` are saved with the candidate. A check that was not reached leaves its fields out. */
export type Evidence = Partial<
  Omit<Candidate, "description" | "approach" | "kept" | "reason" | "train"> & { hasHigherF1: boolean }
>;

/** `overfitted` counts the earlier finalists that gained much on train and were then not kept. */
export type KeepRule = (comparison: Comparison, overfitted: number) => Promise<Decision>;

export const acceptIfBetter: KeepRule = async (comparison, overfitted) => {
  const early = await rejectIfF1CannotRise(comparison);
  if (early) return early;

  // Higher F1, and no more false triggers.
  const scores = await comparison.scoreValidation();
  if (!scores) return undecided(comparison);
  const { incumbent, candidate } = scores;
  const hasHigherF1 = candidate.f1 > incumbent.f1;
  const hasMoreFalseTriggers = candidate.falseTriggerRate > incumbent.falseTriggerRate;
  let evidence: Evidence = { validation: candidate, incumbentValidation: incumbent, hasHigherF1 };

  // A tie cannot be kept. But if the candidate is better on train, it is worth showing as unproven.
  const isBetterOnTrain = comparison.isBetterOnTrain();
  const isPromisingTie = candidate.f1 === incumbent.f1 && isBetterOnTrain;
  const shortfall = `${isBetterOnTrain ? "better on train, but " : ""}${describeFailedChecks(scores).join("; ")}`;
  if (hasMoreFalseTriggers || !(hasHigherF1 || isPromisingTie))
    return reject(comparison, shortfall, evidence);

  // No sibling regression. A few of the siblings' own requests are tried. Where the candidate loads
  // more often than the incumbent, both get fresh trials, and it fails if those bear that out.
  const siblings = await comparison.checkSiblings();
  if (!siblings) return undecided(comparison, evidence);
  evidence = { ...evidence, ...siblings };
  if (siblings.takesFrom.length > 0) return rejectForSiblings(evidence);
  if (isPromisingTie) return { outcome: "unproven", reason: shortfall, evidence };

  // Confirmed on fresh trials. Both get new trials on each case where they differed. The candidate must
  // be right significantly more often on validation alone, and then on train and validation together,
  // with no rise in false triggers. The gain must also be spread over enough cases to rule out luck.
  // The more finalists have overfitted, the larger the gain on validation must be.
  const retest = await confirmGain(comparison, overfitted);
  if (!retest) return undecided(comparison, evidence);
  evidence = { ...evidence, confirmation: retest.confirmation };
  if (retest.failure) {
    const outcome = retest.isStillAhead ? "unproven" : "reject";
    return { outcome, reason: `${formatScoreChange(scores)}, but ${retest.failure}`, evidence };
  }

  return {
    outcome: "keep",
    reason: `${formatScoreChange(scores)}; ${describeProof(comparison, evidence)}`,
    evidence,
  };
};

/**
 * Saves trials: F1 cannot rise unless a validation error is fixed, so those cases are tried first.
 * Null means that the checks go on. They always do for a candidate that could be a promising tie.
 */
async function rejectIfF1CannotRise(comparison: Comparison): Promise<Decision | null> {
  const errors = comparison.casesWhereIncumbent(isWrong, comparison.cases.validation);
  const { net, most: fixedMostTrainErrors } = comparison.trainGain();
  if (fixedMostTrainErrors || errors.length === 0 || comparison.run.settings.exhaustive) return null;
  if (!(await comparison.measure("validation", errors, "untilDecided"))) return undecided(comparison);
  if (changedCases(...comparison.resultsOn(errors)).fixed.length > 0) return null;
  const reason = `${net > 0 ? "better on train, but " : ""}validation F1 did not rise: it fixed no error there`;
  return { outcome: "reject", reason, evidence: { hasHigherF1: false } };
}

/** An agent that always answers alike gets no fresh trials, so its proof is the count of cases. */
function describeProof(comparison: Comparison, { confirmation }: Evidence): string {
  const fresh = confirmation?.overall?.all;
  if (fresh?.trials) return `fresh trials: ${formatTally(fresh)}`;
  const { fixed, broken } = changedRequests(...comparison.resultsOn(comparison.scoredCases));
  return fixedAndBroken(fixed.length, broken.length);
}

/** The reason also names each sibling whose requests, among `cases`, newly load the skill. */
export function reject(
  comparison: Comparison,
  reason: string,
  evidence: Evidence = {},
  cases: readonly Case[] = comparison.scoredCases,
): Decision {
  const takesFrom = regressedSiblings(...comparison.resultsOn(cases));
  return {
    outcome: "reject",
    reason: takesFrom.length > 0 ? `${reason}; ${describeRegression(takesFrom)}` : reason,
    evidence: { ...evidence, takesFrom },
  };
}

export function rejectForSiblings(evidence: Evidence): Decision {
  return { outcome: "reject", reason: describeRegression(evidence.takesFrom ?? []), evidence };
}

export function undecided({ run }: Comparison, evidence: Evidence = {}): Decision {
  const reason = run.stopped ? "the run stopped before it was judged" : "too many trials failed to judge it";
  return { outcome: "undecided", reason, evidence };
}

function describeRegression(siblings: readonly string[]): string {
  return `it takes cases from ${siblings.join(", ")}`;
}
