// Tests of whether a difference between two descriptions is more than luck. docs/without-drafts.md explains them.

import { plural } from "../../util/text.js";
import { changedRequests, countRequests } from "../cases/requests.js";
import type { CaseResult } from "../schema/scores.js";
import type { Confirmation, FreshTally } from "../schema/search.js";
import { sum } from "../scoring/metrics.js";
import { isWrong } from "../scoring/outcomes.js";

/** Fresh trials a description on each case, and how often they may be given. */
export const FRESH_TRIALS = {
  borrowed: { pairs: 6, batches: 2 },
  loss: { pairs: 6, batches: 2 },
  validation: { pairs: 4, batches: 3 },
  train: { pairs: 2, batches: 2 },
} as const;

const Z = {
  promising: 0.5,
  siblingRegression: 1.645,
  validation: 1.96,
  overall: 2,
  negatives: -1.28,
  loss: 1,
  lossOnCase: 1.645,
};
/** A small suite could never reach the higher bar, and a large one has the power to spare. */
const CASE_Z = { few: 1.75, many: 2.33, manyFrom: 20 };
/** Times the root of the number of validation cases: after no, one, and more overfitted candidates. */
const MIN_GAINS = [0.2, 0.5, 0.7] as const;
const LARGE_TRAIN_GAIN = { share: 0.6, cases: 2 };

/** A case on which the two descriptions fired at different rates. It stands for its near-duplicates too. */
export interface DiscordantCase {
  incumbent: CaseResult;
  candidate: CaseResult;
  /** For each pair of fresh trials, whether each fired. None where the agent is deterministic. */
  fresh: { incumbent: boolean; candidate: boolean }[];
}

export function firingRate({ fired, runs }: Pick<CaseResult, "fired" | "runs">): number {
  return fired / runs;
}

/** The z is Cochran-Mantel-Haenszel's (1959), with a stratum for each case. It is above 0 if the candidate leads. */
export function cmhTest(discordant: readonly DiscordantCase[]): FreshTally {
  const tally = { cases: discordant.length, trials: 0, incumbentRight: 0, candidateRight: 0 };
  let variance = 0;
  for (const { incumbent, fresh } of discordant) {
    const right = (side: "incumbent" | "candidate"): number =>
      fresh.filter((pair) => pair[side] === incumbent.shouldTrigger).length;
    const [total, allRight] = [2 * fresh.length, right("incumbent") + right("candidate")];
    tally.trials += fresh.length;
    tally.incumbentRight += right("incumbent");
    tally.candidateRight += right("candidate");
    if (total > 0) variance += (allRight * (total - allRight)) / (total - 1);
  }
  return { ...tally, z: standardized(tally.candidateRight - tally.incumbentRight, variance) };
}

/** Whether a lead that falls short deserves more trials. */
export function isPromising(z: number): boolean {
  return z > Z.promising;
}

/** `discordant` are the sibling negatives on which the candidate fired more. */
export function regressesSiblings(discordant: readonly DiscordantCase[]): boolean {
  const { trials, z } = cmhTest(discordant);
  return trials === 0 ? discordant.length > 0 : -z > Z.siblingRegression;
}

/** The rule of --shorten. `discordant` are the cases on which the candidate did worse. */
export function isLoss(discordant: readonly DiscordantCase[]): boolean {
  const { trials, z } = cmhTest(discordant);
  if (trials === 0) return discordant.length > 0;
  // Cases that were only flaky must not hide one that is lost.
  return -z > Z.loss || discordant.some((one) => -cmhTest([one]).z > Z.lossOnCase);
}

/** The net number of train cases gained, and whether that is most of the incumbent's errors. */
export function trainGainOf(
  incumbent: readonly CaseResult[],
  candidate: readonly CaseResult[],
): { net: number; most: boolean; large: boolean } {
  const { fixed, broken } = changedRequests(incumbent, candidate);
  const net = fixed.length - broken.length;
  const most = net > 0 && net >= LARGE_TRAIN_GAIN.share * countRequests(incumbent.filter(isWrong));
  return { net, most, large: most && net >= LARGE_TRAIN_GAIN.cases };
}

/**
 * Tests the gain on validation alone. A candidate with a large train gain can pass the overall tests by fitting train,
 * so each one that validation turned down (`overfitted`) raises the gain that the next one needs.
 */
export function testOnValidation(
  discordant: readonly DiscordantCase[],
  validationCases: number,
  overfitted: number,
): Confirmation {
  const minGain = MIN_GAINS[overfitted] ?? MIN_GAINS[2];
  return {
    validation: cmhTest(discordant),
    validationGain: sum(discordant.map(gainOn)),
    neededGain: minGain * Math.sqrt(validationCases),
    overall: null,
  };
}

/** Tests the gain on train and validation together. `caseZ` is that of a sign-flip test over the cases' gains. */
export function testOverall(discordant: readonly DiscordantCase[]): NonNullable<Confirmation["overall"]> {
  const gains = discordant.map(gainOn);
  return {
    all: cmhTest(discordant),
    negatives: cmhTest(discordant.filter(({ incumbent }) => !incumbent.shouldTrigger)),
    gain: sum(gains),
    caseZ: standardized(sum(gains), sum(gains.map((gain) => gain ** 2))),
  };
}

export function whyValidationFails({ validation, validationGain, neededGain }: Confirmation): string | null {
  if (validation.trials > 0 && validation.z <= Z.validation) {
    return `fresh validation trials did not confirm the gain (${formatTally(validation)})`;
  }
  return validationGain < neededGain
    ? `the validation gain is too small to trust (it gains ${formatCases(validationGain)}, and needs ${formatCases(neededGain)})`
    : null;
}

export function whyOverallFails(discordant: readonly DiscordantCase[]): string | null {
  const { all, negatives, gain, caseZ } = testOverall(discordant);
  const deterministic = all.trials === 0;
  const falseTriggersAdded = -sum(discordant.filter(({ incumbent }) => !incumbent.shouldTrigger).map(gainOn));
  if (deterministic && falseTriggersAdded > 0) {
    return `false triggers rose by ${falseTriggersAdded} over train and validation`;
  }
  if (negatives.z <= Z.negatives) {
    const [before, after] = [negatives.incumbentRight, negatives.candidateRight];
    return `false triggers rose on fresh trials (${negatives.trials - before} to ${negatives.trials - after} of ${negatives.trials})`;
  }
  if (!deterministic && all.z <= Z.overall)
    return `fresh trials did not confirm the gain (${formatTally(all)})`;
  return caseZ < (all.cases < CASE_Z.manyFrom ? CASE_Z.few : CASE_Z.many)
    ? `it gains on too few cases to rule out luck (on train and validation, ${plural(all.cases, "case")} changed, for a gain of ${Number(gain.toFixed(2))})`
    : null;
}

export function formatTally({ trials, candidateRight, incumbentRight }: FreshTally): string {
  return `right in ${candidateRight} of ${trials}, against ${incumbentRight}`;
}

/** From -1 to 1: how much more often the candidate is right, over all the trials of a case. */
function gainOn(one: DiscordantCase): number {
  const rate = (side: "incumbent" | "candidate"): number =>
    firingRate({
      fired: one[side].fired + one.fresh.filter((pair) => pair[side]).length,
      runs: one[side].runs + one.fresh.length,
    });
  return (rate("candidate") - rate("incumbent")) * (one.incumbent.shouldTrigger ? 1 : -1);
}

function standardized(difference: number, variance: number): number {
  return variance === 0 ? 0 : difference / Math.sqrt(variance);
}

function formatCases(count: number): string {
  return plural(Number(count.toFixed(2)), "case");
}
