import { Console } from "node:console";
import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { messageOf } from "../../core/errors.js";
import type { Call } from "../../core/ports.js";
import { type Connection, serverText } from "../chat/chat.js";
import { MAX_TOKENS, Purse } from "../chat/purse.js";
import { neverConnected, refusalError, unreachableError } from "../failures.js";
import { familyOf, usageIn } from "../prices.js";

const FINISHED = ["end_turn", "tool_use", "stop_sequence"];

export type Request = Omit<Anthropic.MessageCreateParamsNonStreaming, "model" | "max_tokens">;

/** One model, with each request paid for out of the run's budget. */
export class Client {
  readonly #connection: Connection;
  readonly #sdk: Anthropic;
  readonly #purse: Purse;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#purse = new Purse(connection.price);
    // With a key given, the SDK looks for no other credentials. Its log must stay out of `--json`.
    // Retries are the run's, which counts them and slows all its calls down together.
    this.#sdk = new Anthropic({
      apiKey: connection.apiKey ?? "none",
      baseURL: connection.baseUrl ?? null,
      logger: new Console(process.stderr),
      maxRetries: 0,
    });
  }

  /** Why the server does not give the model's details, or null. It costs nothing. */
  async checkModel(signal: AbortSignal): Promise<string | null> {
    try {
      await this.#sdk.models.retrieve(this.#connection.model, {}, { signal, timeout: 10_000 });
      return null;
    } catch (error) {
      signal.throwIfAborted();
      return explained(error, serverText(this.#connection, messageOf(error))).message;
    }
  }

  /** Gives a whole reply from the model that was asked, or throws. */
  async send(request: Request, call: Call): Promise<Anthropic.Message> {
    const { model } = this.#connection;
    const reply = await this.post(request, MAX_TOKENS, call);
    if (familyOf(reply.model) !== familyOf(model)) {
      throw new Error(`${reply.model} answered in place of ${model}. To use that model, ask for it by name.`);
    }
    if (!FINISHED.includes(reply.stop_reason ?? "")) {
      throw new Error(`the model's reply was not finished (stop reason: ${reply.stop_reason})`);
    }
    return reply;
  }

  /** Gives any message that the server answers with. */
  async post(request: Request, mostTokens: number, call: Call): Promise<Anthropic.Message> {
    const { maxTokens, settle } = await this.#purse.reserve(request, mostTokens, call);
    const reply = await this.#sdk.messages
      .create({ ...request, model: this.#connection.model, max_tokens: maxTokens }, { signal: call.signal })
      .catch((error: unknown) => {
        const turnedDown = error instanceof APIError && error.status !== undefined;
        settle(turnedDown || neverConnected(error) ? "unbilled" : null);
        throw explained(error, serverText(this.#connection, messageOf(error)));
      });
    settle(usageIn(reply));
    call.signal.throwIfAborted();
    if (!Array.isArray(reply?.content))
      throw new Error("the server's reply is not a message. Check the base URL.");
    return reply;
  }
}

function explained(error: unknown, text: string): Error {
  if (error instanceof APIConnectionError) return unreachableError("the Anthropic API", text);
  if (!(error instanceof APIError)) return new Error(`the request to the Anthropic API failed: ${text}`);
  const { status = 0, headers } = error as APIError;
  return refusalError({
    status,
    message: `the Anthropic API answered ${text}`,
    loginCure: "Check ANTHROPIC_API_KEY.",
    body: JSON.stringify(error.error ?? ""),
    header: (name) => headers?.get(name),
  });
}
