// Turns flags into an agent and a proposer. Each is imported only when chosen, since they are slow to load.
import type { Chat } from "../agents/chat/chat.js";
import type { LocalModel } from "../agents/local/agent.js";
import { DEFAULTS } from "../core/defaults.js";
import { InputError } from "../core/errors.js";
import type { Agent, Proposer } from "../core/ports.js";
import type { Job, JobOptions } from "../files/runs/job.js";
import { apiSettings, hubSettings, redact, searchPath } from "./environment.js";
import type { Invocation } from "./invocation.js";

/** A flag that is ignored would let a rehearsal pass for the real thing. */
export function checkProviderFlags({
  agent,
  proposer,
  agentCommand,
  baseUrl,
  model,
  price,
}: JobOptions): void {
  if (agentCommand !== undefined && agent !== "command")
    throw new InputError("--agent-command needs --agent command.");
  if (
    (baseUrl ?? price) !== undefined &&
    ![agent, proposer].some((name) => name === "anthropic" || name === "openai")
  ) {
    const flag = baseUrl === undefined ? "--price" : "--base-url";
    throw new InputError(`${flag} needs --agent anthropic or --proposer anthropic.`);
  }
  if (agent === "local" && /^claude-[\w.-]+$/.test(model ?? "")) {
    throw new InputError(
      `--model ${model} needs --agent anthropic. The local agent takes a folder or "keywords".`,
    );
  }
}

export class Providers {
  /** The server that the environment named, once it is in use. */
  serverFromEnvironment: string | null = null;
  readonly #options: JobOptions;
  readonly #cwd: string;
  readonly #invocation: Invocation;
  readonly #dryRun: boolean;
  readonly #localModels = new Map<string | undefined, LocalModel>();

  /** A dry run needs neither a key nor a model. */
  constructor({ options, inputs }: Job, invocation: Invocation, dryRun: boolean) {
    this.#options = options;
    this.#cwd = inputs.cwd;
    this.#invocation = invocation;
    this.#dryRun = dryRun;
  }

  async agent(): Promise<Agent> {
    const { agent, model, agentCommand } = this.#options;
    if (agent === "anthropic" || agent === "openai") {
      const chat = await this.#chat(agent, model);
      return (await import("../agents/chat/agent.js")).chatAgent(
        chat,
        this.#options.maxTurns ?? DEFAULTS.maxTurns,
      );
    }
    if (agent === "command") {
      if (!agentCommand?.trim())
        throw new InputError("--agent command needs --agent-command, the program to start.");
      const program = { command: agentCommand, cwd: this.#cwd, searchPath, redact };
      return (await import("../agents/command/agent.js")).commandAgent(program, model ?? null);
    }
    return (await import("../agents/local/agent.js")).localAgent(await this.#localModel(model));
  }

  async proposer(): Promise<Proposer> {
    const {
      agent,
      model,
      proposerModel,
      proposer = agent === "anthropic" || agent === "openai" ? agent : "local",
    } = this.#options;
    const wanted = proposerModel ?? (proposer === agent ? model : undefined);
    if (proposer === "local") {
      const { name, route } = await this.#localModel(wanted);
      return (await import("../proposers/local/proposer.js")).localProposer(name, route);
    }
    const chat = await this.#chat(proposer, wanted);
    const { chatModel } = await import("../agents/chat/model.js");
    const { modelProposer } = await import("../proposers/model.js");
    return modelProposer({ name: proposer, model: chat.connection.model }, chatModel(chat));
  }

  async #localModel(name: string | undefined): Promise<LocalModel> {
    const { output, signal } = this.#invocation;
    const { loadLocalModel, unloadedModel } = await import("../agents/local/agent.js");
    if (this.#dryRun) return unloadedModel(name);
    const model =
      this.#localModels.get(name) ??
      (await loadLocalModel(name, hubSettings(signal, output.note), this.#cwd));
    this.#localModels.set(name, model);
    if (model.warning) output.warn(model.warning);
    return model;
  }

  async #chat(api: "anthropic" | "openai", model: string | undefined): Promise<Chat> {
    const { apiKey, ...settings } = apiSettings(api.toUpperCase());
    const baseUrl = this.#options.baseUrl ?? settings.baseUrl;
    if (this.#options.baseUrl === undefined && baseUrl) this.serverFromEnvironment = redact(baseUrl);
    if (!apiKey && !this.#dryRun && api === "anthropic") {
      throw new InputError(
        "ANTHROPIC_API_KEY is not set. Set it to use the Anthropic API, or use the free local agent and proposer.",
      );
    }
    if (baseUrl !== undefined && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl))) {
      throw new InputError(
        "The base URL (--base-url or ANTHROPIC_BASE_URL) is not valid. Write it as https://host.",
      );
    }
    const given = this.#options.price;
    const price = given ? { input: given[0], output: given[1] } : null;
    if (api === "openai") {
      if (!model) throw new InputError("--agent openai needs --model.");
      return (await import("../agents/openai/chat.js")).openaiChat(
        { apiKey, baseUrl, model, price, redact },
        null,
      );
    }
    const { DEFAULT_MODEL, anthropicChat } = await import("../agents/anthropic/chat.js");
    const { listPriceOf } = await import("../agents/prices.js");
    const name = model ?? DEFAULT_MODEL;
    return anthropicChat({ apiKey, baseUrl, model: name, price: price ?? listPriceOf(name), redact });
  }
}
