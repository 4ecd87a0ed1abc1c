import type { Candidate, SearchFinding } from "../../core/schema/documents.js";
import { isWrong } from "../../core/scoring/outcomes.js";
import { compareResults } from "../../core/scoring/paired-scores.js";
import type { Run } from "../run.js";
import type { Arm } from "../trials/arm.js";
import type { Baseline, SearchCases } from "./baseline.js";
import type { JudgedCandidate, ScreenedCandidate } from "./candidate.js";
import type { Comparison } from "./comparison.js";
import type { Decision } from "./keep-rule.js";
import type { SearchProblem } from "./problem.js";

export type StopReason = SearchFinding["stopReason"];

/** Where a search stands after the rounds so far. */
export class Search {
  readonly original: Arm;
  readonly cases: SearchCases;
  incumbent: Arm;
  /** The best unproven candidate since the last one was kept. The manual calls it the leader. */
  leader: { arm: Arm; reason: string } | null = null;
  /** How many finalists gained much on train, and were not kept. */
  overfittedCount = 0;
  readonly candidates: JudgedCandidate[] = [];
  readonly rounds: SearchFinding["rounds"] = [];
  readonly #run: Run;

  constructor({ run }: SearchProblem, { original, cases }: Baseline) {
    this.#run = run;
    this.original = original;
    this.incumbent = original;
    this.cases = cases;
  }

  /** Validation F1 cannot rise above 1. If the original is there already, a leader is still sought for its train errors. */
  get hasNothingLeftToFix(): boolean {
    const { incumbent, original, leader, cases } = this;
    if (incumbent.resultsOn(cases.validation).some(isWrong)) return false;
    return incumbent !== original || !(leader?.arm ?? incumbent).resultsOn(cases.train).some(isWrong);
  }

  get proposerIsDown(): boolean {
    return this.rounds.length > 1 && this.rounds.slice(-2).every(({ candidates }) => candidates.length === 0);
  }

  /** Whether errors kept candidates from being proposed or judged, so that "nothing is better" was not shown. */
  get isUndecided(): boolean {
    const lostRounds = this.rounds.filter(({ candidates }) => candidates.length === 0).length;
    return (
      this.proposerIsDown ||
      lostRounds * 2 > this.rounds.length ||
      this.candidates.some(({ decision }) => decision.outcome === "undecided")
    );
  }

  replaceIncumbent(candidate: Arm): void {
    this.incumbent = candidate;
    this.leader = null;
  }

  rememberIfBestUnproven({ candidate, scoredCases }: Comparison, { reason }: Decision): void {
    const ofLeader = this.leader?.arm.resultsOn(scoredCases);
    if (!ofLeader || compareResults(candidate.resultsOn(scoredCases), ofLeader) < 0)
      this.leader = { arm: candidate, reason };
  }

  /** `onFinalist` is the keep rule's decision, if a candidate got that far. */
  recordRound(
    round: number,
    diagnosis: string | null,
    screened: readonly ScreenedCandidate[],
    onFinalist: Decision | null,
  ): void {
    const finalist = screened.find(({ decision }) => !decision);
    if (onFinalist?.outcome !== "keep" && finalist?.comparison.trainGain().large) this.overfittedCount++;
    const judged = screened.map((one) => ({ ...one, decision: one.decision ?? (onFinalist as Decision) }));
    const candidates = judged.map(toRecord);
    this.candidates.push(...judged);
    this.rounds.push({ diagnosis, candidates });
    this.#run.emit({ type: "round", round, candidates });
  }
}

function toRecord({ description, approach, train, decision }: JudgedCandidate): Candidate {
  const { hasHigherF1: _, ...evidence } = decision.evidence;
  return {
    description,
    approach,
    kept: decision.outcome === "keep",
    reason: decision.reason,
    train,
    validation: null,
    incumbentValidation: null,
    takesFrom: [],
    borrowedTrials: null,
    confirmation: null,
    lossTrials: null,
    ...evidence,
  };
}
