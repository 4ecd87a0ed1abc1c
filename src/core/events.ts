import type { Split } from "./cases.js";
import type { Candidate, Score } from "./documents.js";
import type { Provider } from "./ports.js";

export interface Plan {
  skills: { name: string; siblings: string[]; positives: number; negatives: number }[];
  agent: Provider;
  runs: number;
  /** Retries of failed trials come on top. */
  mostTrials: number;
  search?: { proposer: Provider; rounds: number; seed: number; split: Record<Split, number> };
}

/** One call of the agent: `loaded` or `error` is null. */
export interface TrialRecord {
  stage: string;
  skill: string;
  description: string;
  caseId: string;
  query: string;
  run: number;
  loaded: readonly string[] | null;
  error: string | null;
}

export type RunEvent =
  | { type: "plan"; plan: Plan }
  | { type: "progress"; stage: string; done: number; total: number }
  | { type: "trial"; trial: TrialRecord }
  | { type: "baseline"; train: Score | null; validation: Score | null }
  | { type: "round"; round: number; candidates: Candidate[] }
  | { type: "warning"; message: string };
