// Apart from the schemas, so that `--help` need not load zod.

/** Agents that are a model behind an API, and those that are a program of the user's. */
const APIS = ["anthropic", "openai"] as const;
export const PROGRAMS = ["claude", "codex", "copilot", "gemini", "opencode"] as const;

export const PROPOSERS = ["local", ...APIS, ...PROGRAMS] as const;
export const AGENTS = [...PROPOSERS, "command"] as const;

/** The agent's name in a run that scores recorded trials. */
export const OBSERVATIONS = "observations";
/** And in one of contracts, which needs none. */
export const NO_AGENT = "none";

/** The name of an agent or proposer that is a function of a program which uses the library. */
export const CUSTOM = "custom";

/** Where recorded trials or calls are scored, the options still name an agent. This one needs no setting up. */
export const UNUSED_AGENT = "command";

export type ApiName = (typeof APIS)[number];
export type ProgramName = (typeof PROGRAMS)[number];
export type AgentName = (typeof AGENTS)[number];

export const PROGRAM_TITLES: Record<ProgramName, string> = {
  claude: "Claude Code",
  codex: "Codex",
  copilot: "Copilot CLI",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
};

export const isApi = (name: string | undefined): name is ApiName => APIS.some((api) => api === name);
export const isProgram = (name: string | undefined): name is ProgramName =>
  PROGRAMS.some((program) => program === name);
/** Whether a language model decides, on a list that more than the descriptions can shape. */
export const hasModel = (name: string | undefined): name is ApiName | ProgramName =>
  isApi(name) || isProgram(name);

/** Splits "name:model". A model's name may have a colon of its own, as in openai:qwen3:4b. */
export function splitNameAndModel(text: string): { name: string; model: string | undefined } {
  const [name = "", ...rest] = text.split(":");
  return { name, model: rest.join(":") || undefined };
}
