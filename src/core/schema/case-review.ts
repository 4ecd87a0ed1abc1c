// The fields of `cases import` and `cases review`. Fields may be added, never removed.
import { z } from "zod";
import { CONVERSATION_PROGRAMS } from "../cases/imported.js";
import { count } from "./common.js";

const from = z.enum(CONVERSATION_PROGRAMS);
const seen = z
  .enum(["invoked", "loaded", "none"])
  .describe("The user called the skill, the model loaded it, or none of the project's skills loaded.");

export const importCandidate = z.object({
  query: z.string().describe("The request, with keys, addresses and home folders masked."),
  skill: z.string().nullable().describe("Null if no skill loaded."),
  seen,
  shouldTrigger: z.literal(true).nullable().describe("Only the user's own call of a skill proposes a label."),
  from,
});

export const importFields = z.object({
  dryRun: z.boolean(),
  candidates: z.array(importCandidate),
  added: count.describe("Those that were not waiting for review before."),
  known: count.describe("Requests that were left out, since they are cases already or have been reviewed."),
  leftOut: count.describe("Candidates over the limits of one import."),
  read: z
    .array(z.object({ from, folder: z.string(), conversations: count, bytes: count }))
    .describe("Each place that was looked in."),
  otherProjects: count.describe("Conversations that were passed over as another project's."),
  skipped: z.object({ brokenLines: count, unknownRows: count, longRequests: count }),
});

const reviewCase = z
  .object({
    id: z.string().describe("What --accept, --flip and --drop take."),
    query: z.string().describe("The request."),
    skill: z.string().describe("If no skill loaded for an imported request, the one nearest in wording."),
    shouldTrigger: z
      .boolean()
      .describe("The label that accepting gives. For an imported request, it is what happened."),
    expectedSkill: z.string().nullable(),
    imported: z
      .object({ from, seen, skill: z.string().nullable() })
      .nullable()
      .describe("What happened in the conversation. Null for a draft."),
  })
  .meta({ id: "reviewCase" });

export const REVIEW_ACTIONS = ["accept", "flip", "drop"] as const;

export const reviewFields = z.object({
  reviewed: z.array(
    reviewCase.extend({
      action: z.enum(REVIEW_ACTIONS),
      shouldTrigger: z.boolean().describe("The label that it has now."),
      path: z.string().nullable().describe("The case file that changed, relative to --dir, if one did."),
    }),
  ),
  waiting: z.array(reviewCase).describe("The cases that are still to be reviewed."),
});

export type ImportFields = z.infer<typeof importFields>;
export type ReviewCase = z.infer<typeof reviewCase>;
export type ReviewAction = (typeof REVIEW_ACTIONS)[number];
export type ReviewFields = z.infer<typeof reviewFields>;
