// Which options are for the agent, and which for the proposer and the drafter.
import { InputError } from "../../core/errors.js";
import { CUSTOM, hasModel, isApi, isProgram } from "../../core/provider-names.js";
import type { JobOptions } from "../../files/runs/job.js";

/** What one agent or proposer is given. */
export interface ProviderChoice {
  name: JobOptions["agent"];
  model: string | undefined;
  baseUrl: string | undefined;
  command: string | undefined;
  price: JobOptions["price"];
}

const SPEAK_MESSAGES = ["anthropic", "claude"];
const takesPrice = (name: string): boolean => isApi(name) || name === "claude";
const takesCommand = (name: string | undefined): boolean => isProgram(name) || name === "command";

export function agentChoice({
  agent: name,
  model,
  baseUrl,
  agentCommand,
  price,
}: JobOptions): ProviderChoice {
  return { name, model, baseUrl, command: agentCommand, price };
}

/** The agent's server and program go to a proposer only where they can be its own: a key must not stray. */
export function proposerChoice(options: JobOptions): ProviderChoice {
  const { agent, proposer: name = hasModel(agent) ? agent : "local" } = options;
  const sameServer =
    name === agent || !hasModel(agent) || [name, agent].every((one) => SPEAK_MESSAGES.includes(one));
  const model = options.proposerModel ?? (name === agent ? options.model : undefined);
  return {
    name,
    model,
    // A cheap agent's price would let a dear proposer pass the limit on cost.
    price: (name === agent && model === options.model) || !takesPrice(agent) ? options.price : undefined,
    baseUrl: options.proposerBaseUrl ?? (sameServer ? options.baseUrl : undefined),
    command:
      options.proposerCommand ?? (name === agent || !takesCommand(agent) ? options.agentCommand : undefined),
  };
}

/** The language model that rewrites and drafts: the proposer's, or where that is a function, the agent's provider. */
export function languageModelChoice(options: JobOptions): ProviderChoice {
  return proposerChoice(options.proposer === CUSTOM ? { ...options, proposer: undefined } : options);
}

/** Whether a run drafts cases. `byDefault` holds unless --draft or --no-draft is given. */
export function decideOnDrafts(options: JobOptions, byDefault: boolean): boolean {
  const { draft, drafter, shorten } = options;
  const isAvailable = drafter === CUSTOM || hasModel(languageModelChoice(options).name);
  if (draft && shorten) throw new InputError("--shorten drafts no cases. Leave out --draft.");
  if (draft && !isAvailable)
    throw new InputError(
      "--draft needs a model to write the cases. Name one, as with --agent claude or --proposer claude.",
    );
  return (draft ?? byDefault) && isAvailable && !shorten;
}

/** For a proposer that is named beside --candidates. Drafting is all that is left for it to do. */
export function checkProposerDrafts(options: JobOptions): void {
  if (options.drafter || options.proposer === CUSTOM || !decideOnDrafts(options, true))
    throw new InputError(
      "--candidates are tried in place of a proposer's, and this one would draft no cases. Leave one of the two out.",
    );
}

/** A flag that is ignored would let a preview pass for the real thing. */
export function checkOptionsFit(all: readonly JobOptions[], fixture: string | null | undefined): void {
  const [first] = all as [JobOptions];
  const agents = [...new Set(all.map(({ agent }) => agent))];
  const check = (
    flag: string,
    value: unknown,
    users: readonly string[],
    needs: string,
    ifSeveral = "",
  ): void => {
    if (value === undefined || value === null) return;
    if (users.length === 0) throw new InputError(`${flag} needs ${needs}.`);
    if (ifSeveral && users.length > 1)
      throw new InputError(`${flag} cannot serve both ${users.join(" and ")}. ${ifSeveral}`);
  };
  const using = (test: (name: string) => boolean): string[] =>
    agents.some(test) ? agents.filter(test) : [first.proposer ?? "local"].filter(test);

  check(
    "--agent-command",
    first.agentCommand,
    using(takesCommand),
    "--agent command, claude, codex, copilot, gemini or opencode",
    "Put the programs on the PATH.",
  );
  check(
    "--base-url",
    first.baseUrl,
    using(hasModel),
    "an agent or proposer with a model, such as --agent openai",
    "Name each server in its agent's own settings or environment.",
  );
  const models = all.flatMap(({ agent, model }) => (takesPrice(agent) ? (model ?? agent) : []));
  check(
    "--price",
    first.price,
    models.length > 0 ? models : using(takesPrice),
    "anthropic, claude or openai as the agent or the proposer",
    "Limit the run with --max-trials.",
  );
  check(
    "--max-turns",
    first.maxTurns,
    agents.filter(hasModel),
    "an agent with a model, such as --agent claude",
  );
  check("--fixture", fixture, agents.filter(isProgram), "--agent claude, codex, copilot, gemini or opencode");
  if (first.batch && agents.some((agent) => agent !== "anthropic"))
    throw new InputError("--batch needs --agent anthropic, and no other agent.");
  for (const { agent, model = "" } of all) {
    if (agent === "local" && /^claude-[\w.-]+$/.test(model)) {
      throw new InputError(
        `--model ${model} needs --agent anthropic or claude. The local agent takes a folder or "keywords".`,
      );
    }
  }
}

/** Where several agents run, each keeps only the options that are for it. */
export function withOwnOptions(options: JobOptions): JobOptions {
  const { agent, baseUrl, agentCommand, price, maxTurns } = options;
  return {
    ...options,
    baseUrl: hasModel(agent) ? baseUrl : undefined,
    maxTurns: hasModel(agent) ? maxTurns : undefined,
    agentCommand: takesCommand(agent) ? agentCommand : undefined,
    price: takesPrice(agent) ? price : undefined,
  };
}
