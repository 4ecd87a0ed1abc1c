// What `--json` prints, the library returns and a run's folder stores. Fields may be added, never removed.
import { z } from "zod";
import { SPLITS } from "./cases.js";

export const SCHEMA_VERSION = 1;
export const OUTCOMES = ["correct", "misroute", "miss", "false_positive", "unscored"] as const;
export const STOP_CAUSES = ["errors", "interrupted", "budget", "usage-limit"] as const;

const count = z.int().nonnegative();
const interval = z.tuple([z.number(), z.number()]);
const fourRates = <T extends z.ZodType>(
  value: T,
): z.ZodObject<{ precision: T; recall: T; f1: T; falseTriggerRate: T }> =>
  z.object({ precision: value, recall: value, f1: value, falseTriggerRate: value });

const rates = fourRates(z.number()).extend({ intervals: fourRates(interval) });

const score = rates.extend({
  counts: z.object({ tp: count, fp: count, fn: count, tn: count, unscored: count }),
  trialLevel: rates,
});

const caseFields = {
  id: z.string(),
  query: z.string(),
  shouldTrigger: z.boolean(),
  modelLabelled: z.boolean().default(false),
};

const caseResult = z.object({
  ...caseFields,
  expectedSkill: z.string().nullable(),
  fired: count,
  runs: count,
  outcome: z.enum(OUTCOMES),
  flaky: z.boolean(),
  loadedInstead: z.string().nullable(),
});

const scoredCases = z.object({
  score: score.nullable(),
  /** Null unless a model labelled some of the cases. */
  byLabeller: z.object({ author: score.nullable(), model: score.nullable() }).nullable().default(null),
  outcomes: z.record(z.enum(OUTCOMES), count),
  cases: z.array(caseResult),
});

const difference = z.object({
  f1: z.number(),
  fixed: count,
  broken: count,
  pValue: z.number(),
  beyondNoise: z.boolean(),
  moreFalseTriggers: z.boolean(),
});

/** Fresh trials: each description had `trials` of them, spread over `cases`. */
const freshTally = z.object({
  cases: count,
  trials: count,
  incumbentRight: count,
  candidateRight: count,
  z: z.number(),
});

const confirmation = z.object({
  validation: freshTally,
  /** The net gain on validation and the least that would do, in cases. */
  validationGain: z.number(),
  neededGain: z.number(),
  /** Null unless it passed on validation. `caseZ` weighs the gain against luck in the choice of cases. */
  overall: z
    .object({ all: freshTally, negatives: freshTally, gain: z.number(), caseZ: z.number() })
    .nullable(),
});

const candidate = z.object({
  description: z.string(),
  kept: z.boolean(),
  reason: z.string(),
  train: score.nullable(),
  validation: score.nullable(),
  /** What `validation` was judged against. */
  incumbentValidation: score.nullable(),
  takesFrom: z.array(z.string()),
  borrowedTrials: freshTally.nullable(),
  confirmation: confirmation.nullable(),
});

const usage = z.object({
  trials: count,
  cached: count,
  errors: count,
  proposerCalls: count,
  costUsd: z.number().nullable(),
});

const runHeader = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  id: z.string(),
  startedAt: z.string(),
  status: z.enum(["complete", "partial", "failed"]),
  stoppedBy: z.enum(STOP_CAUSES).nullable(),
  agent: z.object({ name: z.string(), model: z.string().nullable() }),
  rehearsal: z.boolean(),
  settings: z.object({ runs: count, threshold: z.number(), seed: z.number(), exhaustive: z.boolean() }),
  usage,
  warnings: z.array(z.string()),
});

const evalDocument = runHeader.extend({
  kind: z.literal("eval"),
  skills: z.array(
    scoredCases.extend({ name: z.string(), description: z.string(), siblings: z.array(z.string()) }),
  ),
});

const compareDocument = runHeader.extend({
  kind: z.literal("compare"),
  skill: z.string(),
  siblings: z.array(z.string()),
  arms: z.array(scoredCases.extend({ description: z.string(), leaderGain: difference.nullable() })),
  leader: count.nullable(),
  winner: count.nullable(),
});

const heldOutArm = z.object({
  description: z.string(),
  heldOut: score.nullable(),
  cases: z.array(caseResult),
});

const optimizeDocument = runHeader.extend({
  kind: z.literal("optimize"),
  skill: z.string(),
  siblings: z.array(z.string()),
  proposer: z.object({ name: z.string(), model: z.string().nullable() }),
  verdict: z.enum(["improved", "unchanged", "inconclusive"]),
  stopReason: z.enum(["rounds", "perfect", "no-candidates", ...STOP_CAUSES]),
  original: heldOutArm.extend({ train: score.nullable(), validation: score.nullable() }),
  best: heldOutArm,
  unproven: z.object({ description: z.string(), diff: z.string(), reason: z.string() }).nullable(),
  heldOutSplit: z.enum(["test", "validation"]),
  heldOutGain: difference.nullable(),
  cases: z.array(z.object({ ...caseFields, split: z.enum(SPLITS), borrowedFrom: z.string().nullable() })),
  /** Whether the borrowed cases count in the scores. */
  borrowedCounted: z.boolean(),
  /** Cases that the original got wrong, and so did every candidate tried on them. */
  neverRight: z.array(caseResult),
  rounds: z.array(z.object({ candidates: z.array(candidate) })),
  diff: z.string(),
});

export const runDocument = z.discriminatedUnion("kind", [evalDocument, compareDocument, optimizeDocument]);

export type Outcome = (typeof OUTCOMES)[number];
export type Interval = z.infer<typeof interval>;
export type Rates = z.infer<typeof rates>;
export type Score = z.infer<typeof score>;
export type CaseResult = z.infer<typeof caseResult>;
export type ScoredCases = z.infer<typeof scoredCases>;
export type Difference = z.infer<typeof difference>;
export type FreshTally = z.infer<typeof freshTally>;
export type Confirmation = z.infer<typeof confirmation>;
export type Usage = z.infer<typeof usage>;
export type Candidate = z.infer<typeof candidate>;
export type RunHeader = z.infer<typeof runHeader>;
export type EvalResult = z.infer<typeof evalDocument>;
export type CompareResult = z.infer<typeof compareDocument>;
export type OptimizeResult = z.infer<typeof optimizeDocument>;
export type RunDocument = z.infer<typeof runDocument>;
