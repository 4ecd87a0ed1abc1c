// Turns flags into the checked options that a command hands down. Nothing below the command line sees a flag.
import { flagName, type RunOptions, type Selection } from "../app/options.js";
import { checkOptionsFit, withOwnOptions } from "../app/providers/choices.js";
import { outFolder } from "../app/runs/out-folder.js";
import { InputError, parseInput } from "../core/errors.js";
import { AGENTS, splitNameAndModel } from "../core/provider-names.js";
import type { GateLimits } from "../core/schema/documents.js";
import { limitsOption } from "../core/schema/settings.js";
import { type JobOptions, jobOptions } from "../files/runs/job.js";
import type { AgentFlags, RunFlags } from "./flags.js";

/** Some commands take several skills. */
type AnyRunFlags = Omit<RunFlags, "skill"> & Pick<Selection, "skill">;

export function parseRunOptions(flags: AnyRunFlags): RunOptions {
  return {
    selection: parseSelection(flags),
    agents: parseAgents(flags),
    fixture: flags.fixture,
    out: outFolder(flags.out),
    save: true,
    dryRun: flags.dryRun ?? false,
  };
}

export function parseSelection({ dir, skill, cases, siblings, exclude, installed }: Selection): Selection {
  return { dir, skill, cases, siblings, exclude, installed };
}

export function parseLimits(flags: AnyRunFlags): GateLimits {
  return parseInput(limitsOption, flags, flagName);
}

/** The options of one run for each agent and model in the flags. */
export function parseAgents(flags: AgentFlags): [JobOptions, ...JobOptions[]] {
  const { agent: agents = ["local"], model: models = [] } = flags;
  const named = agents.map(agentAndModel);
  if (models.length > 0 && (named.length > 1 || named.some(({ model }) => model !== undefined))) {
    throw new InputError("--model does not say which agent it is for. Write --agent NAME:MODEL for each.");
  }
  const pairs = models.length > 0 ? models.map((model) => ({ ...named[0], model })) : named;
  const unique = [...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()];
  const all = unique.map((pair) => parseInput(jobOptions, { ...flags, ...pair }, flagName));
  checkOptionsFit(all, flags.fixture);
  return all.map((options) => (all.length > 1 ? withOwnOptions(options) : options)) as [
    JobOptions,
    ...JobOptions[],
  ];
}

function agentAndModel(text: string): { agent: string; model: string | undefined } {
  const { name: agent, model } = splitNameAndModel(text);
  if (AGENTS.some((name) => name === agent)) return { agent, model };
  throw new InputError(`--agent ${text}: there is no such agent. The choices are ${AGENTS.join(", ")}.`);
}
