// What a run will do and cost, known before its first call. `--dry-run --json` prints it.

import type { Split } from "../cases/case.js";
import type { Provider } from "../ports.js";
import { FRESH_TRIALS } from "../stats/fresh-trials.js";
import type { Skip } from "./check-documents.js";

export interface TrialCounts {
  /** A rough figure where trials stop early. Neither count allows for retries or the cache. */
  likelyTrials: number;
  mostTrials: number;
}

/** How many drafts a run will use, and the calls that they take. Neither allows for retries. */
export interface DraftPlan {
  drafter: Pick<Provider, "name" | "model">;
  likelyCases: number;
  mostCases: number;
  likelyCalls: number;
  mostCalls: number;
}

export interface Plan extends TrialCounts {
  skills: { name: string; siblings: string[]; positives: number; negatives: number; modelLabelled: number }[];
  agent: Pick<Provider, "name" | "model">;
  /** Who pays for the agent, and for the proposer or drafter if that is someone else. */
  billing: string[];
  runs: number;
  /** Estimates for the two counts, with the proposer and the drafter. Null where a price is unknown. */
  likelyCostUsd: number | null;
  mostCostUsd: number | null;
  limits: { maxTrials: number | null; maxCostUsd: number | null };
  search: {
    proposer: Plan["agent"];
    rounds: number;
    seed: number;
    split: Record<Split, number>;
    borrowed: { cases: number; from: string[] };
  } | null;
  drafts: DraftPlan | null;
}

/** The plan of `behavior`, or of `calls` on a model. Retries aside, its two counts of trials are the same. */
export interface CheckPlan extends Omit<Plan, "skills" | "search" | "drafts"> {
  cases: number;
  skipped: Skip[];
}

interface SearchShape {
  own: Record<Split, number>;
  borrowed: Record<Split, number>;
  /** How many candidates each round has. */
  candidates: readonly number[];
  runs: number;
  exhaustive: boolean;
  shorten: boolean;
  deterministic: boolean;
}

/** The share of the k trials that is really run at each step, about as bench:gate uses them. */
const SHARE_RUN = { settled: 0.75, screened: 0.45, validated: 0.4 };

export function mostPairs(step: keyof typeof FRESH_TRIALS, cases: number): number {
  return FRESH_TRIALS[step].pairs * FRESH_TRIALS[step].batches * cases;
}

export function searchTrials(shape: SearchShape): TrialCounts {
  const { own, borrowed, runs, exhaustive, deterministic } = shape;
  const [train, validation] = [own.train + borrowed.train, own.validation + borrowed.validation];
  const heldOut = own.test > 0 ? own.test + borrowed.test : validation;
  const rounds = shape.candidates.filter(Boolean).length;
  const candidates = shape.candidates.reduce((sum, count) => sum + count, 0);

  const trials = ({ settled, screened, validated }: typeof SHARE_RUN): number =>
    runs *
    (settled * (train + validation + 2 * heldOut) +
      screened * candidates * train +
      validated * rounds * validation);
  const inFull = trials({ settled: 1, screened: 1, validated: 1 });
  const freshPairs =
    (shape.shorten
      ? mostPairs("loss", train + validation)
      : mostPairs("validation", validation) + mostPairs("train", train)) +
    mostPairs("borrowed", borrowed.train + borrowed.validation);
  return {
    likelyTrials: exhaustive ? inFull : Math.round(trials(SHARE_RUN)),
    mostTrials: inFull + (deterministic ? 0 : 2 * rounds * freshPairs),
  };
}
