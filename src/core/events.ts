import type { Candidate, Score } from "./documents.js";
import type { ProposalRecord, TrialRecord } from "./records.js";

export type RunEvent =
  | { type: "progress"; stage: string; done: number; total: number }
  | { type: "trial"; trial: TrialRecord }
  | { type: "proposal"; proposal: ProposalRecord }
  | { type: "search"; skill: string; place: number; of: number }
  | { type: "baseline"; train: Score | null; validation: Score | null; borrowed: "counted" | "guards" | null }
  | { type: "round"; round: number; candidates: Candidate[] }
  | { type: "warning"; message: string };
