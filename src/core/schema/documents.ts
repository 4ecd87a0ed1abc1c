// What `--json` prints, the library returns and a run's folder stores. Fields may be added, never removed.
// In the published JSON Schema, each part with an `id` is a definition. After a change, run `npm run schema`.
import { z } from "zod";
import { SPLITS } from "../cases/case.js";
import { ROUTINGS } from "../routings.js";
import { installedSkills } from "../skills/installed.js";
import { ending, trace } from "./trial.js";

export const SCHEMA_VERSION = 1;
export const OUTCOMES = ["correct", "misroute", "miss", "false_positive", "unscored"] as const;
export const STOP_CAUSES = ["errors", "interrupted", "budget", "usage-limit"] as const;

export const count = z.int().nonnegative();
export const provider = z.object({ name: z.string(), model: z.string().nullable() }).meta({ id: "provider" });
export const interval = z.tuple([z.number(), z.number()]).meta({ id: "interval" });
const fourRates = <T extends z.ZodType>(
  value: T,
): z.ZodObject<{ precision: T; recall: T; f1: T; falseTriggerRate: T }> =>
  z.object({
    precision: value.describe(
      "Of the requests that the skill loaded for, the share that it should load for.",
    ),
    recall: value.describe("Of the requests that it should load for, the share that it loaded for."),
    f1: value.describe("The harmonic mean of precision and recall."),
    falseTriggerRate: value.describe(
      "Of the requests that it should not load for, the share that it loaded for.",
    ),
  });

const rates = fourRates(z.number()).extend({
  intervals: fourRates(interval).meta({ id: "intervals", description: "The 95% interval of each rate." }),
});

const score = rates
  .extend({
    counts: z
      .object({ tp: count, fp: count, fn: count, tn: count, unscored: count })
      .describe("Cases: rightly loaded (tp), false triggers (fp), misses (fn), rightly not loaded (tn)."),
    trialLevel: rates.describe("The same rates, counting each trial in place of each case."),
  })
  .meta({ id: "score" });

const caseFields = {
  id: z.string(),
  query: z.string().describe("The request."),
  shouldTrigger: z.boolean(),
  modelLabelled: z.boolean(),
};

const caseResult = z.object({
  ...caseFields,
  expectedSkill: z
    .string()
    .nullable()
    .describe("The sibling that should load instead, if the case names one."),
  fired: count.describe("The scored trials in which the skill loaded."),
  runs: count.describe("How many trials were scored."),
  outcome: z
    .enum(OUTCOMES)
    .describe("`false_positive` is a false trigger. `misroute` is a request that went to the wrong skill."),
  flaky: z.boolean(),
  loadedInstead: z.string().nullable(),
  trials: z.array(z.array(z.string()).readonly()).describe("What each scored trial loaded, in order."),
  endedBy: z
    .array(ending.nullable())
    .default([])
    .describe("For each of `trials`, how it ended. Null where that is unknown."),
  traces: z
    .array(trace.nullable())
    .default([])
    .describe("For each of `trials`, the model's first steps. Null where that is unknown."),
});

/** The first release saved neither `endedBy` nor `traces`. */
export const caseResults = z.array(
  caseResult
    .overwrite((result) => ({
      ...result,
      endedBy: result.trials.map((_, index) => result.endedBy[index] ?? null),
      traces: result.trials.map((_, index) => result.traces[index] ?? null),
    }))
    .meta({ id: "caseResult" }),
);

const scoredCases = z.object({
  score: score.nullable(),
  byLabeller: z
    .object({ author: score.nullable(), model: score.nullable() })
    .nullable()
    .meta({ id: "byLabeller", description: "Null unless a model labelled some of the cases." }),
  outcomes: z.record(z.enum(OUTCOMES), count).meta({ id: "outcomes" }),
  cases: caseResults,
});

const skillScore = scoredCases
  .extend({
    name: z.string(),
    path: z.string().nullable().describe("SKILL.md, relative to --dir. Null in the library."),
    description: z.string(),
    siblings: z.array(z.string()),
    before: z
      .object({ description: z.string(), score: score.nullable(), cases: caseResults })
      .nullable()
      .describe("What it is set against: the baseline, or the collection before its rewrites."),
  })
  .meta({ id: "skillScore" });

const misroute = z
  .object({ owner: z.string().nullable(), taker: z.string().nullable(), requests: count })
  .meta({
    id: "misroute",
    description:
      "Requests that went astray. `owner` is null if no case names one, and `taker` if nothing loaded.",
  });

const collection = z.object({
  skills: z.array(skillScore).describe("Worst first."),
  overall: score.nullable().describe("Over the cases of all the skills."),
  takings: z.array(misroute).describe("The requests that went to another skill, or to none."),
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

export const gate = z
  .object({
    gate: z.enum(["min-f1", "max-false-trigger-rate", "max-broken", "regression", "siblings"]),
    skill: z.string().nullable().describe("Null for the whole collection."),
    status: z.enum(["passed", "failed", "skipped"]),
    undecided: z
      .literal(true)
      .optional()
      .describe("On a skipped gate that applies, but had too little evidence. The command then exits 3."),
    detail: z.string(),
    cases: z
      .array(z.string())
      .describe("The requests that made it fail, or if it passed with a loss, those that broke."),
  })
  .meta({ id: "gate" });

/** What a change did to a skill. `none` is a skill whose siblings alone have changed. */
export const changeKind = z.enum(["edited", "added", "removed", "renamed", "moved", "none"]);

const shard = z.object({
  index: z.int().positive().describe("From 1."),
  count: z.int().positive(),
  evalDigest: z.string().describe("A digest of what all the shards must have in common."),
  agentDigest: z
    .string()
    .describe("A digest of the agent's version and settings, which may differ harmlessly between machines."),
  positions: z
    .array(z.array(count))
    .describe("For each of `skills`, where its cases stand among all of that skill's."),
});

const difference = z
  .object({
    f1: z.number().describe("The gain in F1. The other fields count near-duplicates once."),
    fixed: count,
    broken: count,
    pValue: z.number(),
    beyondNoise: z.boolean(),
    moreFalseTriggers: z.boolean(),
  })
  .meta({ id: "difference" });

const freshTally = z
  .object({
    cases: count,
    trials: count,
    incumbentRight: count,
    candidateRight: count,
    z: z.number(),
  })
  .meta({
    id: "freshTally",
    description: "Fresh trials: each description had `trials` of them, spread over `cases`.",
  });

const confirmation = z.object({
  validation: freshTally,
  validationGain: z.number().describe("The net gain on validation and the least that would do, in cases."),
  neededGain: z.number(),
  overall: z
    .object({ all: freshTally, negatives: freshTally, gain: z.number(), caseZ: z.number() })
    .nullable()
    .describe(
      "Null unless it passed on validation. `caseZ` weighs the gain against luck in the choice of cases.",
    ),
});

const candidate = z
  .object({
    description: z.string(),
    approach: z.string().nullable().describe("The proposer's own word on it."),
    kept: z.boolean(),
    reason: z.string().describe("Why it was kept, or not."),
    train: score.nullable(),
    validation: score.nullable(),
    incumbentValidation: score.nullable().describe("What `validation` was judged against."),
    takesFrom: z.array(z.string()),
    borrowedTrials: freshTally.nullable().describe("The fresh trials on requests of other skills."),
    confirmation: confirmation.nullable(),
    lossTrials: freshTally
      .nullable()
      .describe("With --shorten, the fresh trials on the cases where it did worse."),
    pointsTest: z
      .object({ points: z.int(), bar: count, cases: count, fixed: count, broken: count, unscored: count })
      .nullable()
      .default(null)
      .describe(
        "Null unless it was a finalist of a search with a drafter. An unscored case counts against `points`.",
      ),
  })
  .meta({ id: "candidate" });

export const droppedDrafts = z.object({ nearDuplicates: count, unfit: count, disputed: count });

const draftSummary = z
  .object({
    drafter: provider,
    cases: z
      .array(
        z.object({
          id: z.string(),
          query: z.string(),
          shouldTrigger: z.boolean(),
          expectedSkill: z.string().nullable(),
          split: z.enum(SPLITS),
        }),
      )
      .describe("The drafts that the run used. All are model-labelled."),
    dropped: droppedDrafts,
    shortfall: z
      .object({ purpose: z.enum(SPLITS), cause: z.enum(["dry", "down"]) })
      .nullable()
      .describe(
        "The latest need that it could not meet: it had no new cases (`dry`), or kept failing (`down`).",
      ),
  })
  .meta({ id: "draftSummary", description: "What a drafter did for one skill." });

export const usage = z
  .object({
    trials: count.describe("The attempts that were really made."),
    cached: count.describe("The trials that the cache served."),
    errors: count.describe("The attempts that failed, and a busy server's refusals."),
    proposerCalls: count.describe("With the drafter's calls."),
    costUsd: z.number().nullable().describe("Null if it is unknown."),
  })
  .meta({ id: "usage" });

export const runHeader = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  triggerfitVersion: z.string(),
  id: z.string().describe("The run's name, and that of its folder."),
  startedAt: z.string(),
  durationMs: count
    .optional()
    .describe("How long the run worked, without the pause before a `resume`. Absent if that is unknown."),
  status: z
    .enum(["complete", "partial", "failed"])
    .meta({ id: "runStatus", description: "Rely on the figures only if this is `complete`." }),
  stoppedBy: z
    .enum(STOP_CAUSES)
    .nullable()
    .meta({ id: "stoppedBy", description: "Why the run stopped early, if it did." }),
  agent: provider,
  rehearsal: z.boolean().describe("True on the local agent, whose result is a preview."),
  routing: z
    .enum(ROUTINGS)
    .nullable()
    .default(null)
    .describe(
      "How the local agent chose skills. Null on other agents, and in earlier releases, which had v1.",
    ),
  settings: z
    .object({ runs: count, threshold: z.number(), seed: z.number(), exhaustive: z.boolean() })
    .meta({ id: "trialSettings" }),
  installed: installedSkills.optional(),
  usage,
  gates: z.array(gate),
  warnings: z.array(z.string()),
});

const movedSkill = z.object({
  name: z.string(),
  edited: z.boolean().describe("Whether its description has changed."),
  hasOtherSiblings: z.boolean().describe("Whether a sibling has been added or taken away."),
  cases: count.describe("Those that both runs scored. The other fields are about these alone."),
  f1: z.object({ before: z.number(), after: z.number() }),
  fixed: z.array(z.string()).describe("The requests that were wrong then, and are right now."),
  broken: z.array(z.string()),
  beyondNoise: z.boolean(),
});

const sinceLast = z.object({
  run: z.string().describe("Its id."),
  startedAt: z.string(),
  skills: z.array(movedSkill).describe("Each skill that both runs have."),
  newCases: count.describe("Cases that only this run scored. One whose label has changed is new."),
  goneCases: count.describe("Cases of those skills that only the earlier run scored."),
});

export const evalDocument = runHeader.extend({
  kind: z.literal("eval"),
  ...collection.shape,
  bar: gateSettingsSchema.describe("The gates that were asked for."),
  shard: shard.nullable(),
  sinceLast: sinceLast
    .optional()
    .describe(
      "What has moved since the last saved `eval` of these skills on this agent. Absent if nothing has, or if there was none.",
    ),
});

export const compareDocument = runHeader.extend({
  kind: z.literal("compare"),
  skill: z.string(),
  siblings: z.array(z.string()),
  arms: z
    .array(scoredCases.extend({ description: z.string(), leaderGain: difference.nullable() }))
    .describe("One for each description. `leaderGain` is how much better the leader did."),
  leader: count.nullable().describe("The index in `arms` of the description that did best."),
  winner: count.nullable().describe("The leader's index, if its lead is beyond noise."),
  drafts: draftSummary.nullable().default(null).describe("With --draft."),
  against: z
    .object({
      ref: z.string(),
      verdict: z.enum(["better", "worse", "within-noise", "undecided"]),
      change: changeKind.default("edited"),
      alongside: z
        .array(z.string())
        .describe("Siblings that have changed too. The first arm has them as they were."),
      takesFrom: z.array(z.string()),
      borrowed: z
        .object({ before: caseResults, after: caseResults })
        .describe("The siblings' requests that were tried, under each description."),
      affected: z
        .array(skillScore)
        .default([])
        .describe("Siblings that have not changed, on their own cases before and after."),
      maxBroken: count.nullable().default(null),
    })
    .nullable()
    .describe("With --against. The first arm is the skill at `ref`, and the second is the skill now."),
});

const heldOutArm = z
  .object({
    description: z.string(),
    heldOut: score.nullable().describe("Its score on the held-out cases."),
    cases: caseResults.describe("Its results on the held-out cases."),
    searched: caseResults.describe(
      "Its results in the search: on train and validation cases, and on requests of other skills.",
    ),
  })
  .meta({ id: "heldOutArm" });

const verdict = z.enum(["improved", "shortened", "unchanged", "inconclusive"]);

const evidence = z.enum(["proven", "likely"]).nullable().default(null).meta({
  id: "evidence",
  description:
    "How an `improved` rewrite was shown to be better: by the points test on unseen cases, or on the author's cases alone.",
});

const searchCase = z
  .object({
    ...caseFields,
    split: z.enum(SPLITS),
    borrowedFrom: z.string().nullable().describe("For a request of another skill, that skill."),
    drafted: z.boolean().default(false).describe("Written during this run, and in no case file."),
  })
  .meta({ id: "searchCase" });

const changeCounts = z.object({ cases: count, fixed: count, broken: count }).meta({ id: "changeCounts" });
const rewriteChanges = z
  .object({
    author: changeCounts,
    drafted: changeCounts,
    borrowed: changeCounts,
    broken: z.array(searchCase),
  })
  .meta({ id: "rewriteChanges" });

/** What the search for one skill found. */
const finding = z.object({
  skill: z.string(),
  path: z.string().nullable(),
  siblings: z.array(z.string()),
  verdict,
  evidence,
  stopReason: z.enum(["rounds", "perfect", "no-candidates", ...STOP_CAUSES]),
  original: heldOutArm
    .extend({ train: score.nullable(), validation: score.nullable() })
    .describe("The old description."),
  best: heldOutArm.describe("The new description. The same as `original` unless a rewrite was kept."),
  unproven: z
    .object({ description: z.string(), diff: z.string(), reason: z.string(), searched: caseResults })
    .nullable()
    .describe("The best rewrite that was not kept."),
  heldOutSplit: z.enum(["test", "validation"]).describe("Which split gave the held-out figures."),
  heldOutGain: difference.nullable(),
  cases: z.array(searchCase),
  drafts: draftSummary.nullable().default(null).describe("Null without a drafter."),
  changes: rewriteChanges
    .nullable()
    .default(null)
    .describe("What the kept rewrite, or else the unproven one, did to the cases of every split."),
  borrowedCounted: z.boolean().describe("Whether the requests of other skills count in the scores."),
  neverRight: caseResults.describe(
    "Cases that the original got wrong, and so did every candidate tried on them.",
  ),
  rounds: z.array(z.object({ diagnosis: z.string().nullable(), candidates: z.array(candidate) })),
  diff: z.string().describe("The kept rewrite as a patch, or an empty string."),
});

const searchHeader = runHeader.extend({
  kind: z.literal("optimize"),
  proposer: provider,
  characters: z
    .object({ before: count, after: count, saved: count })
    .nullable()
    .describe("With --shorten, the descriptions' length in code points."),
});

/** Runs that were saved before `evidence` existed had no drafter. */
function withEvidence<Found extends Pick<SearchFinding, "verdict" | "evidence">>(found: Found): Found {
  return { ...found, evidence: found.evidence ?? (found.verdict === "improved" ? "likely" : null) };
}

export const optimizeDocument = searchHeader
  .extend({ all: z.literal(false), ...finding.shape })
  .overwrite(withEvidence);

const searchFinding = finding.overwrite(withEvidence).meta({ id: "searchFinding" });

export const optimizeAllDocument = searchHeader
  .extend({
    all: z.literal(true),
    verdict,
    evidence: evidence.describe("The weakest among the kept rewrites."),
    skills: z.array(searchFinding).describe("In the order searched."),
    skipped: z.array(z.object({ skill: z.string(), reason: z.string() })),
    check: collection
      .nullable()
      .describe(
        "Every skill on all of its cases, with the rewrites in place. Null if the run stopped first, and with `together`.",
      ),
    together: searchFinding
      .optional()
      .describe(
        "Given if the skills were rewritten together. It is the search itself, with the rounds, which treats them as one skill whose description has a line for each.",
      ),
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
export type SinceLast = z.infer<typeof sinceLast>;
export type EvalResult = z.infer<typeof evalDocument>;
export type CompareResult = z.infer<typeof compareDocument>;
export type OptimizeResult = z.infer<typeof optimizeDocument>;
export type RunDocument = z.infer<typeof runDocument>;
