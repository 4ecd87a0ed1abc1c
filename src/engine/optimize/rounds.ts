import type { Candidate, SearchFinding } from "../../core/schema/search.js";
import type { Arm } from "../trials/arm.js";
import type { JudgedCandidate } from "./candidate.js";
import type { Decision } from "./keep-rule.js";

export type StopReason = SearchFinding["stopReason"];

/** The rounds of a search so far, with the latest decision on each candidate. */
export class Rounds {
  readonly #rounds: { diagnosis: string | null; candidates: JudgedCandidate[] }[] = [];

  get count(): number {
    return this.#rounds.length;
  }

  get candidates(): JudgedCandidate[] {
    return this.#rounds.flatMap(({ candidates }) => candidates);
  }

  get records(): SearchFinding["rounds"] {
    return this.#rounds.map(({ diagnosis, candidates }) => ({
      diagnosis,
      candidates: candidates.map(toRecord),
    }));
  }

  get proposerIsDown(): boolean {
    return this.count > 1 && this.#rounds.slice(-2).every(({ candidates }) => candidates.length === 0);
  }

  /** Whether errors kept candidates from being proposed or judged, so that "nothing is better" was not shown. */
  get isUndecided(): boolean {
    const lostRounds = this.#rounds.filter(({ candidates }) => candidates.length === 0).length;
    return (
      this.proposerIsDown ||
      lostRounds * 2 > this.count ||
      this.candidates.some(({ decision }) => decision.outcome === "undecided")
    );
  }

  add(diagnosis: string | null, candidates: JudgedCandidate[]): Candidate[] {
    this.#rounds.push({ diagnosis, candidates });
    return candidates.map(toRecord);
  }

  replaceDecision(arm: Arm, decision: Decision): Candidate {
    const judged = this.candidates.find(({ comparison }) => comparison.candidate === arm) as JudgedCandidate;
    judged.decision = decision;
    return toRecord(judged);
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
    pointsTest: null,
    ...evidence,
  };
}
