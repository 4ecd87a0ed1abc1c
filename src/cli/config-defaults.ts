import { hasModel, isProgram, splitNameAndModel } from "../core/provider-names.js";
import { displayPath } from "../files/fs/paths.js";
import { type Config, findConfig, readConfig } from "../files/inputs/config.js";
import type { AgentFlags } from "./flags.js";

/** Which flags a command has, and which of them were typed. */
export interface FlagSources {
  has(name: string): boolean;
  isGiven(name: string): boolean;
}

type Flags = AgentFlags & {
  dir?: string;
  proposer?: string;
  disable?: string[];
  recorded?: string;
  observations?: string;
  baseline?: string;
  against?: string;
  all?: boolean;
  draft?: boolean;
  request?: string;
};

const OF_THE_AGENT = ["agent", "model", "maxTurns", "fixture", "maxCostUsd", "maxTrials"];

/** The flags, with the repository's defaults for those that were not typed. --disable adds to its list. */
export function withConfig<F extends object>(
  command: string,
  flags: F,
  sources: FlagSources,
  note: (message: string) => void,
): F {
  const path = findConfig((flags as Flags).dir ?? ".");
  // init asks for what the file would answer.
  if (path === undefined || command === "init") return flags;
  const config = readConfig(path);
  const typed = (flags as Flags).disable ?? [];
  const defaults = {
    ...config,
    ...forChosenAgent(config, flags),
    disable: config.disable && [...new Set([...config.disable, ...typed])],
  };
  const used = Object.entries(defaults).filter(
    ([name, value]) =>
      value !== undefined &&
      sources.has(name) &&
      takes(command, name, flags) &&
      (name === "disable" || !sources.isGiven(name)),
  );
  if (used.length > 0)
    note(`From ${displayPath(path)}: ${used.map(([name, value]) => `${name} ${value}`).join(", ")}.`);
  return { ...flags, ...Object.fromEntries(used) };
}

function takes(
  command: string,
  name: string,
  { recorded, observations, baseline, against, all, draft, request }: Flags,
): boolean {
  if (command === "cases add" && request !== undefined) return name === "dir";
  // A stopped run keeps the settings that it began with.
  if (["resume", "apply", "cases add"].includes(command)) return name === "out";
  if (command === "compare" && name.startsWith("proposer")) return draft === true;
  // Only a change can break a case.
  if (name === "maxBroken") return Boolean(baseline ?? against ?? all);
  // Recorded trials may come from any agent.
  if (recorded ?? observations) return !OF_THE_AGENT.includes(name);
  // These two are for a trial of triggering, which is far shorter than a task or a script.
  return !(["contract", "behavior"].includes(command) && ["timeout", "maxTurns"].includes(name));
}

/** What was set for one agent or proposer is not carried over to another that the user has typed. */
function forChosenAgent(config: Config, typed: Flags): object {
  const { name: agent, model: suffix } = splitNameAndModel(config.agent ?? "local");
  const model = config.model ?? suffix;
  const agents = typed.agent ?? [agent];
  const names = agents.map((text) => splitNameAndModel(text).name);
  const isSameAgent = agents.length === 1 && agents[0] === agent;
  const isSameProposer = (typed.proposer ?? config.proposer ?? names[0]) === (config.proposer ?? agent);
  return {
    agent: config.agent && [agent],
    model: isSameAgent && model ? [model] : undefined,
    proposerModel: isSameProposer ? config.proposerModel : undefined,
    // The cost of a user's own command is unknown, so a limit that was meant for a paid agent could not hold.
    maxCostUsd: [...names, typed.proposer ?? config.proposer].some(hasModel) ? config.maxCostUsd : undefined,
    maxTurns: names.some(hasModel) ? config.maxTurns : undefined,
    fixture: names.some(isProgram) ? config.fixture : undefined,
  };
}
