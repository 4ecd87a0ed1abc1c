// What a run will do and cost, known before its first call. `--dry-run --json` prints it.

import { z } from "zod";
import { SPLITS, type Split } from "../cases/case.js";
import { FRESH_TRIALS } from "../stats/fresh-trials.js";
import { skip } from "./check-documents.js";
import { count, provider } from "./common.js";
import { runHeader, usage } from "./documents.js";

const trialCounts = z.object({
  likelyTrials: z.number().describe("A rough figure where trials stop early."),
  mostTrials: z.number().describe("Neither count allows for retries or the cache."),
});

const draftPlan = z
  .object({
    drafter: provider,
    likelyCases: z.number(),
    mostCases: z.number(),
    likelyCalls: z.number(),
    mostCalls: z.number(),
    trialsPerCase: z.number().describe("One, unless the run is exhaustive."),
  })
  .describe("How many drafts a run will use, and the calls that they take. Neither allows for retries.");

const costs = trialCounts.extend({
  billing: z
    .array(z.string())
    .describe("Who pays for the agent, and for the proposer or drafter if that is someone else."),
  runs: count.describe("The trials of each case."),
  likelyCostUsd: z
    .number()
    .nullable()
    .describe("With the proposer and the drafter. Null where a price is unknown."),
  mostCostUsd: z.number().nullable(),
  limits: z.object({ maxTrials: count.nullable(), maxCostUsd: z.number().nullable() }),
});

const plan = costs
  .extend({
    skills: z.array(
      z.object({
        name: z.string(),
        siblings: z.array(z.string()),
        positives: count,
        negatives: count,
        modelLabelled: count,
      }),
    ),
    agent: provider,
    search: z
      .object({
        proposer: provider,
        rounds: count,
        seed: z.number(),
        split: z.record(z.enum(SPLITS), count),
        borrowed: z.object({ cases: count, from: z.array(z.string()) }),
      })
      .nullable(),
    drafts: draftPlan.nullable(),
  })
  .meta({ id: "plan", description: "The plan of `eval`, `compare` or `optimize`." });

const checkPlan = costs.extend({ cases: count }).meta({
  id: "checkPlan",
  description: "The plan of `behavior`, or of `calls` on a model. Its two counts of trials are the same.",
});

export const dryRun = runHeader.pick({ agent: true, rehearsal: true, usage: true }).extend({
  dryRun: z.literal(true),
  plan: z.union([plan, checkPlan, z.null()]).describe("Null only in the library, for recorded calls."),
  skipped: z.array(skip).optional().describe("What a check would leave out."),
});

/** For a command that would make several runs. */
export const dryRuns = z.object({ dryRun: z.literal(true), usage, runs: z.array(dryRun) });

export type TrialCounts = z.infer<typeof trialCounts>;
export type DraftPlan = z.infer<typeof draftPlan>;
export type Plan = z.infer<typeof plan>;
export type CheckDryRunPlan = z.infer<typeof checkPlan>;
export type DryRunsFields = z.infer<typeof dryRuns>;

export interface DryRunFields<RunPlan = Plan | CheckDryRunPlan | null>
  extends Omit<z.infer<typeof dryRun>, "plan"> {
  plan: RunPlan;
}

/** A dry run gives these two beside the plan. */
export type CheckPlan = CheckDryRunPlan & Required<Pick<DryRunFields, "agent" | "skipped">>;

interface SearchShape {
  own: Record<Split, number>;
  borrowed: Record<Split, number>;
  /** How many candidates each round has. */
  candidates: readonly number[];
  runs: number;
  exhaustive: boolean;
  shorten: boolean;
  deterministic: boolean;
}

/** The share of the k trials that is really run at each step, about as bench:gate uses them. */
const SHARE_RUN = { settled: 0.75, screened: 0.45, validated: 0.4 };

export function mostPairs(step: keyof typeof FRESH_TRIALS, cases: number): number {
  return FRESH_TRIALS[step].pairs * FRESH_TRIALS[step].batches * cases;
}

export function searchTrials(shape: SearchShape): TrialCounts {
  const { own, borrowed, runs, exhaustive, deterministic } = shape;
  const [train, validation] = [own.train + borrowed.train, own.validation + borrowed.validation];
  const heldOut = own.test > 0 ? own.test + borrowed.test : validation;
  const rounds = shape.candidates.filter(Boolean).length;
  const candidates = shape.candidates.reduce((sum, count) => sum + count, 0);

  const trials = ({ settled, screened, validated }: typeof SHARE_RUN): number =>
    runs *
    (settled * (train + validation + 2 * heldOut) +
      screened * candidates * train +
      validated * rounds * validation);
  const inFull = trials({ settled: 1, screened: 1, validated: 1 });
  const freshPairs =
    (shape.shorten
      ? mostPairs("loss", train + validation)
      : mostPairs("validation", validation) + mostPairs("train", train)) +
    mostPairs("borrowed", borrowed.train + borrowed.validation);
  return {
    likelyTrials: exhaustive ? inFull : Math.round(trials(SHARE_RUN)),
    mostTrials: inFull + (deterministic ? 0 : 2 * rounds * freshPairs),
  };
}
