// The fields of `init`. Fields may be added, never removed.
import { z } from "zod";
import { provider } from "./common.js";

const foundAgent = provider.extend({
  version: z.string().nullable(),
  billing: z.string().nullable().describe("Who would pay."),
  problem: z
    .string()
    .nullable()
    .describe("Why it cannot be used, such as that it is not logged in. Null if it can."),
  priceOfTrialUsd: z
    .number()
    .nullable()
    .describe("Roughly. Null if it is unknown, and then only --max-trials can limit it."),
});

export const initFields = z.object({
  agents: z.array(foundAgent).describe("Those that were found, or the one that --agent named."),
  path: z
    .string()
    .nullable()
    .describe("The config file, relative to the current folder. Null if nothing was written."),
  config: z
    .object({
      agent: z.string(),
      model: z.string().optional(),
      maxCostUsd: z.number().optional(),
      maxTrials: z.number().optional(),
    })
    .nullable()
    .describe("The settings that were written."),
});

export type FoundAgent = z.infer<typeof foundAgent>;
export type InitFields = z.infer<typeof initFields>;
export type InitSettings = NonNullable<InitFields["config"]>;
