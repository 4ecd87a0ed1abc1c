import { hasModel, isProgram } from "../core/provider-names.js";
import { type Config, findConfig, readConfig } from "../files/config-file.js";
import { shown } from "../files/paths.js";
import type { AgentFlags } from "./flags.js";

/** Which flags a command has, and which of them were typed. */
export interface FlagSources {
  takes(name: string): boolean;
  isTyped(name: string): boolean;
}

type Flags = AgentFlags & { dir?: string; proposer?: string; candidates?: string };

/** The flags, with the repository's defaults for those that were not typed. */
export function withConfig<F extends object>(
  flags: F,
  sources: FlagSources,
  note: (message: string) => void,
): F {
  const path = findConfig((flags as Flags).dir ?? ".");
  if (path === undefined) return flags;
  const used = Object.entries(fitted(readConfig(path), flags)).filter(
    ([name, value]) => value !== undefined && sources.takes(name) && !sources.isTyped(name),
  );
  if (used.length > 0)
    note(`From ${shown(path)}: ${used.map(([name, value]) => `${name} ${value}`).join(", ")}.`);
  return { ...flags, ...Object.fromEntries(used) };
}

/** What was set for one agent or proposer is not carried over to another that the user has typed. */
function fitted(config: Config, typed: Flags): object {
  const [agent = "local", ...suffix] = config.agent?.split(":") ?? [];
  const model = config.model ?? (suffix.join(":") || undefined);
  const agents = typed.agent ?? [agent];
  const names = agents.map((text) => text.replace(/:.*/, ""));
  const isSameAgent = agents.length === 1 && agents[0] === agent;
  const isSameProposer = (typed.proposer ?? config.proposer ?? names[0]) === (config.proposer ?? agent);
  return {
    ...config,
    agent: config.agent && [agent],
    model: isSameAgent && model ? [model] : undefined,
    proposerModel: isSameProposer ? config.proposerModel : undefined,
    maxTurns: names.some(hasModel) ? config.maxTurns : undefined,
    fixture: names.some(isProgram) ? config.fixture : undefined,
  };
}
