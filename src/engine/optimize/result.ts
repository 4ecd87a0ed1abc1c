// Turns a finished search into its verdict and its document.

import { SPLITS } from "../../core/cases/case.js";
import type { CaseResult, OptimizeResult, SearchFinding } from "../../core/schema/documents.js";
import type { Plan } from "../../core/schema/plan.js";
import { scoreOf } from "../../core/scoring/metrics.js";
import { isWrong } from "../../core/scoring/outcomes.js";
import { charactersOf } from "../../core/scoring/rewrites.js";
import { differenceOf } from "../../core/stats/permutation-test.js";
import type { Arm } from "../trials/arm.js";
import { finishRun } from "../trials/finish.js";
import type { Baseline } from "./baseline.js";
import type { HeldOut } from "./held-out.js";
import type { SearchProblem } from "./problem.js";
import type { Search, StopReason } from "./search.js";
import { findNeverRightCases, warnAboutSearch } from "./warnings.js";

export interface SearchOutcome {
  finding: SearchFinding;
  /** The results that it rests on, and whether errors or a stop kept it from a decision. */
  measured: CaseResult[][];
  undecided: boolean;
}

interface FinishedSearch {
  baseline: Baseline;
  search: Search;
  heldOut: HeldOut;
  roundsEndedBy: StopReason;
  /** Why the run was stopped, if that happened before the rounds ended. */
  stoppedBy: StopReason | undefined;
}

export function buildOutcome(problem: SearchProblem, finished: FinishedSearch): SearchOutcome {
  const { run, subject, options } = problem;
  const { baseline, search, heldOut, roundsEndedBy, stoppedBy } = finished;
  const stopReason = stoppedBy ?? roundsEndedBy;
  const { original, incumbent, cases } = search;
  const { before, after } = heldOut;
  const patchFor = ({ description }: Arm): string => options.patchFor(description, subject.skill);

  const hasWinner = incumbent !== original;
  const improved = hasWinner && heldOut.overruledBecause === null;
  const [best, bestHeldOut] = improved ? [incumbent, after] : [original, before];
  const unproven = improved ? null : findUnproven(finished);
  const undecided =
    !baseline.hasEnoughScores ||
    heldOut.isUntested ||
    (!hasWinner && (search.isUndecided || stopReason !== roundsEndedBy));
  const [train, validation] = [original.resultsOn(cases.train), original.resultsOn(cases.validation)];
  const validationCannotTell = !options.shorten && train.some(isWrong) && !validation.some(isWrong);
  const ifImproved = options.shorten ? "shortened" : "improved";
  const otherwise = unproven || undecided || validationCannotTell ? "inconclusive" : "unchanged";

  const finding: SearchFinding = {
    skill: subject.skill.name,
    path: subject.skill.path ?? null,
    siblings: subject.siblings.map(({ name }) => name),
    verdict: improved ? ifImproved : otherwise,
    stopReason,
    original: {
      description: original.description,
      train: scoreOf(train),
      validation: scoreOf(validation),
      heldOut: scoreOf(before),
      cases: before,
      searched: original.triedResultsOn(cases.all),
    },
    best: {
      description: best.description,
      heldOut: scoreOf(bestHeldOut),
      cases: bestHeldOut,
      searched: best.triedResultsOn(cases.all),
    },
    unproven: unproven && {
      description: unproven.arm.description,
      diff: patchFor(unproven.arm),
      reason: unproven.reason,
      searched: [...unproven.arm.triedResultsOn(cases.all), ...unproven.tested],
    },
    heldOutSplit: heldOut.split,
    heldOutGain: hasWinner ? differenceOf(before, after) : null,
    cases: listCases(problem),
    borrowedCounted: baseline.scoresSiblingNegatives,
    neverRight: run.stopped || options.shorten ? [] : findNeverRightCases(search),
    rounds: search.rounds,
    diff: improved ? patchFor(incumbent) : "",
  };
  warnAboutSearch(problem, search, finding);
  const reported = [...train, ...(heldOut.split === "test" ? validation : []), ...after];
  return { finding, measured: [...baseline.measured, reported], undecided };
}

/** Ends the run. */
export function buildResult(
  { run, options: { proposer, shorten } }: SearchProblem,
  plan: Plan,
  { finding, measured, undecided }: SearchOutcome,
): OptimizeResult {
  const lengths = { before: finding.original.description, after: finding.best.description };
  return {
    kind: "optimize",
    all: false,
    ...finishRun(run, plan, measured, undecided),
    proposer: { name: proposer.name, model: proposer.model },
    characters: shorten ? charactersOf([lengths]) : null,
    ...finding,
  };
}

/** A winner that the test cases overruled, or else the leader. */
function findUnproven({
  search: { incumbent, leader },
  heldOut: { overruledBecause, after },
}: FinishedSearch): { arm: Arm; reason: string; tested: CaseResult[] } | null {
  if (overruledBecause) return { arm: incumbent, reason: overruledBecause, tested: after };
  return leader && { ...leader, tested: [] };
}

function listCases({ own, siblingNegatives }: SearchProblem): SearchFinding["cases"] {
  return SPLITS.flatMap((split) =>
    [...own[split], ...siblingNegatives[split]].map((item) => ({
      id: item.id,
      query: item.query,
      shouldTrigger: item.shouldTrigger,
      modelLabelled: item.modelLabelled,
      split,
      borrowedFrom: siblingNegatives[split].includes(item) ? item.expectedSkill : null,
    })),
  );
}
