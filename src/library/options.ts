// Checks a program's options, and turns them into those that the commands take. Unknown options are ignored.

import { z } from "zod";
import type { RunOptions, Selection } from "../app/options.js";
import { checkOptionsFit } from "../app/providers/choices.js";
import { outFolder } from "../app/runs/out-folder.js";
import { InputError, parseInput } from "../core/errors.js";
import { AGENTS, CUSTOM, PROPOSERS, splitNameAndModel } from "../core/provider-names.js";
import { searchSettings, trialSettings } from "../core/schema/settings.js";
import { type Config, findConfig, readConfig } from "../files/inputs/config.js";
import { jobOptions } from "../files/runs/job.js";
import type { BuiltIn } from "./types.js";

export const text = z.string().regex(/\S/, "expected text, not an empty string");

export const callable = z.custom((value) => typeof value === "function", "expected a function");

export const optionName = (field: string): string => (field ? `options.${field}` : "options");

export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  return parseInput(schema, options, optionName);
}

type NamedProvider = Exclude<BuiltIn, string>;

/** A function, a name, "name:model" or an object, all as an object. */
function provider(names: readonly [string, ...string[]]): z.ZodType<NamedProvider> {
  const error = `expected a function, or one of ${names.join(", ")}`;
  const [model, baseUrl, command] = [text.optional(), text.optional(), text.optional()];
  const builtIn = z.preprocess(
    (value) => (typeof value === "string" ? splitNameAndModel(value) : value),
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

const withAgent = z.object({ agent: agentOption });
const withProposer = providerOptions.pick({ proposer: true });

const draftOptions = jobOptions.pick({ draft: true }).extend({ drafter: callable.optional() });

const trialOptions = trialSettings.extend({ cache: jobOptions.shape.cache, out: text.optional() });

/** These mean nothing to a function. */
const builtInOptions = jobOptions.pick({ maxTurns: true, price: true }).extend({ fixture: text.optional() });

/** Flags that have another place in the library. Ignoring one would run another model, or write nothing. */
const MISPLACED = {
  model: "Give agent: { name, model }",
  baseUrl: "Give agent: { name, baseUrl }",
  agentCommand: "Give agent: { name, command }",
  proposerModel: "Give proposer: { name, model }",
  write: "Give the result to applyResult",
};

export const selectionOptions = z.object({
  dir: text.optional(),
  skill: z.union([text, z.array(text).min(1)]).optional(),
  cases: text.optional(),
  siblings: z.array(text).optional(),
  exclude: z.array(text).optional(),
  installed: z.boolean().optional(),
});

/** The config file says which skills belong together. Its agent and limits are not taken, so a program never spends by it. */
export function parseSelection(options: unknown): { selection: Selection; config: Config } {
  const { dir, siblings, exclude, installed, ...rest } = parseOptions(selectionOptions, options);
  const path = findConfig(dir ?? ".");
  const config = path === undefined ? {} : readConfig(path);
  return {
    selection: {
      ...rest,
      dir: dir ?? config.dir ?? ".",
      siblings: siblings ?? config.siblings,
      exclude: exclude ?? config.exclude,
      installed: installed ?? config.installed,
    },
    config,
  };
}

/** Which saved run a function is to take. */
export function parseRunPlace(options: object): { run: string | undefined; out: string } {
  const { run, out } = parseOptions(z.object({ run: text.optional(), out: text.optional() }), options);
  // Taking the latest run in its place could spend on another one, or write its drafts.
  if (run === undefined && "run" in options)
    throw new InputError("options.run is undefined. A result has a folder only if its run was given `out`.");
  return { run, out: outFolder(out) };
}

interface RunKind {
  dryRun: boolean;
  /** Whether it takes a proposer, and the settings of a search. */
  proposes?: boolean;
  /** Whether it takes a drafter, and a proposer to draft with. */
  drafts?: boolean;
  /** Stands for `options.agent` where no agent runs. */
  agent?: string | undefined;
  batch?: boolean;
}

/** `options` is read and never copied, since a program may give one that has getters or inherits its fields. */
export function parseRunOptions(options: object, selection: Selection, kind: RunKind): RunOptions {
  const { dryRun, proposes = false, drafts = false, batch = false } = kind;
  const { agent } = parseOptions(withAgent, kind.agent ? kind : options);
  const { proposer } = parseOptions(withProposer, proposes || drafts ? options : {});
  const { draft, drafter } = parseOptions(draftOptions, drafts ? options : {});
  const hasBuiltIn = agent.name !== CUSTOM || (proposer !== undefined && proposer.name !== CUSTOM);
  const { fixture, ...ofBuiltIns } = parseOptions(builtInOptions, hasBuiltIn ? options : {});
  const { out, ...ofTrials } = parseOptions(trialOptions, options);
  for (const [name, cure] of hasBuiltIn ? Object.entries(MISPLACED) : []) {
    if (Reflect.get(options, name))
      throw new InputError(`options.${name} is not an option of the library. ${cure}.`);
  }
  const settings = parseOptions(jobOptions, {
    ...ofTrials,
    ...ofBuiltIns,
    ...parseOptions(searchSettings, proposes ? options : {}),
    agent: agent.name,
    model: agent.model,
    baseUrl: agent.baseUrl,
    agentCommand: agent.command,
    proposer: proposer?.name,
    proposerModel: proposer?.model,
    proposerBaseUrl: proposer?.baseUrl,
    proposerCommand: proposer?.command,
    draft,
    drafter: drafter ? CUSTOM : undefined,
    batch,
  });
  checkOptionsFit([settings], fixture);
  return { selection, agents: [settings], fixture, out: outFolder(out), save: out !== undefined, dryRun };
}
