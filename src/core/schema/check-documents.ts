// The documents of `contract`, `behavior` and `calls`. Fields may be added, never removed.
import { z } from "zod";
import type { ProviderStatus } from "../ports.js";
import { count } from "./common.js";
import { type RunDocument, runDocument, runHeader } from "./documents.js";
import { attempt } from "./records.js";
import { interval } from "./scores.js";

export const CHECKS = ["contract", "behavior", "calls"] as const;
export const CHECK_ARMS = ["with", "without"] as const;
export const CALL_ASPECTS = ["selection", "arguments", "refusal"] as const;
export const JUDGE_TIERS = ["quick", "full"] as const;

export const skip = z
  .object({ skill: z.string().nullable(), name: z.string(), reason: z.string() })
  .meta({ id: "skip", description: "Something that was not checked." });

const header = runHeader.omit({ settings: true, gates: true, routing: true, installed: true }).extend({
  ok: z.boolean().describe("The run is complete, and nothing failed."),
  skipped: z.array(skip),
});

const contractCheck = z.object({
  skill: z.string(),
  file: z.string().describe("Relative to --dir."),
  name: z.string(),
  status: z.enum(["pass", "fail", "skip", "expected-failure"]),
  detail: z.string(),
});

export const contractDocument = header.extend({
  kind: z.literal("contract"),
  counts: z.record(contractCheck.shape.status, count),
  checks: z.array(contractCheck),
});

const lift = z.object({ value: z.number(), interval }).meta({
  id: "lift",
  description: "The score with the skill, less the score without it, and its 95% interval.",
});
const caseStatus = z.enum(["pass", "fail", "skip", "unscored"]);

const tally = z.object({ passed: count, runs: count }).meta({ id: "tally" });
const behaviorCheck = z.object({
  name: z.string(),
  weight: z.number(),
  skipped: z.string().nullable().describe("Why it takes no part in the score."),
  with: tally,
  without: tally,
  lift: lift.nullable(),
  detail: z.string().nullable().describe("The grader's word on a failure with the skill."),
});

const behaviorArm = z
  .object({
    score: z.number().nullable(),
    runs: count,
    errors: count,
    costUsd: z.number(),
  })
  .meta({ id: "behaviorArm", description: "`runs` trials were scored, and `errors` were not." });
const behaviorCase = z.object({
  skill: z.string().nullable().describe("Null for a case of a whole plugin."),
  name: z.string(),
  file: z.string(),
  status: caseStatus,
  with: behaviorArm,
  without: behaviorArm,
  lift: lift.nullable(),
  fired: count.describe("The scored trials in which the skill loaded."),
  guardingOnly: z.boolean(),
  costUsd: z.number(),
  checks: z.array(behaviorCheck),
});
const summary = z.object({ cases: count, with: z.number(), without: z.number(), lift });

export const behaviorDocument = header.extend({
  kind: z.literal("behavior"),
  settings: z.object({
    runs: count,
    passBar: z.number(),
    judgeTier: z.enum(JUDGE_TIERS),
    judgeModel: z.string().nullable(),
    allowTools: z.array(z.string()),
  }),
  cases: z.array(behaviorCase),
  skills: z
    .array(summary.extend({ name: z.string().nullable() }))
    .describe("Over the scored cases: of each skill, and of all."),
  overall: summary.nullable(),
});

const rate = z
  .object({ value: z.number(), interval, cases: count })
  .meta({ id: "rate", description: "A share of `cases` cases, each of which weighs one." });
const aspects = <T extends z.ZodType>(value: T): z.ZodObject<Record<CallAspect, z.ZodNullable<T>>> =>
  z.object({ selection: value.nullable(), arguments: value.nullable(), refusal: value.nullable() });

const callCase = aspects(z.number())
  .extend({
    query: z.string(),
    runs: count,
    problems: z.array(z.string()),
  })
  .describe(
    "Each aspect is the share of the case's `runs` scored trials that got it right, or null where it does not apply.",
  );
const callScores = aspects(rate)
  .extend({ unscored: count, cases: z.array(callCase) })
  .meta({ id: "callScores" });

const callsOfSkill = z.object({
  name: z.string(),
  file: z.string(),
  status: caseStatus,
  with: callScores.describe(
    "With the skill on offer, or as recorded. The other three are null for recorded calls.",
  ),
  without: callScores.nullable(),
  lift: aspects(lift).nullable(),
  triggerRate: rate.nullable(),
});

export const callsDocument = header.extend({
  kind: z.literal("calls"),
  settings: z.object({ runs: count.nullable(), passBar: z.number() }),
  skills: z.array(callsOfSkill),
});

export const anyDocument = z.discriminatedUnion("kind", [
  runDocument,
  contractDocument,
  behaviorDocument,
  callsDocument,
]);

/** A line of trials.jsonl. `key` is a digest of all that the result depends on. */
export const checkTrial = attempt.extend({
  key: z.string(),
  case: z.string(),
  arm: z.enum(CHECK_ARMS),
  run: count,
  result: z.unknown(),
});

export type CheckName = (typeof CHECKS)[number];
export type CheckArm = (typeof CHECK_ARMS)[number];
export type CallAspect = (typeof CALL_ASPECTS)[number];
export type Skip = z.infer<typeof skip>;
export type Lift = z.infer<typeof lift>;
export type Rate = z.infer<typeof rate>;
export type Summary = z.infer<typeof summary>;
export type CheckHeader = z.infer<typeof header>;
export type CheckTrial = z.infer<typeof checkTrial>;
export type ContractCheck = z.infer<typeof contractCheck>;
export type ContractResult = z.infer<typeof contractDocument>;
export type BehaviorCheck = z.infer<typeof behaviorCheck>;
export type BehaviorCase = z.infer<typeof behaviorCase>;
export type BehaviorResult = z.infer<typeof behaviorDocument>;
export type CallCaseScore = z.infer<typeof callCase>;
export type CallScores = z.infer<typeof callScores>;
export type CallsOfSkill = z.infer<typeof callsOfSkill>;
export type CallsResult = z.infer<typeof callsDocument>;
export type CheckDocument = ContractResult | BehaviorResult | CallsResult;
export type AnyDocument = RunDocument | CheckDocument;

/** What a paid run will do, known before its first call. */
export interface CheckEstimate extends Omit<ProviderStatus, "version"> {
  cases: number;
  /** Retries aside. */
  trials: number;
  likelyCostUsd: number | null;
  skipped: Skip[];
}

export function isCheckDocument(document: AnyDocument): document is CheckDocument {
  return CHECKS.some((check) => check === document.kind);
}
