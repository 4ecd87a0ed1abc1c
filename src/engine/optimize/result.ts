// Turns a finished search into its verdict and its document.

import { type Sides, SPLITS } from "../../core/cases/case.js";
import type { OptimizeResult } from "../../core/schema/documents.js";
import type { Plan } from "../../core/schema/plan.js";
import type { CaseResult } from "../../core/schema/scores.js";
import type { DraftSummary, SearchFinding } from "../../core/schema/search.js";
import { changesOf, latestResults } from "../../core/scoring/changes.js";
import { scoreOf } from "../../core/scoring/metrics.js";
import { charactersOf } from "../../core/scoring/rewrites.js";
import { differenceOf } from "../../core/stats/permutation-test.js";
import type { Arm } from "../trials/arm.js";
import { finishRun } from "../trials/finish.js";
import type { SkillGroup } from "../trials/group.js";
import type { SearchCases } from "./baseline.js";
import type { HeldOut } from "./held-out.js";
import type { SearchProblem } from "./problem.js";
import type { Rounds, StopReason } from "./rounds.js";
import { findNeverRightCases, warnAboutSearch } from "./warnings.js";

export interface SearchOutcome {
  finding: SearchFinding;
  /** The results that it rests on, and whether errors or a stop kept it from a decision. */
  measured: CaseResult[][];
  undecided: boolean;
}

export interface FinishedSearch {
  original: Arm;
  /** The rewrite that the search kept. The test cases may have overruled it. */
  kept: Arm | null;
  /** The best candidate that was ahead without being kept. */
  leader: { arm: Arm; reason: string } | null;
  rounds: Rounds;
  /** Those that the original was tried on in the search. */
  cases: Pick<SearchCases, "train" | "validation" | "all">;
  sides: { own: Sides; siblingNegatives: Sides };
  scoresSiblingNegatives: boolean;
  drafts: DraftSummary | null;
  heldOut: HeldOut;
  roundsEndedBy: StopReason;
  /** Why the run was stopped, if that happened before the held-out trials. */
  stoppedBy: StopReason | undefined;
  measured: CaseResult[][];
  /** Errors kept the search from starting or going on. `resume` can mend that. */
  lacksScores: boolean;
  /** The cases could not have shown a gain, so finding none means nothing. */
  lacksCases: boolean;
}

export function buildOutcome(problem: SearchProblem, finished: FinishedSearch): SearchOutcome {
  const { run, subject, options, group } = problem;
  const { original, kept, rounds, cases, drafts, heldOut, roundsEndedBy, stoppedBy } = finished;
  const stopReason = stoppedBy ?? roundsEndedBy;
  const { before, after } = heldOut;
  const patchFor = ({ description }: Arm): string =>
    group
      ? patchesOfGroup(problem, group, description).join("")
      : options.patchFor(description, subject.skill);

  const winner = heldOut.overruledBecause === null ? kept : null;
  const [best, bestHeldOut] = winner ? [winner, after] : [original, before];
  const unproven = winner ? null : findUnproven(finished);
  const undecided =
    finished.lacksScores ||
    heldOut.isUntested ||
    (!kept && (rounds.isUndecided || stopReason !== roundsEndedBy));
  const [train, validation] = [original.resultsOn(cases.train), original.resultsOn(cases.validation)];
  const ifKept = options.shorten ? "shortened" : "improved";
  const otherwise = unproven || undecided || finished.lacksCases ? "inconclusive" : "unchanged";
  const listed = listCases(finished);
  const rewrite = winner ?? unproven?.arm;
  const ofRewrite = rewrite && latestResults(rewrite.triedResultsOn(cases.all), kept ? after : []);

  const finding: SearchFinding = {
    skill: subject.skill.name,
    path: subject.skill.path ?? null,
    siblings: subject.siblings.map(({ name }) => name),
    verdict: winner ? ifKept : otherwise,
    evidence: winner && !options.shorten ? (drafts ? "proven" : "likely") : null,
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
    heldOutGain: kept ? differenceOf(before, after) : null,
    cases: listed,
    drafts,
    changes: ofRewrite
      ? changesOf(listed, latestResults(original.triedResultsOn(cases.all), kept ? before : []), ofRewrite)
      : null,
    borrowedCounted: finished.scoresSiblingNegatives,
    neverRight: run.stopped || options.shorten ? [] : findNeverRightCases(finished),
    rounds: rounds.records,
    diff: winner ? patchFor(winner) : "",
  };
  warnAboutSearch(problem, finished, finding);
  return { finding, measured: finished.measured, undecided };
}

/** One for each skill, and empty where its description stays. */
export function patchesOfGroup({ options }: SearchProblem, group: SkillGroup, description: string): string[] {
  const descriptions = group.descriptionsIn(description);
  return group.membersWith().map(({ skill }, index) => {
    const text = descriptions[index] ?? "";
    return text === skill.description ? "" : options.patchFor(text, skill);
  });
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
  kept,
  leader,
  heldOut: { overruledBecause, after },
}: FinishedSearch): { arm: Arm; reason: string; tested: CaseResult[] } | null {
  if (kept && overruledBecause) return { arm: kept, reason: overruledBecause, tested: after };
  return leader && { ...leader, tested: [] };
}

function listCases({ sides: { own, siblingNegatives }, drafts }: FinishedSearch): SearchFinding["cases"] {
  const all = [
    ...Object.values(own)
      .flat()
      .map((item) => ({ ...item, borrowedFrom: null, drafted: false })),
    ...Object.values(siblingNegatives)
      .flat()
      .map((item) => ({ ...item, borrowedFrom: item.expectedSkill, drafted: false })),
    ...(drafts?.cases ?? []).map((item) => ({
      ...item,
      modelLabelled: true,
      borrowedFrom: null,
      drafted: true,
    })),
  ];
  return SPLITS.flatMap((side) => all.filter(({ split }) => split === side)).map(
    ({ id, query, shouldTrigger, modelLabelled, split, borrowedFrom, drafted }) => ({
      id,
      query,
      shouldTrigger,
      modelLabelled,
      split,
      borrowedFrom,
      drafted,
    }),
  );
}
