// How cases, skills and collections scored, as parts of the documents in documents.ts.
import { z } from "zod";
import { count } from "./common.js";
import { ending, trace } from "./trial.js";

export const OUTCOMES = ["correct", "misroute", "miss", "false_positive", "unscored"] as const;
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

export const score = rates
  .extend({
    counts: z
      .object({ tp: count, fp: count, fn: count, tn: count, unscored: count })
      .describe("Cases: rightly loaded (tp), false triggers (fp), misses (fn), rightly not loaded (tn)."),
    trialLevel: rates.describe("The same rates, counting each trial in place of each case."),
  })
  .meta({ id: "score" });

export const caseFields = {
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

export const scoredCases = z.object({
  score: score.nullable(),
  byLabeller: z
    .object({ author: score.nullable(), model: score.nullable() })
    .nullable()
    .meta({ id: "byLabeller", description: "Null unless a model labelled some of the cases." }),
  outcomes: z.record(z.enum(OUTCOMES), count).meta({ id: "outcomes" }),
  cases: caseResults,
});

export const skillScore = scoredCases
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

export const collection = z.object({
  skills: z.array(skillScore).describe("Worst first."),
  overall: score.nullable().describe("Over the cases of all the skills."),
  takings: z.array(misroute).describe("The requests that went to another skill, or to none."),
});

export const difference = z
  .object({
    f1: z.number().describe("The gain in F1. The other fields count near-duplicates once."),
    fixed: count,
    broken: count,
    pValue: z.number(),
    beyondNoise: z.boolean(),
    moreFalseTriggers: z.boolean(),
  })
  .meta({ id: "difference" });

export type Outcome = (typeof OUTCOMES)[number];
export type Interval = z.infer<typeof interval>;
export type Rates = z.infer<typeof rates>;
export type Score = z.infer<typeof score>;
export type CaseResult = z.infer<typeof caseResult>;
export type ScoredCases = z.infer<typeof scoredCases>;
export type SkillScore = z.infer<typeof skillScore>;
export type Misroute = z.infer<typeof misroute>;
export type Collection = z.infer<typeof collection>;
export type Difference = z.infer<typeof difference>;
