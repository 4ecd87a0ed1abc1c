// A candidate description at each stage of its round.
import type { Score } from "../../core/schema/scores.js";
import type { Comparison } from "./comparison.js";
import type { Decision } from "./keep-rule.js";

export interface ProposedCandidate {
  description: string;
  approach: string | null;
  /** Why it is not worth a trial, or null. */
  refused: string | null;
}

export interface ScreenedCandidate extends ProposedCandidate {
  comparison: Comparison;
  /** Null unless it was tried on every train case. */
  train: Score | null;
  /** For the round's finalist, the train cases that it fixed less those that it broke. */
  netTrainGain: number;
  /** Null for the finalist, which the keep rule decides on. */
  decision: Decision | null;
}

export interface JudgedCandidate extends ScreenedCandidate {
  decision: Decision;
}
