import { z } from "zod";
import { messageOf } from "../../core/errors.js";
import type { Call } from "../../core/ports.js";
import type { Connection } from "../chat/chat.js";
import { MAX_TOKENS, Purse } from "../chat/purse.js";
import { DeclinedError, LostCallError, neverConnected } from "../failures.js";
import { exchange } from "./http.js";
import type { ServedModel } from "./models.js";

const FINISHED = ["stop", "tool_calls"];

/** OpenAI's newer models reason by default, and take tools on this API only if told not to. */
const NO_TOOLS_WITH_REASONING = /set reasoning_effort to \W*none/;

const toolCall = z.looseObject({
  id: z.string().nullish(),
  // Some servers give the arguments as an object.
  function: z.looseObject({ name: z.string(), arguments: z.unknown() }),
});
// Loose, since a reasoning model needs its own fields back in the next turn.
const message = z.looseObject({
  content: z.string().nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(toolCall).nullish(),
});
const choice = z.object({ message, finish_reason: z.string().nullish() });
const completion = z.object({
  model: z.string().nullish(),
  system_fingerprint: z.unknown().optional(),
  choices: z.tuple([choice], choice),
});
const billed = z.object({
  usage: z.object({ prompt_tokens: z.number().nonnegative(), completion_tokens: z.number().nonnegative() }),
});

export type Message = z.infer<typeof message>;

export interface Request {
  messages: (Message & { role: string })[];
  [field: string]: unknown;
}

interface Reply extends z.infer<typeof completion> {
  promptTokens: number | undefined;
  /** Whether it took every token that it was allowed, or that the context had left. */
  isAtLimit: boolean;
}

/** One model behind the Chat Completions API, with each request paid for out of the run's budget. */
export class Client {
  readonly #connection: Connection;
  readonly #served: ServedModel | null;
  readonly #purse: Purse;
  /** Servers answer under names of their own, so only a change of that name shows a swap. */
  #answersAs: string | null | undefined;
  #besideTools: { reasoning_effort?: "none" } = {};

  constructor(connection: Connection, served: ServedModel | null) {
    this.#connection = connection;
    this.#served = served;
    this.#purse = new Purse(connection.price);
  }

  /** Gives a whole reply from the same model as before, or throws. */
  async send(request: Request, call: Call): Promise<Message> {
    const post = (): Promise<Reply> =>
      this.post("tools" in request ? { ...request, ...this.#besideTools } : request, MAX_TOKENS, call);
    const reply = await post().catch((error: unknown) => {
      if (!NO_TOOLS_WITH_REASONING.test(messageOf(error))) throw error;
      this.#besideTools = { reasoning_effort: "none" };
      return post();
    });
    const { model, choices, isAtLimit } = reply;
    const [{ message, finish_reason: given }] = choices;
    // vLLM says "tool_calls" if it finds any call, even in a reply that was cut off.
    const reason = given === "tool_calls" && isAtLimit ? "length" : given;
    this.#answersAs ??= model;
    if (model && model !== this.#answersAs)
      throw new Error(`${model} answered in place of ${this.#answersAs}`);
    if (wasPromptCut(request, reply)) {
      throw new Error(
        `Ollama cut the prompt to ${reply.promptTokens} tokens, since it is over the context length. Raise OLLAMA_CONTEXT_LENGTH.`,
      );
    }
    if (message.refusal) throw new DeclinedError();
    if (!FINISHED.includes(reason ?? ""))
      throw new Error(`the model's reply was not finished (finish reason: ${reason})`);
    if (reason === "tool_calls" && !message.tool_calls?.length) throw new LostCallError();
    return message;
  }

  /** Gives any completion that the server answers with. */
  async post(request: Request, mostTokens: number, call: Call): Promise<Reply> {
    const { model, price } = this.#connection;
    const { maxTokens, settle } = await this.#purse.reserve(request, mostTokens, call);
    // vLLM refuses a limit beyond the model's context, so a high one is sent only where it bounds a cost.
    const limit = (Boolean(price?.output) || mostTokens < MAX_TOKENS) && { max_completion_tokens: maxTokens };
    const answer = await exchange(
      this.#connection,
      "chat/completions",
      { model, ...request, ...limit },
      call.signal,
    );
    if ("error" in answer) {
      settle(answer.turnedDown || neverConnected(answer.cause) ? "unbilled" : null);
      throw answer.error;
    }
    const usage = billed.safeParse(answer.json).data?.usage;
    settle(usage ? { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens } : null);
    call.signal.throwIfAborted();
    const reply = completion.safeParse(answer.json).data;
    if (!reply) throw new Error("the server's reply is not a chat completion. Check the base URL.");
    const isAtLimit =
      usage !== undefined &&
      ((limit && usage.completion_tokens === maxTokens) ||
        usage.prompt_tokens + usage.completion_tokens === this.#served?.max_model_len);
    return { ...reply, promptTokens: usage?.prompt_tokens, isAtLimit };
  }
}

/** Ollama drops what does not fit, and says nothing. A word is at least a token, so its count gives that away. */
function wasPromptCut({ messages }: Request, { system_fingerprint: server, promptTokens }: Reply): boolean {
  if (server !== "fp_ollama" || !promptTokens) return false;
  // A chat template may leave out the model's own earlier thinking.
  const texts = messages.flatMap(({ role, content }) => (role === "assistant" ? [] : content));
  return promptTokens < texts.join(" ").split(/\s+/).length;
}
