// `evaluate`, `compare` and `optimize`, for one skill.

import { resolve } from "node:path";
import { z } from "zod";
import { assignComparison } from "../app/commands/compare.js";
import { checkProposerDrafts, decideOnDrafts } from "../app/providers/choices.js";
import { prepareJobs } from "../app/runs/jobs.js";
import { InputError } from "../core/errors.js";
import { NO_GATES } from "../core/gates/gates.js";
import type { CompareResult, EvalResult, OptimizeResult } from "../core/schema/documents.js";
import { limitsOption } from "../core/schema/settings.js";
import { patchPathOf } from "../files/skills/apply-description.js";
import { oneLine } from "../util/text.js";
import { parseOptions, text } from "./options.js";
import { type Prepare, performRun } from "./runs.js";
import { parseSubject } from "./subject.js";
import type {
  AgentFunction,
  BuiltIn,
  DraftOptions,
  GateOptions,
  ProposerFunction,
  RewriteOptions,
  RunLocation,
  SubjectOptions,
  TrialOptions,
} from "./types.js";

export interface AnyEvaluateOptions extends SubjectOptions, TrialOptions, GateOptions {}

/** With a function as the agent. `AnyEvaluateOptions` also takes a built-in one. */
export interface EvaluateOptions extends AnyEvaluateOptions {
  agent: AgentFunction;
}

/** Where cases are drafted, a skill needs none of its own. */
type SubjectToDraftFor = Omit<SubjectOptions, "cases"> & Partial<Pick<SubjectOptions, "cases">>;

export interface CompareOptions extends SubjectToDraftFor, TrialOptions, DraftOptions {
  /** With `draft`, whose model writes the cases. */
  proposer?: BuiltIn;
  /** A single one is compared with the skill's present description. */
  descriptions: readonly string[];
}

export interface AnyOptimizeOptions extends SubjectToDraftFor, TrialOptions, RewriteOptions {
  /** Descriptions to try in place of a proposer's. */
  candidates?: readonly string[];
}

/** With functions as the agent and the proposer. `AnyOptimizeOptions` also takes built-in ones. */
export interface OptimizeOptions extends AnyOptimizeOptions {
  cases: SubjectOptions["cases"];
  agent: AgentFunction;
  proposer: ProposerFunction;
}

const descriptions = z.array(text.transform(oneLine)).min(1, "expected at least one description");

/** Scores a skill's description on its cases. */
export function evaluate(options: AnyEvaluateOptions): Promise<EvalResult & RunLocation> {
  return performRun(options, evaluateJob);
}

export const evaluateJob: Prepare<AnyEvaluateOptions> = (options, context, dryRun) => {
  const { subject, runOptions } = parseSubject(options, context, { dryRun });
  const bar = { ...NO_GATES, ...parseOptions(limitsOption, options), maxBroken: null };
  const task = { kind: "eval" as const, bar, before: [], shard: null, observations: null };
  return prepareJobs({ task, subjects: [subject] }, runOptions, context);
};

/** Scores descriptions on the same cases, and says whether one is better. */
export function compare(options: CompareOptions): Promise<CompareResult & RunLocation> {
  return performRun(options, compareJob);
}

export const compareJob: Prepare<CompareOptions> = (options, context, dryRun) => {
  const { subject, runOptions } = parseSubject(options, context, { dryRun, drafts: true });
  const given = parseOptions(z.object({ descriptions }), options).descriptions;
  const hasDrafter = decideOnDrafts(runOptions.agents[0], false);
  return prepareJobs(assignComparison([subject], given, hasDrafter), runOptions, context);
};

/** Searches for a better description. It changes no skill: `applyResult` does that. */
export function optimize(options: AnyOptimizeOptions): Promise<OptimizeResult & RunLocation> {
  return performRun(options, optimizeJob);
}

export const optimizeJob: Prepare<AnyOptimizeOptions> = (options, context, dryRun) => {
  const { subject, runOptions } = parseSubject(options, context, { dryRun, proposes: true, drafts: true });
  const { candidates = null } = parseOptions(z.object({ candidates: descriptions.optional() }), options);
  const [settings] = runOptions.agents;
  if (candidates && options.proposer !== undefined) checkProposerDrafts(settings);
  if (!candidates) requireProposer(options);
  const { path, source } = subject.skill;
  const { dir } = runOptions.selection;
  const files =
    path !== undefined && source
      ? [{ path, text: source.text, patchPath: patchPathOf({ path: resolve(dir, path) }, dir) }]
      : [];
  const hasDrafter = decideOnDrafts(settings, true);
  const task = {
    kind: "optimize" as const,
    all: false,
    together: false,
    hasDrafter,
    candidates,
    files,
    maxBroken: null,
    tieBreak: "shortest" as const,
  };
  return prepareJobs({ task, subjects: [subject] }, runOptions, context);
};

/** A built-in agent brings a proposer with it. A function does not. */
export function requireProposer({ agent, proposer }: Pick<AnyOptimizeOptions, "agent" | "proposer">): void {
  if (typeof agent === "function" && proposer === undefined)
    throw new InputError(
      'options.proposer: expected a function, or the name of a built-in one such as "local"',
    );
}
