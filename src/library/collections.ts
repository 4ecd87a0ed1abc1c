// The runs that read a whole project: all of its skills, or all that a change did to them.

import { z } from "zod";
import { prepareAgainstCommand } from "../app/commands/compare.js";
import { prepareEvalCommand } from "../app/commands/evaluate.js";
import { prepareOptimizeCommand } from "../app/commands/optimize.js";
import { performInTurn } from "../app/runs/jobs.js";
import { InputError } from "../core/errors.js";
import { UNUSED_AGENT } from "../core/provider-names.js";
import type { CompareResult, EvalResult, OptimizeAllResult } from "../core/schema/documents.js";
import { limitsOption, wholeNumber } from "../core/schema/settings.js";
import { MOST_SHARDS } from "../core/scoring/shards.js";
import { type RunsSummary, summarizeRuns } from "../report/json.js";
import { oneLine } from "../util/text.js";
import { toResult, withContext } from "./call.js";
import { parseOptions, parseRunOptions, parseSelection, text } from "./options.js";
import { type Prepare, performRun } from "./runs.js";
import { requireProposer } from "./triggers.js";
import type {
  CommandResult,
  GateOptions,
  ProjectOptions,
  RewriteOptions,
  RunLocation,
  TrialOptions,
} from "./types.js";

interface ChangeGateOptions extends GateOptions {
  /** Fails if more cases than this have broken, over all skills. */
  maxBroken?: number;
}

export interface EvaluateAllOptions
  extends Omit<ProjectOptions, "skill">,
    Partial<TrialOptions>,
    ChangeGateOptions {
  /** By default every skill that has cases. */
  skill?: string | readonly string[];
  /** Fails on a drop beyond noise from this run: its id under `out`, its folder or a JSON file. */
  baseline?: string;
  /** A file of recorded trials, to score in place of `agent`. */
  observations?: string;
  /** Runs one of `count` parts, for `loadResults` to merge. `index` starts at 1. */
  shard?: { index: number; count: number };
  /** Uses Anthropic's Message Batches API. */
  batch?: boolean;
}

export interface OptimizeAllOptions
  extends Omit<ProjectOptions, "skill" | "cases">,
    TrialOptions,
    RewriteOptions,
    Pick<ChangeGateOptions, "maxBroken"> {}

export interface OptimizeTogetherOptions
  extends Omit<ProjectOptions, "skill" | "cases">,
    TrialOptions,
    RewriteOptions {
  /** Two to four skills that take each other's requests. */
  skills: readonly string[];
  /** Descriptions to try in place of a proposer's, under each skill's name. */
  candidates?: Readonly<Record<string, readonly string[]>>;
}

export interface CompareAgainstOptions extends ProjectOptions, TrialOptions, ChangeGateOptions {
  /** The commit, branch or tag to compare the working tree with. */
  ref: string;
}

/** One run for each changed skill, or none if nothing has changed. */
export type CompareAgainstResult = CommandResult<"compare"> & RunsSummary<CompareResult & RunLocation>;

const evalOptions = z.object({
  baseline: text.optional(),
  observations: text.optional(),
  batch: z.boolean().default(false),
  shard: z
    .object({ index: wholeNumber(1, MOST_SHARDS), count: wholeNumber(1, MOST_SHARDS) })
    .refine(({ index, count }) => index <= count, "expected an index of at most the count")
    .optional(),
});

const togetherOptions = z.object({
  skills: z.array(text).refine((names) => new Set(names).size > 1, "expected two or more skills"),
  candidates: z.record(z.string(), z.array(text.transform(oneLine)).min(1)).optional(),
});

/** Scores every skill that has cases, as `triggerfit eval` does. */
export function evaluateAll(options: EvaluateAllOptions): Promise<EvalResult & RunLocation> {
  return performRun(options, evaluateAllJob);
}

export const evaluateAllJob: Prepare<EvaluateAllOptions> = (options, context, dryRun) => {
  const { baseline, observations, batch, shard = null } = parseOptions(evalOptions, options);
  if (observations !== undefined && (options.agent !== undefined || shard || batch))
    throw new InputError("options.observations are scored with no agent. Leave out agent, shard and batch.");
  const agent = observations === undefined ? undefined : UNUSED_AGENT;
  const runOptions = parseRunOptions(options, parseSelection(options).selection, { dryRun, agent, batch });
  const limits = parseOptions(limitsOption, options);
  return prepareEvalCommand({ ...runOptions, limits, baseline, observations, shard }, context);
};

/** Searches for each skill in turn and checks the rewrites together, as `triggerfit optimize --all` does. */
export function optimizeAll(options: OptimizeAllOptions): Promise<OptimizeAllResult & RunLocation> {
  return performRun(options, optimizeAllJob);
}

export const optimizeAllJob: Prepare<OptimizeAllOptions> = (options, context, dryRun) => {
  const runOptions = parseRunOptions(options, parseSelection(options).selection, {
    dryRun,
    proposes: true,
    drafts: true,
  });
  const { maxBroken } = parseOptions(limitsOption, options);
  requireProposer(options);
  return prepareOptimizeCommand({ ...runOptions, all: true, candidates: null, maxBroken }, context);
};

/** Rewrites several skills together, as `triggerfit optimize --skill A --skill B` does. */
export function optimizeTogether(options: OptimizeTogetherOptions): Promise<OptimizeAllResult & RunLocation> {
  return performRun(options, optimizeTogetherJob);
}

export const optimizeTogetherJob: Prepare<OptimizeTogetherOptions> = (options, context, dryRun) => {
  const { skills, candidates } = parseOptions(togetherOptions, options);
  const selection = { ...parseSelection(options).selection, skill: skills };
  const runOptions = parseRunOptions(options, selection, { dryRun, proposes: true, drafts: true });
  if (!candidates) requireProposer(options);
  const given = candidates ? new Map(Object.entries(candidates)) : null;
  return prepareOptimizeCommand({ ...runOptions, all: false, candidates: given, maxBroken: null }, context);
};

/** Judges what has changed in the skills since a commit, as `triggerfit compare --against` does. */
export function compareAgainst(options: CompareAgainstOptions): Promise<CompareAgainstResult> {
  return withContext(options, async (context) => {
    const finished = await performInTurn([await compareAgainstJobs(options, context, false)].flat());
    const runs = finished.map(({ document, folder }) => ({
      ...(document as CompareResult),
      ...(options.out !== undefined && { folder }),
    }));
    return toResult("compare", summarizeRuns(runs), context);
  });
}

export const compareAgainstJobs: Prepare<CompareAgainstOptions> = async (options, context, dryRun) => {
  const runOptions = parseRunOptions(options, parseSelection(options).selection, { dryRun });
  const { ref } = parseOptions(z.object({ ref: text }), options);
  const fromConfig = (["dir", "siblings", "exclude", "installed"] as const).filter(
    (name) => options[name] === undefined,
  );
  const isGiven = (name: string): boolean => !fromConfig.some((other) => other === name);
  const limits = parseOptions(limitsOption, options);
  return [await prepareAgainstCommand({ ...runOptions, ref, limits, isGiven }, context)].flat();
};
