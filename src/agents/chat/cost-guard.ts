import type { Call } from "../../core/ports.js";
import { CHARACTERS_PER_TOKEN, costOf, type Price, UNSEEN_OUTPUT_TOKENS, type Usage } from "../prices.js";

// Thinking counts against this, and a reply that is cut off cannot be scored.
export const MAX_TOKENS = 16_000;
/** Near a cost limit a reply is allowed fewer tokens, but not fewer than these. */
const MIN_TOKENS = 1000;
/** For the text that the server adds to a prompt about tools and formats. */
const OVERHEAD_TOKENS = 1000;

export interface RequestBudget {
  maxTokens: number;
  /** With null, the request may have been billed at a cost that is unknown. */
  settle(usage: Usage | "unbilled" | null): void;
  /** The usage of a reply that we ended after so many characters. `known` is what the server has reported so far. */
  estimate(characters: number, known: Usage | null): Usage;
}

/** Keeps one model's API requests within the run's limit on cost. */
export class ApiCostGuard {
  readonly #price: Price | null;
  #highestUsd = 0;

  constructor(price: Price | null) {
    this.#price = price;
  }

  /** Reserves the most that the request can cost. A token is at least a byte, and `maxTokens` is lowered to fit. */
  async reserve(request: object, tokenLimit: number, call: Call): Promise<RequestBudget> {
    const price = this.#price;
    const bytes = Buffer.byteLength(JSON.stringify(request));
    const input = { input_tokens: 0, cache_creation_input_tokens: bytes + OVERHEAD_TOKENS };
    const bound = (output: number): number =>
      price ? costOf(price, { ...input, output_tokens: output }) : 0;
    // A gateway may bill for text of its own, which only its earlier bills can show.
    const worstCaseUsd = (output: number): number => Math.max(bound(output), this.#highestUsd);
    const reservation = await call.reserve(
      worstCaseUsd(Math.min(MIN_TOKENS, tokenLimit)),
      worstCaseUsd(tokenLimit),
    );
    const maxTokens =
      reservation.usd >= bound(tokenLimit)
        ? tokenLimit
        : Math.floor((reservation.usd - bound(0)) / (bound(1) - bound(0)));
    return {
      maxTokens,
      estimate: (characters, known) => ({
        ...(known ?? { input_tokens: Math.ceil(bytes / CHARACTERS_PER_TOKEN) }),
        output_tokens: Math.min(maxTokens, Math.max(UNSEEN_OUTPUT_TOKENS, characters / CHARACTERS_PER_TOKEN)),
      }),
      settle: (usage) => {
        const usd = usage === "unbilled" ? 0 : price && usage && costOf(price, usage);
        this.#highestUsd = Math.max(this.#highestUsd, usd ?? 0);
        reservation.settle(usd);
      },
    };
  }
}
