// Checks a program's options, and turns them into those that the commands take. Unknown options are ignored.

import { z } from "zod";
import type { RunOptions, Selection } from "../app/options.js";
import { checkOptionsFit } from "../app/providers/choices.js";
import { outFolder } from "../app/runs/out-folder.js";
import { parseInput } from "../core/errors.js";
import { AGENTS, CUSTOM, PROPOSERS } from "../core/provider-names.js";
import { type Config, findConfig, readConfig } from "../files/inputs/config.js";
import { type JobOptions, jobOptions } from "../files/runs/job.js";
import type { BuiltIn } from "./types.js";

export const text = z.string().regex(/\S/, "expected text, not an empty string");

export const callable = z.custom((value) => typeof value === "function", "expected a function");

export const optionName = (field: string): string => (field ? `options.${field}` : "options");

export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  return parseInput(schema, options, optionName);
}

type NamedProvider = Exclude<BuiltIn, string>;

/** A function, a name, "name:model" or an object, all as an object. A model's name may have a colon of its own. */
function provider(names: readonly [string, ...string[]]): z.ZodType<NamedProvider> {
  const error = `expected a function, or one of ${names.join(", ")}`;
  const [model, baseUrl, command] = [text.optional(), text.optional(), text.optional()];
  const builtIn = z.preprocess(
    (value) => {
      const [name, ...rest] = typeof value === "string" ? value.split(":") : [];
      return name === undefined ? value : { name, model: rest.join(":") || undefined };
    },
    z.object({ name: z.enum(names, { error }), model, baseUrl, command }, { error }),
  );
  return z.unknown().transform((value, context): NamedProvider => {
    if (typeof value === "function") return { name: CUSTOM };
    const { data, error } = builtIn.safeParse(value);
    for (const { path, message } of error?.issues ?? []) context.addIssue({ code: "custom", path, message });
    return data ?? z.NEVER;
  });
}

const agentOption = provider(AGENTS);

export const providerOptions = z.object({
  agent: agentOption.optional(),
  proposer: provider(PROPOSERS).optional(),
});

const withAgent = providerOptions.extend({ agent: agentOption });

const placeOptions = z.object({
  out: text.optional(),
  fixture: text.optional(),
  dryRun: z.boolean().default(false),
});

const selectionOptions = z.object({
  dir: text.optional(),
  skill: z.union([text, z.array(text).min(1)]).optional(),
  cases: text.optional(),
  siblings: z.array(text).optional(),
  exclude: z.array(text).optional(),
});

/** The config file says which skills belong together. Its agent and limits are not taken, so a program never spends by it. */
export function parseSelection(options: unknown): { selection: Selection; config: Config } {
  const { dir, siblings, exclude, ...rest } = parseOptions(selectionOptions, options);
  const path = findConfig(dir ?? ".");
  const config = path === undefined ? {} : readConfig(path);
  return {
    selection: {
      ...rest,
      dir: dir ?? config.dir ?? ".",
      siblings: siblings ?? config.siblings,
      exclude: exclude ?? config.exclude,
    },
    config,
  };
}

/** The agent, the proposer and the settings of one run. */
export function parseJobOptions(options: object, { batch = false } = {}): JobOptions {
  const { agent, proposer } = parseOptions(withAgent, options);
  const parsed = parseOptions(jobOptions, {
    ...options,
    agent: agent.name,
    model: agent.model,
    baseUrl: agent.baseUrl,
    agentCommand: agent.command,
    proposer: proposer?.name,
    proposerModel: proposer?.model,
    proposerBaseUrl: proposer?.baseUrl,
    proposerCommand: proposer?.command,
    batch,
    // Only `applyResult` changes a skill.
    write: false,
  });
  checkOptionsFit([parsed], parseOptions(placeOptions, options).fixture);
  return parsed;
}

export function parseRunOptions(
  options: object,
  selection: Selection,
  more: { batch?: boolean } = {},
): RunOptions {
  const agents = [parseJobOptions(options, more)] as const;
  const { out, fixture, dryRun } = parseOptions(placeOptions, options);
  return { selection, agents, fixture, out: outFolder(out), save: out !== undefined, dryRun };
}
