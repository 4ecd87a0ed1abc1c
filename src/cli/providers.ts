// Turns flags into an agent and a proposer. Each is imported only when chosen, since they are slow to load.
import type { Connection } from "../agents/anthropic/client.js";
import type { LocalModel } from "../agents/local/agent.js";
import { InputError } from "../core/errors.js";
import type { Agent, Proposer } from "../core/ports.js";
import { anthropicSettings, hubSettings } from "./environment.js";
import type { OptimizeFlags, RunFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";

export class Providers {
  readonly #flags: RunFlags & Partial<OptimizeFlags>;
  readonly #invocation: Invocation;
  readonly #localModels = new Map<string | undefined, LocalModel>();

  constructor(flags: RunFlags & Partial<OptimizeFlags>, invocation: Invocation) {
    this.#flags = flags;
    this.#invocation = invocation;
    // A flag that is ignored would let a rehearsal pass for the real thing.
    const { agent, proposer, agentCommand, baseUrl, model } = flags;
    if (agentCommand !== undefined && agent !== "command")
      throw new InputError("--agent-command needs --agent command.");
    if (baseUrl !== undefined && agent !== "anthropic" && proposer !== "anthropic") {
      throw new InputError("--base-url needs --agent anthropic or --proposer anthropic.");
    }
    if (agent === "local" && /^claude-[\w.-]+$/.test(model ?? "")) {
      throw new InputError(
        `--model ${model} needs --agent anthropic. The local agent takes a folder or "keywords".`,
      );
    }
  }

  async agent(): Promise<Agent> {
    const { agent, model, agentCommand } = this.#flags;
    if (agent === "anthropic") {
      return (await import("../agents/anthropic/agent.js")).anthropicAgent(await this.#connection(model));
    }
    if (agent === "command") {
      if (!agentCommand?.trim())
        throw new InputError("--agent command needs --agent-command, the program to start.");
      return (await import("../agents/command/agent.js")).commandAgent(agentCommand, model ?? null);
    }
    return (await import("../agents/local/agent.js")).localAgent(await this.#localModel(model));
  }

  async proposer(): Promise<Proposer> {
    const { agent, model, proposerModel, proposer = agent === "anthropic" ? agent : "local" } = this.#flags;
    const wanted = proposerModel ?? (proposer === agent ? model : undefined);
    if (proposer === "local") {
      const { name, route } = await this.#localModel(wanted);
      return (await import("../proposers/local/proposer.js")).localProposer(name, route);
    }
    const connection = await this.#connection(wanted);
    const { askAnthropic } = await import("../agents/anthropic/ask.js");
    const { modelProposer } = await import("../proposers/model.js");
    return modelProposer({ name: proposer, model: connection.model }, askAnthropic(connection));
  }

  async #localModel(name: string | undefined): Promise<LocalModel> {
    const { output, signal } = this.#invocation;
    const { loadLocalModel } = await import("../agents/local/agent.js");
    const model =
      this.#localModels.get(name) ?? (await loadLocalModel(name, hubSettings(signal, output.note)));
    this.#localModels.set(name, model);
    if (model.warning) output.warn(model.warning);
    return model;
  }

  async #connection(model: string | undefined): Promise<Connection> {
    const settings = anthropicSettings();
    const baseUrl = this.#flags.baseUrl ?? settings.baseUrl;
    if (!settings.apiKey) {
      throw new InputError(
        "ANTHROPIC_API_KEY is not set. Set it to use the Anthropic API, or use the free local agent and proposer.",
      );
    }
    if (baseUrl !== undefined && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl))) {
      throw new InputError(
        "The base URL (--base-url or ANTHROPIC_BASE_URL) is not valid. Write it as https://host.",
      );
    }
    const { DEFAULT_MODEL } = await import("../agents/anthropic/client.js");
    return { apiKey: settings.apiKey, baseUrl, model: model ?? DEFAULT_MODEL };
  }
}
