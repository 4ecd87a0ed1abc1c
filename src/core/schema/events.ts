import type { CheckTrial } from "./check-documents.js";
import type { CheckPlan, Plan } from "./plan.js";
import type { DraftRecord, ProposalRecord, TrialRecord } from "./records.js";
import type { Score } from "./scores.js";
import type { Candidate } from "./search.js";

/** What a command reports while it works. The library's `onEvent` gets these, so types and fields may only be added. */
export type RunEvent =
  /** Before a run's first call. `folder` is null if it is not saved, and `plan` if it calls no model. */
  | { type: "start"; id: string; folder: string | null; plan: Plan | CheckPlan | null }
  | { type: "progress"; stage: string; done: number; total: number }
  | { type: "trial"; trial: TrialRecord }
  | { type: "proposal"; proposal: ProposalRecord }
  | { type: "draft"; draft: DraftRecord }
  | { type: "search"; skill: string; place: number; of: number }
  /** `borrowedCounted` says whether the siblings' cases count in these scores, and is null if there are none. */
  | { type: "baseline"; train: Score | null; validation: Score | null; borrowedCounted: boolean | null }
  /** With `trainOnly`, the round keeps nothing. Its best candidates come again as finalists. */
  | { type: "round"; round: number; candidates: Candidate[]; trainOnly: boolean }
  /** A candidate has had its points test. `place` is 1 for the best on train. */
  | { type: "finalist"; place: number; candidate: Candidate }
  /** Of `cases import`: how many megabytes of conversations have been read. */
  | { type: "reading"; done: number; total: number }
  /** Of `behavior` and `calls`. */
  | { type: "check-trial"; trial: CheckTrial }
  | { type: "transcript"; name: string; text: string }
  /** With `isProgress`, it only says what is being done now, and need not be kept. */
  | { type: "note"; message: string; isProgress?: true }
  | { type: "warning"; message: string };
