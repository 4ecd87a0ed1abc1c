import { z } from "zod";
import { type TriggerCase as FoundCase, triggerCase } from "../core/cases.js";
import type { Brief, ListedSkill, TrialRequest } from "../core/ports.js";
import { searchSettings, trialSettings } from "../core/settings.js";
import { oneLine } from "../core/text.js";

export type TriggerCase = Omit<FoundCase, "origin">;

export interface EvaluateOptions {
  skill: ListedSkill & { body?: string };
  /** `optimize` borrows from their positive cases, to check that a rewrite does not take them. */
  siblings?: readonly (ListedSkill & { cases?: readonly TriggerCase[] })[];
  cases: readonly TriggerCase[];
  /** Gives the names loaded, in order. A throw is a failed trial. */
  agent: (request: TrialRequest) => Promise<readonly string[]> | readonly string[];
  /** Trials a case. Default 3. */
  runs?: number;
  /** The share of a case's trials that must load the skill. Default 0.5. */
  threshold?: number;
  /** Default 1. */
  seed?: number;
  /** Trials at a time. Default 4. */
  concurrency?: number;
  /** Seconds a trial. Default 120. */
  timeout?: number;
  /** Stops the run at this many calls of the agent, with the status `partial`. */
  maxTrials?: number;
  /** Stops the run, which then resolves with the status `partial`. */
  signal?: AbortSignal;
}

export interface OptimizeOptions extends EvaluateOptions {
  /** Gives this round's candidates. An empty list ends the search. */
  proposer: (brief: Brief) => Promise<readonly string[]> | readonly string[];
  /** Default 5. */
  rounds?: number;
  /** Texts that every candidate must hold. */
  keep?: readonly string[];
  /** Seeks a shorter description with no loss found, in place of a better one. */
  shorten?: boolean;
  /** All trials of every case, with no early stopping. */
  exhaustive?: boolean;
  /** In code points. Default 1,024. */
  maxLength?: number;
}

const text = z.string().regex(/\S/, "expected text, not an empty string");
const callable = z.custom((value) => typeof value === "function", "expected a function");
const listedSkill = z.object({ name: text, description: text.transform(oneLine) });

export const caseList = z.array(triggerCase);

export const evaluateOptions = trialSettings
  .omit({ maxCostUsd: true })
  .extend({
    skill: listedSkill.extend({ body: z.string().default("") }),
    siblings: z.array(listedSkill.extend({ cases: caseList.optional() })).default([]),
    cases: caseList,
    agent: callable,
    signal: z.instanceof(AbortSignal).optional(),
  })
  .refine(
    ({ skill, siblings }) => new Set([skill, ...siblings].map(({ name }) => name)).size > siblings.length,
    {
      path: ["siblings"],
      error: "expected the skill and each sibling to have a name of its own",
    },
  );

export const searchOptions = searchSettings.extend({ proposer: callable });

export const optionName = (field: string): string => (field ? `options.${field}` : "options");
