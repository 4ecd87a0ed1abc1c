import { z } from "zod";
import type { Call } from "../../core/ports.js";
import type { Connection } from "../chat/chat.js";
import { MAX_TOKENS, Purse } from "../chat/purse.js";
import { DeclinedError, neverConnected } from "../failures.js";
import { exchange } from "./http.js";

const FINISHED = ["stop", "tool_calls"];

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
const completion = z.object({ model: z.string().nullish(), choices: z.tuple([choice], choice) });
const billed = z.object({
  usage: z.object({ prompt_tokens: z.number().nonnegative(), completion_tokens: z.number().nonnegative() }),
});

export type Message = z.infer<typeof message>;

/** One model behind the Chat Completions API, with each request paid for out of the run's budget. */
export class Client {
  readonly #connection: Connection;
  readonly #purse: Purse;
  /** Servers answer under names of their own, so only a change of that name shows a swap. */
  #answersAs: string | null | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#purse = new Purse(connection.price);
  }

  /** Gives a whole reply from the same model as before, or throws. */
  async send(request: object, call: Call): Promise<Message> {
    const { model, choices } = await this.post(request, MAX_TOKENS, call);
    const [{ message, finish_reason: reason }] = choices;
    this.#answersAs ??= model;
    if (model && model !== this.#answersAs)
      throw new Error(`${model} answered in place of ${this.#answersAs}`);
    if (message.refusal) throw new DeclinedError();
    if (!FINISHED.includes(reason ?? ""))
      throw new Error(`the model's reply was not finished (finish reason: ${reason})`);
    return message;
  }

  /** Gives any completion that the server answers with. */
  async post(request: object, mostTokens: number, call: Call): Promise<z.infer<typeof completion>> {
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
    return reply;
  }
}
