import { Console } from "node:console";
import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { Stream } from "@anthropic-ai/sdk/core/streaming";
import { FatalAgentError, messageOf, TransientError, UsageLimitError } from "../../core/errors.js";
import type { Call } from "../../core/ports.js";
import { createHttpClient } from "../../io/http.js";
import { failureReason, isOverSizeLimit, isProxyFailure } from "../../io/network-errors.js";
import { digest } from "../../util/digest.js";
import { tryParseJson } from "../../util/objects.js";
import { messagesRoot } from "../api-roots.js";
import {
  type Connection,
  isEventStream,
  MAX_REPLY_BYTES,
  type ReplyListener,
  redactServerText,
} from "../chat/chat.js";
import { ApiCostGuard, MAX_TOKENS } from "../chat/cost-guard.js";
import {
  classifyHttpError,
  MissingToolCallError,
  ModelRefusalError,
  neverConnected,
  streamInterruptedError,
  UnscorableError,
  unfinishedError,
  unreachableError,
} from "../model-errors.js";
import { createModelCheck } from "../model-names.js";
import { type Batching, BatchQueue, type BatchResult, UnbilledError } from "./batches.js";
import type { Block } from "./message-stream.js";
import { MessageReply } from "./reply.js";

const FINISHED = ["end_turn", "tool_use", "stop_sequence"];

/** Errors in a batch that every request would get, with the HTTP status that each has outside a batch. */
const FATAL_STATUS: Record<string, number> = {
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
};
/** The same for an error within a stream. */
const STREAM_STATUS: Record<string, number> = {
  ...FATAL_STATUS,
  rate_limit_error: 429,
  overloaded_error: 529,
};
/** The highest --timeout, so that the run's own time-out always comes first. The SDK would wait ten minutes. */
const SDK_TIMEOUT_MS = 86_400_000;
const LOGIN_CURE = "Check ANTHROPIC_API_KEY.";

type Params = Anthropic.MessageCreateParamsNonStreaming;
export type Request = Omit<Params, "model" | "max_tokens">;

/** One model, with each request paid for out of the run's budget. */
export class AnthropicClient {
  readonly #connection: Connection;
  readonly #sdk: Anthropic;
  readonly #costGuard: ApiCostGuard;
  readonly #batches: BatchQueue | null;
  readonly #checkModel: (answered: string) => void;

  constructor(connection: Connection, batching: Batching | null) {
    this.#connection = connection;
    this.#costGuard = new ApiCostGuard(connection.price);
    this.#checkModel = createModelCheck(connection.model);
    // With a key given, the SDK looks for no other credentials. Its log must stay out of `--json`.
    // The SDK does not retry: the run does, so that it can count attempts and slow all its calls down together.
    this.#sdk = new Anthropic({
      apiKey: connection.apiKey ?? "none",
      // The SDK sends the key as a bearer token alone, and many gateways read only this header.
      defaultHeaders: { "x-api-key": connection.apiKey },
      baseURL: connection.baseUrl ? messagesRoot(connection.baseUrl) : null,
      logger: new Console(process.stderr),
      maxRetries: 0,
      fetch: fetchFor(connection),
    });
    this.#batches = batching && new BatchQueue(this.#sdk, batching, (error) => this.#classify(error));
  }

  /** Why the server does not give the model's details, or null. It costs nothing. */
  async checkModel(signal: AbortSignal): Promise<string | null> {
    try {
      await this.#sdk.models.retrieve(this.#connection.model, {}, { signal, timeout: 10_000 });
      return null;
    } catch (error) {
      signal.throwIfAborted();
      return this.#classify(error).message;
    }
  }

  /** Gives a whole reply from the model that was asked, or throws. `trial` tells equal requests in a batch apart. */
  async send(request: Request, call: Call, listener?: ReplyListener, trial = ""): Promise<Block[]> {
    const reply = new MessageReply(this.#checkModel, listener?.onEvent);
    await this.#post(request, MAX_TOKENS, call, reply, { listener, trial });
    const { stopReason, content } = reply;
    if (stopReason === "refusal") throw new ModelRefusalError();
    if (!FINISHED.includes(stopReason ?? "")) throw unfinishedError("stop reason", stopReason);
    if (stopReason === "tool_use" && !content.some(({ type }) => type === "tool_use"))
      throw new MissingToolCallError();
    return content;
  }

  /** Any message that the server answers with will do. */
  ping(request: Request, tokenLimit: number, call: Call): Promise<void> {
    return this.#post(request, tokenLimit, call, new MessageReply(() => {}), {
      listener: undefined,
      trial: "",
    });
  }

  async #post(
    request: Request,
    tokenLimit: number,
    call: Call,
    reply: MessageReply,
    { listener, trial }: { listener: ReplyListener | undefined; trial: string },
  ): Promise<void> {
    const { maxTokens, settle, estimate } = await this.#costGuard.reserve(request, tokenLimit, call);
    const params = { ...request, model: this.#connection.model, max_tokens: maxTokens };
    try {
      if (this.#batches) {
        const id = digest(trial + JSON.stringify(request));
        reply.addWhole(this.#messageIn(await call.untimed(this.#batches.send(id, params, call.signal))));
      } else await this.#receive(params, reply, call.signal, listener);
    } catch (error) {
      const wasRejected =
        error instanceof APIError ? error.status !== undefined : error instanceof UnbilledError;
      const estimated = listener?.stop.aborted ? estimate(reply.characters, reply.usage) : null;
      settle(wasRejected || neverConnected(error) ? "unbilled" : reply.isComplete ? reply.usage : estimated);
      call.signal.throwIfAborted();
      throw error instanceof UnbilledError ? error.cause : this.#classify(error);
    }
    settle(reply.usage);
  }

  async #receive(
    params: Params,
    reply: MessageReply,
    timeout: AbortSignal,
    listener: ReplyListener | undefined,
  ): Promise<void> {
    const signal = listener ? AbortSignal.any([timeout, listener.stop]) : timeout;
    const response = await this.#sdk.messages
      .create(listener ? { ...params, stream: true } : params, { signal, timeout: SDK_TIMEOUT_MS })
      .asResponse();
    // A gateway may answer all at once, whatever it is asked.
    if (!isEventStream(response.headers.get("content-type")))
      return reply.addWhole(tryParseJson(await response.text()));
    for await (const event of Stream.fromSSEResponse(response, new AbortController(), this.#sdk))
      reply.add(event);
    if (!reply.isComplete) throw streamInterruptedError();
  }

  readonly #messageIn = ({ type, message, error }: BatchResult): unknown => {
    if (type === "succeeded") return message;
    if (type === "canceled")
      throw new UnbilledError(type, { cause: new UsageLimitError("someone has cancelled the batch.") });
    const detail = error ? `: ${redactServerText(this.#connection, error.error.message)}` : "";
    const text = `the batch gave the result "${type}" for a request${detail}`;
    const status = FATAL_STATUS[error?.error.type ?? ""] ?? 0;
    const body = JSON.stringify(error ?? "");
    throw new UnbilledError(text, {
      cause: classifyHttpError({ status, message: text, loginCure: LOGIN_CURE, body }),
    });
  };

  #classify(error: unknown): Error {
    return classifyError(error, redactServerText(this.#connection, errorText(error)));
  }
}

function fetchFor({ env }: Connection): typeof fetch {
  const [limited, unlimited] = [createHttpClient(env, MAX_REPLY_BYTES), createHttpClient(env)];
  return (url, init) => {
    // A batch's results, which may be far longer than any reply, come by GET and are read line by line.
    if (init?.method !== "POST") return unlimited.fetch(url, init);
    // The limit counts the bytes that arrive, so a reply must not be compressed.
    const headers = new Headers(init.headers);
    headers.set("accept-encoding", "identity");
    return limited.fetch(url, { ...init, headers });
  };
}

function errorText(error: unknown): string {
  if (isOverSizeLimit(error)) return `the reply has more than ${MAX_REPLY_BYTES} bytes`;
  // The SDK's message gives only the name of the error that it met.
  return isProxyFailure(error) ? `${failureReason(error)}.` : messageOf(error);
}

function classifyError(error: unknown, text: string): Error {
  if (error instanceof FatalAgentError || error instanceof TransientError || error instanceof UnscorableError)
    return error;
  if (error instanceof APIConnectionError) return unreachableError("the Anthropic API", text);
  if (!(error instanceof APIError)) return new Error(`the request to the Anthropic API failed: ${text}`);
  const { headers, type, status = STREAM_STATUS[type ?? ""] ?? 500 } = error as APIError;
  return classifyHttpError({
    status,
    message: `the Anthropic API answered ${text}`,
    loginCure: LOGIN_CURE,
    body: JSON.stringify(error.error ?? ""),
    header: (name) => headers?.get(name),
  });
}
