// The trials and drafts that a search with a drafter will take.

import { countsToTopUp, totalOf } from "../../../core/cases/drafts.js";
import { mostPairs, type TrialCounts } from "../../../core/schema/plan.js";
import { sum } from "../../../core/scoring/metrics.js";
import { BATCH, MOST_BATCHES, RANKS } from "../../../core/stats/points.js";
import type { DraftNeed } from "../../drafts/plan.js";
import type { SearchProblem } from "../problem.js";
import { TEST_SIZE } from "./finish.js";
import { MOST_PROBES, TRAIN_SIZE } from "./train.js";

/** About as bench:gate uses them: the batches of a points test, and the shares of all trials that are really run. */
const LIKELY = { batches: 8, untilDecided: 0.75, screened: 0.5 };

export function planProof(problem: SearchProblem, candidates: number): TrialCounts & DraftNeed {
  const { run, subject, own, siblingNegatives, group } = problem;
  const { runs, exhaustive } = run.settings;
  const perDraft = exhaustive ? runs : 1;
  const train = own.train.length + siblingNegatives.train.length;
  const test = own.test.length + siblingNegatives.test.length;
  const trainOfEach = group?.names.map((name) => group.casesOf(name, own.train)) ?? [own.train];
  const trainDrafts = sum(trainOfEach.map((cases) => totalOf(countsToTopUp(cases, TRAIN_SIZE))));
  const testDrafts = totalOf(countsToTopUp([...own.test, ...siblingNegatives.test], TEST_SIZE));
  const borrowed = (batches: number): number => (siblingNegatives.train.length > 0 ? batches : 0);

  const likelyDrafts = Math.max(
    0,
    LIKELY.batches * totalOf(BATCH) - own.validation.length - borrowed(LIKELY.batches),
  );
  const [decided, screened] = exhaustive
    ? [runs, runs]
    : [runs * LIKELY.untilDecided, runs * LIKELY.screened];
  const likelyTrials =
    decided * (train + 2 * (own.validation.length + borrowed(LIKELY.batches) + test)) +
    screened * candidates * train +
    perDraft * ((1 + candidates) * trainDrafts + 2 * (likelyDrafts + testDrafts));

  const mostTrainDrafts = trainDrafts + MOST_PROBES * totalOf(BATCH);
  const mostDrafts = MOST_BATCHES * totalOf(BATCH);
  const finalists = Math.min(candidates, RANKS.length);
  const namingASibling = train + mostTrainDrafts + own.validation.length + MOST_BATCHES * BATCH.negatives;
  const hasRetests = subject.siblings.length > 0 && !run.agent.rehearsal;
  const mostTrials =
    (1 + candidates) * (runs * train + perDraft * mostTrainDrafts) +
    (1 + finalists) *
      (runs * (own.validation.length + (subject.siblings.length > 0 ? MOST_BATCHES : 0)) +
        perDraft * mostDrafts) +
    2 * (runs * test + perDraft * testDrafts) +
    (hasRetests ? 2 * finalists * mostPairs("borrowed", namingASibling) : 0);
  return {
    subject,
    likelyTrials: Math.round(likelyTrials),
    mostTrials,
    likely: [trainDrafts, likelyDrafts + testDrafts],
    most: [mostTrainDrafts, mostDrafts, testDrafts],
  };
}
