import { isWrong } from "../../core/scoring/outcomes.js";
import { compareResults } from "../../core/scoring/paired-scores.js";
import type { Run } from "../run.js";
import type { Arm } from "../trials/arm.js";
import type { Baseline, SearchCases } from "./baseline.js";
import type { SearchState } from "./brief.js";
import type { ScreenedCandidate } from "./candidate.js";
import type { Comparison } from "./comparison.js";
import type { Decision } from "./keep-rule.js";
import type { SearchProblem } from "./problem.js";
import { Rounds } from "./rounds.js";

/** Where a search without drafts stands after the rounds so far. */
export class Search implements SearchState {
  readonly original: Arm;
  readonly cases: SearchCases;
  incumbent: Arm;
  /** The best unproven candidate since the last one was kept. The manual calls it the leader. */
  leader: { arm: Arm; reason: string } | null = null;
  /** How many finalists gained much on train, and were not kept. */
  overfittedCount = 0;
  readonly rounds = new Rounds();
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
    this.#run.emit({
      type: "round",
      round,
      candidates: this.rounds.add(diagnosis, judged),
      trainOnly: false,
    });
  }
}
