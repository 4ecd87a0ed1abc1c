// Which skills OpenCode's permissions deny to the agent that it starts with.
import { type Cause, hiddenBy } from "../cause.js";
import { matchesWildcard } from "../settings.js";
import type { AgentSettings, Layer } from "./config.js";

/** For the skills whose names fit `pattern`. The last rule that fits counts. */
export interface SkillRule {
  pattern: string;
  action: string;
  /** The keys that lead to it in its layer. */
  keys: string[];
  layer: Layer;
}

/** One layer's settings for all agents, or for one. */
interface Section<Settings = Pick<AgentSettings, "permission" | "tools">> {
  layer: Layer;
  keys: string[];
  settings: Settings;
}

/** By tool: one rule for all of its uses, or several by pattern. A key keeps its place when a later layer sets it. */
type Table = Map<string, SkillRule | Map<string, SkillRule>>;

export function skillRules(layers: readonly Layer[]): SkillRule[] {
  const general = layers.map((layer) => ({ layer, keys: [], settings: layer.values }));
  const ofAgent = sectionsOf(startingAgent(layers), layers);
  // The older "tools" come before every permission, but an agent's only before those of the same layer.
  const tables = [
    merged([...general.map(toolsOf), ...general.map(permissionsOf)]),
    merged(ofAgent.map((section) => new Map([...toolsOf(section), ...permissionsOf(section)]))),
  ];
  return tables
    .flatMap((table) => [...table])
    .filter(([tool]) => matchesWildcard(tool, "skill"))
    .flatMap(([, rules]) => (rules instanceof Map ? [...rules.values()] : rules));
}

export function whyDenied(rules: readonly SkillRule[], name: string): Cause | null {
  const rule = rules.findLast(({ pattern }) => matchesWildcard(pattern, name));
  if (rule?.action !== "deny") return null;
  const { layer, keys, pattern } = rule;
  const what = pattern === "*" ? "every skill that no later rule allows" : "the skill";
  return hiddenBy("setting", {
    ...layer.originOf(...keys),
    problem: `"${keys.join(".")}" denies ${what}, so OpenCode does not list it.`,
    cure:
      keys.at(-2) === "tools" && keys.at(-1) === "skill"
        ? "Remove that line."
        : `Remove that rule, or follow it with one that allows ${name}.`,
  });
}

/** The model that the project names, for its starting agent or for all. */
export function projectModel(layers: readonly Layer[]): string | undefined {
  const general = layers.map((layer) => ({ layer, settings: layer.values }));
  const chosen = [...general, ...sectionsOf(startingAgent(layers), layers)].findLast(
    ({ settings }) => settings.model,
  );
  return chosen?.layer.isProject ? chosen.settings.model : undefined;
}

function startingAgent(layers: readonly Layer[]): string {
  const named = layers.findLast(({ values }) => values.default_agent)?.values.default_agent;
  const others = layers.flatMap(({ values }) => Object.keys({ ...values.agent, ...values.mode }));
  const canStart = (name: string): boolean => {
    const { disable, hidden, mode }: AgentSettings = Object.assign(
      {},
      ...sectionsOf(name, layers).map(({ settings }) => settings),
    );
    return !disable && !hidden && mode !== "subagent";
  };
  return named ?? ["build", "plan", ...others].find(canStart) ?? "build";
}

function sectionsOf(agent: string, layers: readonly Layer[]): Section<AgentSettings>[] {
  return (["agent", "mode"] as const).flatMap((key) =>
    layers.flatMap((layer) => {
      const settings = layer.values[key]?.[agent];
      return settings ? { layer, keys: [key, agent], settings } : [];
    }),
  );
}

function toolsOf({ layer, keys, settings }: Section): Table {
  return new Map(
    Object.entries(settings.tools ?? {}).map(([tool, isOn]) => [
      tool,
      { pattern: "*", action: isOn ? "allow" : "deny", keys: [...keys, "tools", tool], layer },
    ]),
  );
}

function permissionsOf({ layer, keys, settings }: Section): Table {
  const table: Table = new Map();
  for (const [tool, value] of Object.entries(settings.permission ?? {})) {
    const rule = (pattern: string, action: string, ...more: string[]): SkillRule => ({
      ...{ pattern, action, layer },
      keys: [...keys, "permission", tool, ...more],
    });
    if (typeof value === "string") table.set(tool, rule("*", value));
    else if (value)
      table.set(tool, new Map(Object.entries(value).map(([key, action]) => [key, rule(key, action, key)])));
  }
  return table;
}

function merged(tables: readonly Table[]): Table {
  const all: Table = new Map();
  for (const [tool, rules] of tables.flatMap((table) => [...table])) {
    const before = all.get(tool);
    all.set(tool, before instanceof Map && rules instanceof Map ? new Map([...before, ...rules]) : rules);
  }
  return all;
}
