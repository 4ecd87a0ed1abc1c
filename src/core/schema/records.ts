// The lines that a run writes as it goes, and that `resume` reads back.

import { z } from "zod";
import { SPLITS } from "../cases/case.js";
import type { CheckTrial } from "./check-documents.js";
import { trialDetails } from "./trial.js";

/** Trials are never shared between purposes, so none that made a choice can also vouch for it. */
const purpose = z.enum(["measure", "confirm", "held-out", "check", "control"]);

export const attempt = z.object({
  /** `refused`: by a busy server. `given-up`: the last attempt failed. `stopped`: cut short when the run stopped. */
  status: z.enum(["done", "cached", "refused", "failed", "given-up", "stopped"]),
  error: z.string().nullable(),
  /** The known cost, and what was reserved for requests whose cost never came. */
  costUsd: z.number().nonnegative(),
  unsureUsd: z.number().nonnegative(),
});

export const trialRecord = attempt.extend({
  stage: z.string(),
  purpose,
  skill: z.string(),
  /** Other skills that have the same query, and share the trial. */
  sharedWith: z.array(z.string()).readonly().optional(),
  description: z.string(),
  /** A digest of all the skills on offer. */
  listing: z.string(),
  caseId: z.string(),
  query: z.string(),
  run: z.int().nonnegative(),
  loaded: z.array(z.string()).readonly().nullable(),
  ...trialDetails.shape,
});

export const proposalRecord = attempt.extend({
  /** The skill's path, or in the library its name. */
  skill: z.string(),
  /** 0 is the check of the proposer's login. */
  round: z.int().nonnegative(),
  paid: z.boolean(),
  diagnosis: z.string().nullable(),
  candidates: z
    .array(z.object({ description: z.string(), approach: z.string().nullable() }))
    .readonly()
    .nullable(),
});

/** One call of a drafter. A call that gave an answer has `cases`, or if it was a second reading, `labels`. */
export const draftRecord = attempt.extend({
  /** The skill's path, or in the library its name. */
  skill: z.string(),
  purpose: z.enum(SPLITS),
  cases: z
    .array(z.object({ query: z.string(), shouldTrigger: z.boolean(), expectedSkill: z.string().nullable() }))
    .nullable(),
  labels: z.array(z.object({ query: z.string(), shouldTrigger: z.boolean().nullable() })).nullable(),
});

export type DraftRecord = z.infer<typeof draftRecord>;
export type Purpose = z.infer<typeof purpose>;
export type Attempt = z.infer<typeof attempt>;
export type TrialRecord = z.infer<typeof trialRecord>;
export type ProposalRecord = z.infer<typeof proposalRecord>;

/** What a run had done before it was stopped. */
export interface History {
  trials: readonly TrialRecord[];
  proposals: readonly ProposalRecord[];
  drafts?: readonly DraftRecord[];
  /** The trials of `behavior` or `calls`. */
  checkTrials?: readonly CheckTrial[];
  /** Whether trials that were given up get another chance. */
  retryFailures?: boolean;
}

export function isFailure({ status }: Attempt): boolean {
  return status === "refused" || status === "failed" || status === "given-up";
}

/** Whether it counts against the limit on trials. */
export function wasExecuted({ status }: Attempt): boolean {
  return status !== "cached" && status !== "refused";
}
