import type { Case, CaseIn, Split } from "../../core/cases/case.js";
import { whyScoreSiblingNegatives } from "../../core/cases/sibling-negatives.js";
import type { CaseResult } from "../../core/schema/scores.js";
import { scoreOf } from "../../core/scoring/metrics.js";
import { tooManyUnscored } from "../../core/scoring/outcomes.js";
import { Arm } from "../trials/arm.js";
import { createOriginalArm, type SearchProblem } from "./problem.js";

/** The cases that the rounds may use. Test cases never enter here. */
export interface SearchCases {
  train: readonly Case[];
  validation: readonly Case[];
  /** Those of both sides. Where they count in the scores, they are in `train` and `validation` too. */
  siblingNegatives: readonly Case[];
  /** The train cases and the sibling negatives on that side: all that a proposer may see. */
  shownToProposer: readonly CaseIn<"train">[];
  all: readonly Case[];
}

export interface Baseline {
  original: Arm;
  cases: SearchCases;
  testCases: readonly Case[];
  /** Whether the sibling negatives count in F1 and the false-trigger rate. */
  scoresSiblingNegatives: boolean;
  /** The sets of results that the search rests on. */
  measured: CaseResult[][];
  /** False if errors left too many cases unscored to compare anything with it. */
  hasEnoughScores: boolean;
}

/** Measures the original. That also settles, for the whole search, whether the sibling negatives are scored. */
export async function measureBaseline(problem: SearchProblem): Promise<Baseline> {
  const { run, own, siblingNegatives } = problem;
  const original = createOriginalArm(problem);
  const searchedNegatives = [...siblingNegatives.train, ...siblingNegatives.validation];
  const all = [...own.train, ...own.validation, ...searchedNegatives];
  await Arm.measure(run, [original], all, { stage: "original", depth: "untilDecided" });

  const reason = whyScoreSiblingNegatives(own.validation, original.resultsOn(siblingNegatives.train));
  const scoredIn = (side: Split): Case[] => [...own[side], ...(reason ? siblingNegatives[side] : [])];
  const [train, validation] = [scoredIn("train"), scoredIn("validation")];
  if (!run.stopped) {
    if (reason) run.warn(`Requests of other skills count in F1 and the false-trigger rate, since ${reason}.`);
    run.emit({
      type: "baseline",
      train: scoreOf(original.resultsOn(train)),
      validation: scoreOf(original.resultsOn(validation)),
      borrowedCounted: siblingNegatives.train.length > 0 ? reason !== null : null,
    });
  }
  const shownToProposer = [...own.train, ...siblingNegatives.train];
  const measured = [original.resultsOn(all), original.resultsOn([...train, ...validation])];
  return {
    original,
    cases: { train, validation, siblingNegatives: searchedNegatives, shownToProposer, all },
    testCases: scoredIn("test"),
    scoresSiblingNegatives: reason !== null,
    measured,
    hasEnoughScores: !measured.some(tooManyUnscored),
  };
}
