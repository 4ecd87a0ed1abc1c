import { Console } from "node:console";
import Anthropic from "@anthropic-ai/sdk";
import type { Call, Hold } from "../../core/ports.js";
import { REDACTED, type Redact } from "../../core/secrets.js";
import { explained, isUnbilled } from "./failures.js";
import { costOf, familyOf, type Price, usageIn } from "./prices.js";

export const DEFAULT_MODEL = "claude-sonnet-5-6";
export const CHARACTERS_A_TOKEN = 3.5;

// Thinking counts against this, and a reply that is cut off cannot be scored.
const MAX_TOKENS = 16_000;
/** Near a cost limit a reply is allowed fewer tokens, but not fewer than these. */
const FEWEST_TOKENS = 1000;
/** The server's own text about tools and formats. */
const ADDED_TOKENS = 1000;
const FINISHED = ["end_turn", "tool_use", "stop_sequence"];

export interface Connection {
  apiKey: string;
  baseUrl: string | undefined;
  model: string;
  price: Price | null;
  redact: Redact;
}

export type Request = Omit<Anthropic.MessageCreateParamsNonStreaming, "model" | "max_tokens">;

/** One model, with each request paid for out of the run's budget. */
export class Client {
  readonly #connection: Connection;
  readonly #sdk: Anthropic;
  #dearestUsd = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
    // With a key given, the SDK looks for no other credentials. Its log must stay out of `--json`.
    // Retries are the run's, which counts them and slows all its calls down together.
    this.#sdk = new Anthropic({
      apiKey: connection.apiKey,
      baseURL: connection.baseUrl ?? null,
      logger: new Console(process.stderr),
      maxRetries: 0,
    });
  }

  priceOf(inputTokens: number, outputTokens: number): number | null {
    const { price } = this.#connection;
    return price && costOf(price, { input_tokens: inputTokens, output_tokens: outputTokens });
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
    const { model, price, apiKey, redact } = this.#connection;
    const { hold, maxTokens } = await this.#reserve(request, mostTokens, call);
    const reply = await this.#sdk.messages
      .create({ ...request, model, max_tokens: maxTokens }, { signal: call.signal })
      .catch((error: unknown) => {
        hold.settle(isUnbilled(error) ? 0 : null);
        // A proxy may echo the key, and this text is saved with the run.
        throw explained(error, (text) => redact(text.replaceAll(apiKey, REDACTED)));
      });
    const usage = usageIn(reply);
    const usd = price && usage && costOf(price, usage);
    this.#dearestUsd = Math.max(this.#dearestUsd, usd ?? 0);
    hold.settle(usd);
    if (!Array.isArray(reply?.content))
      throw new Error("the server's reply is not a message. Check the base URL.");
    return reply;
  }

  /** Holds the most that the request can cost: a token is at least a byte, and the reply is cut to fit. */
  async #reserve(
    request: Request,
    mostTokens: number,
    call: Call,
  ): Promise<{ hold: Hold; maxTokens: number }> {
    const { price } = this.#connection;
    const input = {
      input_tokens: 0,
      cache_creation_input_tokens: Buffer.byteLength(JSON.stringify(request)) + ADDED_TOKENS,
    };
    const bound = (output: number): number =>
      price ? costOf(price, { ...input, output_tokens: output }) : 0;
    // A gateway may bill for text of its own, which only its earlier bills can show.
    const atLeastTheDearest = (output: number): number => Math.max(bound(output), this.#dearestUsd);
    const hold = await call.reserve(
      atLeastTheDearest(Math.min(FEWEST_TOKENS, mostTokens)),
      atLeastTheDearest(mostTokens),
    );
    if (hold.usd >= bound(mostTokens)) return { hold, maxTokens: mostTokens };
    return { hold, maxTokens: Math.floor((hold.usd - bound(0)) / (bound(1) - bound(0))) };
  }
}
