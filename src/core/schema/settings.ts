import { z } from "zod";
import { DEFAULTS } from "../defaults.js";

export const wholeNumber = (min: number, max: number): z.ZodInt => {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
};
const positiveNumber = (max: number): z.ZodNumber => {
  const error = `expected a number above 0 and at most ${max}`;
  return z.number({ error }).gt(0, { error }).max(max, { error });
};

export const trialSettings = z.object({
  runs: wholeNumber(1, 1000).default(DEFAULTS.runs),
  threshold: positiveNumber(1).default(DEFAULTS.threshold),
  seed: z.int({ error: "expected a whole number" }).default(DEFAULTS.seed),
  concurrency: wholeNumber(1, 1000).default(DEFAULTS.concurrency),
  timeout: positiveNumber(86_400).default(DEFAULTS.timeout),
  exhaustive: z.boolean({ error: "expected true or false" }).default(false),
  maxTrials: wholeNumber(1, 1_000_000_000).optional(),
  maxCostUsd: positiveNumber(1_000_000).optional(),
});

export const searchSettings = z.object({
  rounds: wholeNumber(1, 1000).default(DEFAULTS.rounds),
  keep: z.array(z.string()).default([]),
  shorten: z.boolean({ error: "expected true or false" }).default(false),
  // Clients refuse a skill whose description is longer than the specification's limit.
  maxLength: wholeNumber(1, DEFAULTS.maxLength).default(DEFAULTS.maxLength),
});

export const share = z
  .number({ error: "expected a number from 0 to 1" })
  .refine((value) => value >= 0 && value <= 1, { error: "expected a number from 0 to 1" });

export const gateOptions = z.object({
  minF1: share.optional(),
  maxFalseTriggerRate: share.optional(),
  maxBroken: wholeNumber(0, 1_000_000).optional(),
});

/** The same, with null for a limit that is not set. */
export const limitsOption = gateOptions.transform(
  ({ minF1 = null, maxFalseTriggerRate = null, maxBroken = null }) => ({
    minF1,
    maxFalseTriggerRate,
    maxBroken,
  }),
);

export type TrialSettings = z.infer<typeof trialSettings>;
export type SearchSettings = z.infer<typeof searchSettings>;
