// The documents of `contract`, `behavior` and `calls`. Fields may be added, never removed.
import { z } from "zod";
import type { ProviderStatus } from "../ports.js";
import { count, interval, type RunDocument, runDocument, runHeader } from "./documents.js";
import { attempt } from "./records.js";

export const CHECKS = ["contract", "behavior", "calls"] as const;
export const CHECK_ARMS = ["with", "without"] as const;
export const CALL_ASPECTS = ["selection", "arguments", "refusal"] as const;
export const JUDGE_TIERS = ["quick", "full"] as const;

/** Something that was not checked. */
const skip = z.object({ skill: z.string().nullable(), name: z.string(), reason: z.string() });

const header = runHeader.omit({ settings: true, gates: true }).extend({
  /** The run is complete, and nothing failed. */
  ok: z.boolean(),
  skipped: z.array(skip),
});

const contractCheck = z.object({
  skill: z.string(),
  /** Relative to --dir. */
  file: z.string(),
  name: z.string(),
  status: z.enum(["pass", "fail", "skip", "expected-failure"]),
  detail: z.string(),
});

const contractDocument = header.extend({
  kind: z.literal("contract"),
  counts: z.record(contractCheck.shape.status, count),
  checks: z.array(contractCheck),
});

/** The score with the skill, less the score without it, and its 95% interval. */
const lift = z.object({ value: z.number(), interval });
const caseStatus = z.enum(["pass", "fail", "skip", "unscored"]);

const tally = z.object({ passed: count, runs: count });
const behaviorCheck = z.object({
  name: z.string(),
  weight: z.number(),
  /** Why it takes no part in the score. */
  skipped: z.string().nullable(),
  with: tally,
  without: tally,
  lift: lift.nullable(),
  /** The grader's word on a failure with the skill. */
  detail: z.string().nullable(),
});

/** `runs` trials were scored, and `errors` were not. */
const behaviorArm = z.object({
  score: z.number().nullable(),
  runs: count,
  errors: count,
  costUsd: z.number(),
});
const behaviorCase = z.object({
  /** Null for a case of a whole plugin. */
  skill: z.string().nullable(),
  name: z.string(),
  file: z.string(),
  status: caseStatus,
  with: behaviorArm,
  without: behaviorArm,
  lift: lift.nullable(),
  /** The scored trials in which the skill loaded. */
  fired: count,
  guardingOnly: z.boolean(),
  costUsd: z.number(),
  checks: z.array(behaviorCheck),
});
const summary = z.object({ cases: count, with: z.number(), without: z.number(), lift });

const behaviorDocument = header.extend({
  kind: z.literal("behavior"),
  settings: z.object({
    runs: count,
    passBar: z.number(),
    judgeTier: z.enum(JUDGE_TIERS),
    judgeModel: z.string().nullable(),
    allowTools: z.array(z.string()),
  }),
  cases: z.array(behaviorCase),
  /** Over the scored cases: of each skill, and of all. */
  skills: z.array(summary.extend({ name: z.string().nullable() })),
  overall: summary.nullable(),
});

/** A share of `cases` cases, each of which weighs one. */
const rate = z.object({ value: z.number(), interval, cases: count });
const aspects = <T extends z.ZodType>(value: T): z.ZodObject<Record<CallAspect, z.ZodNullable<T>>> =>
  z.object({ selection: value.nullable(), arguments: value.nullable(), refusal: value.nullable() });

/** Each aspect is the share of the case's `runs` scored trials that got it right, or null where it does not apply. */
const callCase = aspects(z.number()).extend({
  query: z.string(),
  runs: count,
  problems: z.array(z.string()),
});
const callScores = aspects(rate).extend({ unscored: count, cases: z.array(callCase) });

const callsOfSkill = z.object({
  name: z.string(),
  file: z.string(),
  status: caseStatus,
  /** With the skill on offer, or as recorded. The other three are null for recorded calls. */
  with: callScores,
  without: callScores.nullable(),
  lift: aspects(lift).nullable(),
  triggerRate: rate.nullable(),
});

const callsDocument = header.extend({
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
