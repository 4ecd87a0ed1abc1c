import type { Call } from "../../core/ports.js";
import { costOf, listPriceOf, type Price, UNSEEN_OUTPUT_TOKENS } from "../prices.js";
import type { AgentEvent } from "./adapter.js";

export interface Pricing {
  /** Null if the cost is unknown. */
  price: Price | null;
  /** Whether it came from --price. It then applies to a subagent's model too. */
  isUserPrice: boolean;
  /** Whether the run has a limit on cost. */
  capped: boolean;
}

/** What one session has cost. The program makes its own requests, so they can be counted but not limited in size. */
export interface SessionCost {
  record(event: AgentEvent): void;
  /** Whether a reply is under way whose usage is not yet known. */
  isAwaitingUsage(): boolean;
  /** False if the next request could exceed the reservation. `neededUsd` is then what a new attempt must reserve. */
  allowsAnother(): boolean;
  neededUsd(): number;
  settle(answered: boolean): void;
}

/** Keeps one program's sessions within the run's limit on cost. */
export class SessionCostGuard {
  readonly #pricing: Pricing;
  #highestUsd = 0;

  constructor(pricing: Pricing) {
    this.#pricing = pricing;
  }

  /** Reserves for `turns` requests, each priced by `inputTokens` or as the most expensive request so far. */
  async reserve(
    call: Call,
    { inputTokens, turns, minimumUsd = 0 }: { inputTokens: number; turns: number; minimumUsd?: number },
  ): Promise<SessionCost> {
    const { price, isUserPrice, capped } = this.#pricing;
    const uncached = {
      input_tokens: 0,
      cache_creation_input_tokens: inputTokens,
      cache_creation: { ephemeral_1h_input_tokens: inputTokens },
      output_tokens: UNSEEN_OUTPUT_TOKENS,
    };
    const requestUsd = (): number => Math.max(price ? costOf(price, uncached) : 0, this.#highestUsd);
    const reservation = await call.reserve(
      Math.max(minimumUsd, requestUsd()),
      Math.max(minimumUsd, turns * requestUsd()),
    );

    const requests = new Map<string, { usd: number; final: boolean }>();
    const spentUsd = (): number => [...requests.values()].reduce((sum, { usd }) => sum + usd, 0);
    const neededUsd = (): number => spentUsd() + requestUsd();
    return {
      record: (event) => {
        if (event.type !== "usage" || !price || requests.get(event.request)?.final) return;
        const { usage, final, model } = event;
        const output = final ? usage.output_tokens : Math.max(usage.output_tokens, UNSEEN_OUTPUT_TOKENS);
        const usd = costOf((!isUserPrice && listPriceOf(model)) || price, {
          ...usage,
          output_tokens: output,
        });
        requests.set(event.request, { usd, final });
        this.#highestUsd = Math.max(this.#highestUsd, usd);
      },
      isAwaitingUsage: () => [...requests.values()].at(-1)?.final === false,
      allowsAnother: () => !capped || neededUsd() <= reservation.usd + Number.EPSILON,
      neededUsd,
      settle: (answered) => reservation.settle(answered && requests.size === 0 ? null : spentUsd()),
    };
  }
}
