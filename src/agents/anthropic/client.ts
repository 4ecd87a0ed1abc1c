import { Console } from "node:console";
import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { digest } from "../../core/digest.js";
import { FatalAgentError, messageOf, UsageLimitError } from "../../core/errors.js";
import type { Call } from "../../core/ports.js";
import { type Connection, LONGEST_REPLY_BYTES, serverText } from "../chat/chat.js";
import { MAX_TOKENS, Purse } from "../chat/purse.js";
import { DeclinedError, LostCallError, neverConnected, refusalError, unreachableError } from "../failures.js";
import { familyOf, usageIn } from "../prices.js";
import { Batches, type Batching, type BatchResult, Unanswered } from "./batches.js";

const FINISHED = ["end_turn", "tool_use", "stop_sequence"];

/** The errors of one request in a batch that no other would escape, with the status that they have alone. */
const FATAL_STATUS: Record<string, number> = {
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
};
const LOGIN_CURE = "Check ANTHROPIC_API_KEY.";

export type Request = Omit<Anthropic.MessageCreateParamsNonStreaming, "model" | "max_tokens">;

/** One model, with each request paid for out of the run's budget. */
export class Client {
  readonly #connection: Connection;
  readonly #sdk: Anthropic;
  readonly #purse: Purse;
  readonly #batches: Batches | null;

  constructor(connection: Connection, batching: Batching | null) {
    this.#connection = connection;
    this.#purse = new Purse(connection.price);
    // With a key given, the SDK looks for no other credentials. Its log must stay out of `--json`.
    // Retries are the run's, which counts them and slows all its calls down together.
    this.#sdk = new Anthropic({
      apiKey: connection.apiKey ?? "none",
      baseURL: connection.baseUrl ?? null,
      logger: new Console(process.stderr),
      maxRetries: 0,
      fetch: boundedFetch,
    });
    this.#batches = batching && new Batches(this.#sdk, batching, (error) => this.#explained(error));
  }

  /** Why the server does not give the model's details, or null. It costs nothing. */
  async checkModel(signal: AbortSignal): Promise<string | null> {
    try {
      await this.#sdk.models.retrieve(this.#connection.model, {}, { signal, timeout: 10_000 });
      return null;
    } catch (error) {
      signal.throwIfAborted();
      return this.#explained(error).message;
    }
  }

  /** Gives a whole reply from the model that was asked, or throws. `trial` tells equal requests in a batch apart. */
  async send(request: Request, call: Call, trial = ""): Promise<Anthropic.Message> {
    const { model } = this.#connection;
    const reply = await this.post(request, MAX_TOKENS, call, trial);
    if (familyOf(reply.model) !== familyOf(model)) {
      throw new Error(`${reply.model} answered in place of ${model}. To use that model, ask for it by name.`);
    }
    if (reply.stop_reason === "refusal") throw new DeclinedError();
    if (!FINISHED.includes(reply.stop_reason ?? "")) {
      throw new Error(`the model's reply was not finished (stop reason: ${reply.stop_reason})`);
    }
    if (reply.stop_reason === "tool_use" && !reply.content.some(({ type }) => type === "tool_use"))
      throw new LostCallError();
    return reply;
  }

  /** Gives any message that the server answers with. */
  async post(request: Request, mostTokens: number, call: Call, trial = ""): Promise<Anthropic.Message> {
    const { maxTokens, settle } = await this.#purse.reserve(request, mostTokens, call);
    const params = { ...request, model: this.#connection.model, max_tokens: maxTokens };
    const sent = this.#batches
      ? call
          .untimed(this.#batches.send(digest(trial + JSON.stringify(request)), params, call.signal))
          .then(this.#messageIn)
      : this.#sdk.messages.create(params, { signal: call.signal });
    const reply = await sent.catch((error: unknown) => {
      const turnedDown = error instanceof APIError ? error.status !== undefined : error instanceof Unanswered;
      settle(turnedDown || neverConnected(error) ? "unbilled" : null);
      throw error instanceof Unanswered ? error.cause : this.#explained(error);
    });
    settle(usageIn(reply));
    call.signal.throwIfAborted();
    if (!Array.isArray(reply?.content))
      throw new Error("the server's reply is not a message. Check the base URL.");
    return reply;
  }

  readonly #messageIn = ({ type, message, error }: BatchResult): Anthropic.Message => {
    if (type === "succeeded") return message as Anthropic.Message;
    if (type === "canceled")
      throw new Unanswered(type, { cause: new UsageLimitError("someone has cancelled the batch.") });
    const said = error ? `: ${serverText(this.#connection, error.error.message)}` : "";
    const text = `the batch gave the result "${type}" for a request${said}`;
    const status = FATAL_STATUS[error?.error.type ?? ""] ?? 400;
    const body = JSON.stringify(error ?? "");
    throw new Unanswered(text, {
      cause: refusalError({ status, message: text, loginCure: LOGIN_CURE, body }),
    });
  };

  #explained(error: unknown): Error {
    return explained(error, serverText(this.#connection, messageOf(error)));
  }
}

/** A batch's results, which may be far longer, come by GET and are read line by line. */
async function boundedFetch(url: string | URL | globalThis.Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (init?.method !== "POST" || !response.body) return response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      bytes += chunk.length;
      if (bytes > LONGEST_REPLY_BYTES)
        throw new Error(`the reply has more than ${LONGEST_REPLY_BYTES} bytes`);
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

function explained(error: unknown, text: string): Error {
  if (error instanceof FatalAgentError) return error;
  if (error instanceof APIConnectionError) return unreachableError("the Anthropic API", text);
  if (!(error instanceof APIError)) return new Error(`the request to the Anthropic API failed: ${text}`);
  const { status = 0, headers } = error as APIError;
  return refusalError({
    status,
    message: `the Anthropic API answered ${text}`,
    loginCure: LOGIN_CURE,
    body: JSON.stringify(error.error ?? ""),
    header: (name) => headers?.get(name),
  });
}
