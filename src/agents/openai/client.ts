import { messageOf } from "../../core/errors.js";
import type { Call } from "../../core/ports.js";
import type { Connection, ReplyListener } from "../chat/chat.js";
import { ApiCostGuard, MAX_TOKENS } from "../chat/cost-guard.js";
import {
  MissingToolCallError,
  ModelRefusalError,
  streamInterruptedError,
  UnscorableError,
  unfinishedError,
} from "../model-errors.js";
import { createModelCheck } from "../model-names.js";
import { type Chunk, Completion, chunk, type Message, type Request } from "./completion.js";
import { RequestError, requestJson } from "./http.js";
import type { ServedModel } from "./models.js";
import { responsesReader, responsesRequest } from "./responses-api.js";

const TOOL_CALL_REASON = /^(?:tool_calls?|tool_use|function_call)$/i;
/** Each server has its own word for a reply that the model has ended. */
const STOP_REASON = /^(?:stop|eos|eos_token|stop_sequence|end_turn|complete)$/i;

/** How requests are sent. It changes when the server says that it must. */
interface RequestStyle {
  api: "chat/completions" | "responses";
  /** OpenAI's newer models reason by default, and take tools on Chat Completions only if told not to. */
  withoutReasoning: boolean;
  streams: boolean;
}

/** One model behind an OpenAI-compatible API, with each request paid for out of the run's budget. */
export class OpenAiClient {
  readonly #connection: Connection;
  readonly #served: ServedModel | null;
  readonly #costGuard: ApiCostGuard;
  /** Servers answer under names of their own, so only a change of that name shows a swap. */
  readonly #checkModel = createModelCheck("");
  #style: RequestStyle = { api: "chat/completions", withoutReasoning: false, streams: true };

  constructor(connection: Connection, served: ServedModel | null) {
    this.#connection = connection;
    this.#served = served;
    this.#costGuard = new ApiCostGuard(connection.price);
  }

  /** Gives a whole reply from the same model as before, or throws. */
  async send(request: Request, call: Call, listener?: ReplyListener): Promise<Message> {
    const reply = new Completion();
    const isAtLimit = await this.#post(request, MAX_TOKENS, call, reply, listener).finally(() =>
      this.#checkPrompt(request, reply, call, listener),
    );
    const { message } = reply;
    const hasCalled = TOOL_CALL_REASON.test(reply.reason ?? "");
    // vLLM says "tool_calls" if it finds any call, even in a reply that was cut off.
    const reason = hasCalled && isAtLimit ? "length" : reply.reason;
    if (message.refusal) throw new ModelRefusalError();
    if (!TOOL_CALL_REASON.test(reason ?? "") && !STOP_REASON.test(reason ?? ""))
      throw unfinishedError("finish reason", reason);
    if (hasCalled && !message.tool_calls?.length) throw new MissingToolCallError();
    return message;
  }

  /** Any completion that the server answers with will do. */
  async ping(request: Request, tokenLimit: number, call: Call): Promise<void> {
    await this.#post(request, tokenLimit, call, new Completion(), undefined);
  }

  /** Gives whether the reply took every token that it was allowed, or that the context had left. */
  async #post(
    request: Request,
    tokenLimit: number,
    call: Call,
    reply: Completion,
    listener: ReplyListener | undefined,
  ): Promise<boolean> {
    const style = this.#style;
    const { maxTokens, settle, estimate } = await this.#costGuard.reserve(request, tokenLimit, call);
    // vLLM refuses a limit beyond the model's context, so a high one is sent only where it bounds a cost.
    const isLimited = Boolean(this.#connection.price?.output) || tokenLimit < MAX_TOKENS;
    const limited = { ...request, ...(isLimited && { max_completion_tokens: maxTokens }) };
    try {
      await this.#receive(style, limited, reply, call.signal, listener);
    } catch (error) {
      const wasRejected = error instanceof RequestError && error.wasRejected;
      const estimated = listener?.stop.aborted ? estimate(reply.characters, null) : null;
      settle(wasRejected ? "unbilled" : ((reply.reason ? reply.usage : null) ?? estimated));
      call.signal.throwIfAborted();
      const next = wasRejected && styleAfter(style, messageOf(error));
      if (!next) throw error instanceof RequestError ? error.classified : error;
      // A parallel request may have changed the style already.
      if (this.#style === style) this.#style = next;
      return this.#post(request, tokenLimit, call, reply, listener);
    }
    settle(reply.usage);
    const { input_tokens: input = Number.NaN, output_tokens: output = Number.NaN } = reply.usage ?? {};
    return (isLimited && output === maxTokens) || input + output === this.#served?.max_model_len;
  }

  async #receive(
    { api, withoutReasoning, streams }: RequestStyle,
    request: Request,
    reply: Completion,
    timeout: AbortSignal,
    listener: ReplyListener | undefined,
  ): Promise<void> {
    const body = {
      model: this.#connection.model,
      ...request,
      ...(withoutReasoning && "tools" in request && { reasoning_effort: "none" }),
      ...(listener && streams && { stream: true, stream_options: { include_usage: true } }),
    };
    const [sent, chunksIn] =
      api === "responses" ? [responsesRequest(body), responsesReader()] : [body, completionChunks];
    const signal = listener ? AbortSignal.any([timeout, listener.stop]) : timeout;
    for await (const { json, isEvent } of requestJson(this.#connection, api, sent, signal)) {
      const chunks = chunksIn(json, isEvent);
      if (!isEvent && chunks.length === 0)
        throw new UnscorableError("the server's reply is not a chat completion. Check the base URL.");
      for (const one of chunks) {
        const events = reply.add(one);
        if (one.model) this.#checkModel(one.model);
        for (const event of events) listener?.onEvent(event);
      }
      if (!isEvent) return;
    }
    if (!reply.reason) throw streamInterruptedError();
  }

  /** Ollama drops what does not fit, and says nothing. A word is at least a token, so fewer tokens than words show a cut. */
  async #checkPrompt(
    request: Request,
    reply: Completion,
    call: Call,
    listener: ReplyListener | undefined,
  ): Promise<void> {
    if (reply.server !== "fp_ollama") return;
    // The count comes at the end of a reply, so after one that we have ended it is asked for again.
    const counted = reply.usage || !listener?.stop.aborted ? reply : new Completion();
    if (counted !== reply) await this.#post({ ...request, max_tokens: 1 }, 1, call, counted, undefined);
    const tokens = counted.usage?.input_tokens;
    // A chat template may leave out the model's own earlier thinking.
    const texts = request.messages.flatMap(({ role, content }) => (role === "assistant" ? [] : content));
    if (!tokens || tokens >= texts.join(" ").split(/\s+/).length) return;
    throw new UnscorableError(
      `Ollama cut the prompt to ${tokens} tokens, since it is over the context length. Raise OLLAMA_CONTEXT_LENGTH.`,
    );
  }
}

function completionChunks(json: unknown, isEvent: boolean): Chunk[] {
  const { data } = chunk.safeParse(json);
  return data && (isEvent || data.choices?.[0]?.message) ? [data] : [];
}

/** The style of request that the server's error asks for, or null if it asks for no new one. */
function styleAfter(style: RequestStyle, errorText: string): RequestStyle | null {
  if (style.streams && /answered 4(?:00|22) .*\bstream/is.test(errorText))
    return { ...style, streams: false };
  if (style.api === "responses") return null;
  if (!style.withoutReasoning && /set reasoning_effort to \W*none/.test(errorText))
    return { ...style, withoutReasoning: true };
  const mustReason =
    style.withoutReasoning && /answered 400 .*(?:reasoning|supported values)/is.test(errorText);
  return mustReason || /v1\/responses|Responses API/.test(errorText)
    ? { ...style, api: "responses", withoutReasoning: false }
    : null;
}
