// The keep rule's last check: whether a gain stands on fresh trials. docs/without-drafts.md gives the thresholds.
import type { Case } from "../../core/cases/case.js";
import { byRequest } from "../../core/cases/requests.js";
import type { Confirmation } from "../../core/schema/search.js";
import {
  FRESH_TRIALS,
  isPromising,
  testOnValidation,
  testOverall,
  whyOverallFails,
  whyValidationFails,
} from "../../core/stats/fresh-trials.js";
import { groupBy } from "../../util/group-by.js";
import { PairedRetest } from "../trials/paired-retest.js";
import type { Comparison } from "./comparison.js";

interface GainRetest {
  confirmation: Confirmation;
  /** Why the gain is not confirmed, or null if it is. */
  failure: string | null;
  /** Whether the candidate leads after the fresh trials, confirmed or not. */
  isStillAhead: boolean;
}

/** Null if errors or a stop got in the way. */
export async function confirmGain(comparison: Comparison, overfitted: number): Promise<GainRetest | null> {
  const { run } = comparison;
  const stage = comparison.stage("fresh trials");
  const retestOf = (cases: readonly Case[]): PairedRetest =>
    new PairedRetest(run, comparison, cases, (rise) => rise !== 0);
  // Authors can pin spellings of one request to both sides. The proposer has then seen it, so it counts with train.
  const inTrain = new Set(comparison.cases.train);
  const requests = groupBy(byRequest(comparison.scoredCases), (spellings) =>
    spellings.some((item) => inTrain.has(item)),
  );
  const [unseenRequests = [], seenRequests = []] = [requests.get(false), requests.get(true)];
  const [unseen, seen] = [retestOf(unseenRequests.flat()), retestOf(seenRequests.flat())];
  const both = [...unseen.cases, ...seen.cases];
  const current = (): Confirmation =>
    testOnValidation(unseen.cases, Math.max(1, unseenRequests.length), overfitted);
  const promising = (): boolean => isPromising(current().validation.z);

  const isOpen = (): boolean => whyValidationFails(current()) !== null && promising();
  if (!(await unseen.runBatches(stage, FRESH_TRIALS.validation, isOpen))) return null;
  const confirmation = current();
  let failure = whyValidationFails(confirmation);
  if (!failure) {
    if (!(await seen.runBatches(stage, FRESH_TRIALS.train, () => whyOverallFails(both) !== null)))
      return null;
    confirmation.overall = testOverall(both);
    failure = whyOverallFails(both);
  }
  return {
    confirmation,
    failure,
    isStillAhead: testOverall(both).gain > 0 && (run.agent.rehearsal || promising()),
  };
}
