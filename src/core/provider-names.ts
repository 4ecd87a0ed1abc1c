// Apart from the schemas, so that `--help` need not load zod.

/** Agents that are a model behind an API, and those that are a program of the user's. */
const APIS = ["anthropic", "openai"] as const;
export const PROGRAMS = ["claude", "codex", "gemini", "opencode"] as const;

export const PROPOSERS = ["local", ...APIS, ...PROGRAMS] as const;
export const AGENTS = [...PROPOSERS, "command"] as const;

/** The agent's name in a run that scores recorded trials. */
export const OBSERVATIONS = "observations";
/** And in one of contracts, which needs none. */
export const NO_AGENT = "none";

/** The name of an agent or proposer that is a function of a program which uses the library. */
export const CUSTOM = "custom";

export type ApiName = (typeof APIS)[number];
export type ProgramName = (typeof PROGRAMS)[number];
export type AgentName = (typeof AGENTS)[number];

export const isApi = (name: string | undefined): name is ApiName => APIS.some((api) => api === name);
export const isProgram = (name: string | undefined): name is ProgramName =>
  PROGRAMS.some((program) => program === name);
/** Whether a language model decides, on a list that more than the descriptions can shape. */
export const hasModel = (name: string | undefined): name is ApiName | ProgramName =>
  isApi(name) || isProgram(name);
