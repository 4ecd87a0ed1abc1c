// The keep rule of --shorten: a shorter candidate is kept unless it is found to be worse.
// It is always compared with the original, so that small losses cannot add up over the rounds.
import type { Case } from "../../core/cases/case.js";
import { countRequests } from "../../core/cases/requests.js";
import type { FreshTally } from "../../core/schema/search.js";
import { isScored } from "../../core/scoring/outcomes.js";
import { formatScoreChange, isNoWorse } from "../../core/scoring/paired-scores.js";
import { cmhTest, FRESH_TRIALS, formatTally, isLoss } from "../../core/stats/fresh-trials.js";
import { plural } from "../../util/text.js";
import { PairedRetest } from "../trials/paired-retest.js";
import type { Comparison } from "./comparison.js";
import { type Evidence, type KeepRule, reject, rejectForSiblings, undecided } from "./keep-rule.js";

export const acceptIfNoWorse: KeepRule = async (comparison) => {
  const scores = await comparison.scoreValidation();
  if (!scores) return undecided(comparison.run);
  let evidence: Evidence = { validation: scores.candidate, incumbentValidation: scores.incumbent };
  const cases = comparison.casesWhereIncumbent(isScored, comparison.scoredCases);
  if (!isNoWorse(scores))
    return reject(comparison, `it is worse: ${formatScoreChange(scores)}`, evidence, cases);
  // A case that only the candidate could not be scored on may be just the one that it loses.
  if (!comparison.candidate.resultsOn(cases).every(isScored)) return undecided(comparison.run, evidence);

  const siblings = await comparison.checkSiblings();
  if (!siblings) return undecided(comparison.run, evidence);
  evidence = { ...evidence, ...siblings };
  if (siblings.takesFrom.length > 0) return rejectForSiblings(evidence);

  const retest = await retestLosses(comparison, cases);
  if (!retest) return undecided(comparison.run, evidence);
  const { isWorse, tally } = retest;
  const fresh = tally.trials > 0 ? ` (fresh trials: ${formatTally(tally)})` : "";
  evidence = { ...evidence, lossTrials: tally.trials > 0 ? tally : null };
  return isWorse
    ? reject(comparison, `it does worse on ${plural(tally.cases, "case")}${fresh}`, evidence, cases)
    : {
        outcome: "keep",
        reason: `no loss found on ${plural(countRequests(cases), "case")}${fresh}`,
        evidence,
      };
};

/** Fresh trials on each case where the candidate did worse. Null if errors or a stop got in the way. */
async function retestLosses(
  comparison: Comparison,
  cases: readonly Case[],
): Promise<{ isWorse: boolean; tally: FreshTally } | null> {
  const retest = new PairedRetest(comparison.run, comparison, cases, (rise, { shouldTrigger }) =>
    shouldTrigger ? rise < 0 : rise > 0,
  );
  const losses = retest.cases;
  const isOpen = (): boolean => !isLoss(losses) && cmhTest(losses).z < 0;
  if (!(await retest.runBatches(comparison.stage("fresh trials"), FRESH_TRIALS.loss, isOpen))) return null;
  return { isWorse: isLoss(losses), tally: cmhTest(losses) };
}
