// What `--json` prints, the library returns and a run's folder stores. Fields may be added, never removed.
import { z } from "zod";
import { SPLITS } from "../cases/case.js";
import { ending, trace } from "./trial.js";

export const SCHEMA_VERSION = 1;
export const OUTCOMES = ["correct", "misroute", "miss", "false_positive", "unscored"] as const;
export const STOP_CAUSES = ["errors", "interrupted", "budget", "usage-limit"] as const;

export const count = z.int().nonnegative();
const provider = z.object({ name: z.string(), model: z.string().nullable() });
export const interval = z.tuple([z.number(), z.number()]);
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
  modelLabelled: z.boolean(),
};

const caseResult = z.object({
  ...caseFields,
  expectedSkill: z.string().nullable(),
  fired: count,
  runs: count,
  outcome: z.enum(OUTCOMES),
  flaky: z.boolean(),
  loadedInstead: z.string().nullable(),
  /** What each scored trial loaded, in order. */
  trials: z.array(z.array(z.string()).readonly()),
  /** For each of `trials`, how it ended and what the model did first. Null where that is unknown. */
  endedBy: z.array(ending.nullable()).default([]),
  traces: z.array(trace.nullable()).default([]),
});

/** The first release saved neither `endedBy` nor `traces`. */
export const caseResults = z.array(
  caseResult.overwrite((result) => ({
    ...result,
    endedBy: result.trials.map((_, index) => result.endedBy[index] ?? null),
    traces: result.trials.map((_, index) => result.traces[index] ?? null),
  })),
);

const scoredCases = z.object({
  score: score.nullable(),
  /** Null unless a model labelled some of the cases. */
  byLabeller: z.object({ author: score.nullable(), model: score.nullable() }).nullable(),
  outcomes: z.record(z.enum(OUTCOMES), count),
  cases: caseResults,
});

const skillScore = scoredCases.extend({
  name: z.string(),
  /** SKILL.md, relative to --dir. Null in the library. */
  path: z.string().nullable(),
  description: z.string(),
  siblings: z.array(z.string()),
  /** What it is set against: the baseline, or the collection before its rewrites. */
  before: z.object({ description: z.string(), score: score.nullable(), cases: caseResults }).nullable(),
});

/** Requests that went astray. `owner` is null if no case names one, and `taker` if nothing loaded. */
const misroute = z.object({ owner: z.string().nullable(), taker: z.string().nullable(), requests: count });

const collection = z.object({
  /** Worst first. */
  skills: z.array(skillScore),
  /** Over the cases of all the skills. */
  overall: score.nullable(),
  takings: z.array(misroute),
});

export const limitsSchema = z.object({
  minF1: z.number().nullable(),
  maxFalseTriggerRate: z.number().nullable(),
  maxBroken: count.nullable().default(null),
});

/** What an `eval` must reach. */
export const gateSettingsSchema = limitsSchema.extend({
  baseline: z.object({ id: z.string(), agent: provider }).nullable(),
});

const gate = z.object({
  gate: z.enum(["min-f1", "max-false-trigger-rate", "max-broken", "regression", "siblings"]),
  /** Null for the whole collection. */
  skill: z.string().nullable(),
  status: z.enum(["passed", "failed", "skipped"]),
  /** On a skipped gate that applies, but had too little evidence. The command then exits 3. */
  undecided: z.literal(true).optional(),
  detail: z.string(),
  /** The queries that made it fail, or if it passed with a loss, those that broke. */
  cases: z.array(z.string()),
});

/** What a change did to a skill. `none` is a skill whose siblings alone have changed. */
export const changeKind = z.enum(["edited", "added", "removed", "renamed", "moved", "none"]);

const shard = z.object({
  /** From 1. */
  index: z.int().positive(),
  count: z.int().positive(),
  /** A digest of what all the shards must have in common. */
  evalDigest: z.string(),
  /** A digest of the agent's version and settings, which may differ harmlessly between machines. */
  agentDigest: z.string(),
  /** For each of `skills`, where its cases stand among all of that skill's. */
  positions: z.array(z.array(count)),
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
  /** The proposer's own word on it. */
  approach: z.string().nullable(),
  kept: z.boolean(),
  reason: z.string(),
  train: score.nullable(),
  validation: score.nullable(),
  /** What `validation` was judged against. */
  incumbentValidation: score.nullable(),
  takesFrom: z.array(z.string()),
  borrowedTrials: freshTally.nullable(),
  confirmation: confirmation.nullable(),
  /** With --shorten, the fresh trials on the cases where it did worse. */
  lossTrials: freshTally.nullable(),
  /** Null unless it was a finalist of a search with a drafter. An unscored case counts against `points`. */
  pointsTest: z
    .object({ points: z.int(), bar: count, cases: count, fixed: count, broken: count, unscored: count })
    .nullable()
    .default(null),
});

/** What a drafter did for one skill. */
const draftSummary = z.object({
  drafter: provider,
  /** The drafts that the run used. All are model-labelled. */
  cases: z.array(
    z.object({
      id: z.string(),
      query: z.string(),
      shouldTrigger: z.boolean(),
      expectedSkill: z.string().nullable(),
      split: z.enum(SPLITS),
    }),
  ),
  dropped: z.object({ nearDuplicates: count, unfit: count, disputed: count }),
  /** The latest need that it could not meet: it had no new cases (`dry`), or kept failing (`down`). */
  shortfall: z.object({ purpose: z.enum(SPLITS), cause: z.enum(["dry", "down"]) }).nullable(),
});

const usage = z.object({
  trials: count,
  cached: count,
  errors: count,
  proposerCalls: count,
  costUsd: z.number().nullable(),
});

export const runHeader = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  triggerfitVersion: z.string(),
  id: z.string(),
  startedAt: z.string(),
  status: z.enum(["complete", "partial", "failed"]),
  stoppedBy: z.enum(STOP_CAUSES).nullable(),
  agent: provider,
  rehearsal: z.boolean(),
  settings: z.object({ runs: count, threshold: z.number(), seed: z.number(), exhaustive: z.boolean() }),
  usage,
  gates: z.array(gate),
  warnings: z.array(z.string()),
});

const evalDocument = runHeader.extend({
  kind: z.literal("eval"),
  ...collection.shape,
  bar: gateSettingsSchema,
  shard: shard.nullable(),
});

const compareDocument = runHeader.extend({
  kind: z.literal("compare"),
  skill: z.string(),
  siblings: z.array(z.string()),
  arms: z.array(scoredCases.extend({ description: z.string(), leaderGain: difference.nullable() })),
  leader: count.nullable(),
  winner: count.nullable(),
  /** With --draft. */
  drafts: draftSummary.nullable().default(null),
  /** With --against. The first arm is the skill at `ref`, and the second is the skill now. */
  against: z
    .object({
      ref: z.string(),
      verdict: z.enum(["better", "worse", "within-noise", "undecided"]),
      change: changeKind.default("edited"),
      /** Siblings that have changed too. The first arm has them as they were. */
      alongside: z.array(z.string()),
      takesFrom: z.array(z.string()),
      /** The siblings' requests that were tried, under each description. */
      borrowed: z.object({ before: caseResults, after: caseResults }),
      /** Siblings that have not changed, on their own cases before and after. */
      affected: z.array(skillScore).default([]),
      maxBroken: count.nullable().default(null),
    })
    .nullable(),
});

const heldOutArm = z.object({
  description: z.string(),
  heldOut: score.nullable(),
  cases: caseResults,
  /** Its results in the search, on train, validation and borrowed cases. */
  searched: caseResults,
});

const verdict = z.enum(["improved", "shortened", "unchanged", "inconclusive"]);

/** How an `improved` rewrite was shown to be better: by the points test on unseen cases, or on the author's cases alone. */
const evidence = z.enum(["proven", "likely"]).nullable().default(null);

const searchCase = z.object({
  ...caseFields,
  split: z.enum(SPLITS),
  borrowedFrom: z.string().nullable(),
  /** Written during this run, and in no case file. */
  drafted: z.boolean().default(false),
});

const changeCounts = z.object({ cases: count, fixed: count, broken: count });
const rewriteChanges = z.object({
  author: changeCounts,
  drafted: changeCounts,
  borrowed: changeCounts,
  broken: z.array(searchCase),
});

/** What the search for one skill found. */
const finding = z.object({
  skill: z.string(),
  path: z.string().nullable(),
  siblings: z.array(z.string()),
  verdict,
  evidence,
  stopReason: z.enum(["rounds", "perfect", "no-candidates", ...STOP_CAUSES]),
  original: heldOutArm.extend({ train: score.nullable(), validation: score.nullable() }),
  best: heldOutArm,
  unproven: z
    .object({ description: z.string(), diff: z.string(), reason: z.string(), searched: caseResults })
    .nullable(),
  heldOutSplit: z.enum(["test", "validation"]),
  heldOutGain: difference.nullable(),
  cases: z.array(searchCase),
  /** Null without a drafter. */
  drafts: draftSummary.nullable().default(null),
  /** What the kept rewrite, or else the unproven one, did to the cases of every split. */
  changes: rewriteChanges.nullable().default(null),
  /** Whether the borrowed cases count in the scores. */
  borrowedCounted: z.boolean(),
  /** Cases that the original got wrong, and so did every candidate tried on them. */
  neverRight: caseResults,
  rounds: z.array(z.object({ diagnosis: z.string().nullable(), candidates: z.array(candidate) })),
  diff: z.string(),
});

const searchHeader = runHeader.extend({
  kind: z.literal("optimize"),
  proposer: provider,
  /** With --shorten, the descriptions' length in code points. */
  characters: z.object({ before: count, after: count, saved: count }).nullable(),
});

/** Runs that were saved before `evidence` existed had no drafter. */
function withEvidence<Found extends Pick<SearchFinding, "verdict" | "evidence">>(found: Found): Found {
  return { ...found, evidence: found.evidence ?? (found.verdict === "improved" ? "likely" : null) };
}

const optimizeDocument = searchHeader
  .extend({ all: z.literal(false), ...finding.shape })
  .overwrite(withEvidence);

const optimizeAllDocument = searchHeader
  .extend({
    all: z.literal(true),
    verdict,
    /** The weakest among the kept rewrites. */
    evidence,
    /** In the order searched. */
    skills: z.array(finding.overwrite(withEvidence)),
    skipped: z.array(z.object({ skill: z.string(), reason: z.string() })),
    /** Every skill on all of its cases, with the rewrites in place. Null if the run stopped first. */
    check: collection.nullable(),
    diff: z.string(),
  })
  .overwrite(withEvidence);

export const runDocument = z.discriminatedUnion("kind", [
  evalDocument,
  compareDocument,
  z.discriminatedUnion("all", [optimizeDocument, optimizeAllDocument]),
]);

export type Outcome = (typeof OUTCOMES)[number];
export type Interval = z.infer<typeof interval>;
export type Rates = z.infer<typeof rates>;
export type Score = z.infer<typeof score>;
export type CaseResult = z.infer<typeof caseResult>;
export type ScoredCases = z.infer<typeof scoredCases>;
export type SkillScore = z.infer<typeof skillScore>;
export type Misroute = z.infer<typeof misroute>;
export type Collection = z.infer<typeof collection>;
export type GateSettings = z.infer<typeof gateSettingsSchema>;
export type GateLimits = z.infer<typeof limitsSchema>;
export type ChangeKind = z.infer<typeof changeKind>;
export type Gate = z.infer<typeof gate>;
export type SearchFinding = z.infer<typeof finding>;
export type OptimizeAllResult = z.infer<typeof optimizeAllDocument>;
export type DraftSummary = z.infer<typeof draftSummary>;
export type RewriteChanges = z.infer<typeof rewriteChanges>;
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
