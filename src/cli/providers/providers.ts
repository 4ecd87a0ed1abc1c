// Turns options into an agent and a proposer. Each is imported only when chosen, since they are slow to load.
import type { Chat } from "../../agents/chat/chat.js";
import type { Harness } from "../../agents/harness/harness.js";
import type { Terms } from "../../agents/harness/inspection.js";
import type { LocalModel } from "../../agents/local/agent.js";
import { DEFAULTS } from "../../core/defaults.js";
import { InputError } from "../../core/errors.js";
import { NoResultError } from "../../core/evidence.js";
import type {
  Agent,
  BatchLedger,
  LanguageModel,
  OfferedSkill,
  Proposer,
  Provider,
} from "../../core/ports.js";
import { type ApiName, isApi, isProgram, type ProgramName } from "../../core/provider-names.js";
import type { Fixture } from "../../core/sources.js";
import type { JobOptions } from "../../files/runs/job.js";
import { hubSettings, redact, userEnvironment, variable } from "../environment.js";
import { chatFor, checkUrl } from "./apis.js";
import { agentChoice, type Choice, proposerChoice } from "./choices.js";

const SERVER_VARIABLES: Record<string, string> = {
  anthropic: "ANTHROPIC_BASE_URL",
  claude: "ANTHROPIC_BASE_URL",
  openai: "OPENAI_BASE_URL",
  gemini: "GOOGLE_GEMINI_BASE_URL",
};

/** One command may make many runs, and each copy of a model has threads of its own. */
const localModels = new Map<string | undefined, LocalModel>();

interface Context {
  cwd: string;
  signal: AbortSignal;
  /** Nothing is downloaded, and no server is asked. */
  offline: boolean;
  /** Given if the agent's requests go in batches. */
  ledger?: BatchLedger | undefined;
  /** Whether a gate rests on the agent, so that no other may stand in for it. */
  isGate?: boolean;
  note(message: string): void;
  warn(message: string): void;
}

export class Providers {
  /** The servers that were taken from the environment, by their variables. */
  readonly servers: Record<string, string> = {};
  readonly #options: JobOptions;
  readonly #context: Context;
  readonly #maxTurns: number;

  constructor(options: JobOptions, context: Context) {
    const { maxTurns = DEFAULTS.maxTurns } = options;
    this.#options = options;
    this.#context = context;
    this.#maxTurns = maxTurns;
  }

  /** `skills` are some that it will be offered. */
  async agent(skills: readonly OfferedSkill[], fixture: Fixture | null): Promise<Agent> {
    const choice = agentChoice(this.#options);
    const { name, model, command } = choice;
    if (isApi(name)) {
      const chat = await this.chat(name, choice);
      return (await import("../../agents/chat/agent.js")).chatAgent(chat, this.#maxTurns);
    }
    if (isProgram(name)) {
      const harness = await this.harness(name, choice, fixture);
      const { programAgent } = await import("../../agents/harness/agent.js");
      return programAgent(harness, skills, this.#termsOf(choice), this.#context.signal);
    }
    if (name === "command") {
      if (!command?.trim())
        throw new InputError("--agent command needs --agent-command, the program to start.");
      const program = { command, cwd: this.#context.cwd, env: userEnvironment().env, redact };
      return (await import("../../agents/command/agent.js")).commandAgent(program, model ?? null);
    }
    return (await import("../../agents/local/agent.js")).localAgent(await this.#localModel(model));
  }

  async proposer(): Promise<Proposer> {
    const writer = await this.writer();
    if (writer)
      return (await import("../../proposers/model.js")).modelProposer(writer.provider, writer.model);
    const model = await this.#localModel(proposerChoice(this.#options).model);
    return (await import("../../proposers/local/proposer.js")).localProposer(model.name, model.route);
  }

  /** The proposer's language model, if it has one. */
  async writer(): Promise<{ provider: Provider; model: LanguageModel } | null> {
    const choice = proposerChoice(this.#options);
    const { name } = choice;
    if (isApi(name)) {
      const chat = await this.chat(name, choice);
      const { chatModel } = await import("../../agents/chat/model.js");
      return {
        provider: { name, model: chat.connection.model, standing: chat.standing },
        model: chatModel(chat),
      };
    }
    if (!isProgram(name)) return null;
    const { programModel } = await import("../../agents/harness/model.js");
    const harness = await this.harness(name, choice, null);
    const { writer, ...provider } = await programModel(harness, this.#termsOf(choice), this.#context.signal);
    return { provider: { name, ...provider }, model: writer };
  }

  async #localModel(name: string | undefined): Promise<LocalModel> {
    const { cwd, signal, offline, isGate, note, warn } = this.#context;
    const { loadLocalModel, unloadedModel } = await import("../../agents/local/agent.js");
    if (offline) return unloadedModel(name);
    const model = localModels.get(name) ?? (await loadLocalModel(name, hubSettings(signal, note), cwd));
    localModels.set(name, model);
    if (model.failure && isGate)
      throw new NoResultError(
        `No check was made, since ${model.failure} To check by keywords alone, give --model keywords.`,
      );
    if (model.warning) warn(model.warning);
    return model;
  }

  chat(api: ApiName, choice: Choice): Promise<Chat> {
    const { signal, offline, ledger, note, warn } = this.#context;
    const baseUrl = this.#serverOf(choice);
    return chatFor(
      api,
      { ...choice, baseUrl },
      {
        price: this.#termsOf(choice).price,
        signal: offline ? null : signal,
        batching: ledger ? { ledger, note } : null,
        warn,
      },
    );
  }

  async harness(name: ProgramName, choice: Choice, fixture: Fixture | null): Promise<Harness> {
    const server = this.#serverOf(choice);
    const { harnessFor } = await import("./programs.js");
    return harnessFor(name, choice, { cwd: this.#context.cwd, maxTurns: this.#maxTurns, fixture, server });
  }

  #termsOf({ price }: Choice): Terms {
    return {
      price: price ? { input: price[0], output: price[1] } : null,
      capped: this.#options.maxCostUsd !== undefined,
    };
  }

  #serverOf({ name, baseUrl }: Choice): string | undefined {
    const source = SERVER_VARIABLES[name];
    const url = baseUrl ?? (source && variable(source));
    if (url !== undefined) checkUrl(url, baseUrl === undefined ? `${source}` : "--base-url");
    if (source && url && baseUrl === undefined) this.servers[source] = redact(url);
    return url;
  }
}
