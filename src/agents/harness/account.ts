import type { Call } from "../../core/ports.js";
import { costOf, listPriceOf, type Price, UNSEEN_OUTPUT_TOKENS } from "../prices.js";
import type { Signal } from "./adapter.js";

export interface Tariff {
  /** Null if the cost is unknown. */
  price: Price | null;
  /** Whether it came from --price. It then applies to a subagent's model too. */
  isGiven: boolean;
  /** Whether the run has a limit on cost. */
  capped: boolean;
}

/** What one session has cost. The program makes its own requests, so they can be counted but not limited in size. */
export interface Tab {
  note(signal: Signal): void;
  /** Whether a reply is under way whose usage is not yet known. */
  isOpen(): boolean;
  /** False if the next request could exceed the reservation. `neededUsd` is then what a new attempt must reserve. */
  allowsAnother(): boolean;
  neededUsd(): number;
  settle(answered: boolean): void;
}

/** Keeps one program's sessions within the run's limit on cost. */
export class Account {
  readonly #tariff: Tariff;
  #dearestUsd = 0;

  constructor(tariff: Tariff) {
    this.#tariff = tariff;
  }

  /** Reserves for `turns` requests, each priced by `inputTokens` or as the most expensive request so far. */
  async open(
    call: Call,
    { inputTokens, turns, leastUsd = 0 }: { inputTokens: number; turns: number; leastUsd?: number },
  ): Promise<Tab> {
    const { price, isGiven, capped } = this.#tariff;
    const uncached = {
      input_tokens: 0,
      cache_creation_input_tokens: inputTokens,
      cache_creation: { ephemeral_1h_input_tokens: inputTokens },
      output_tokens: UNSEEN_OUTPUT_TOKENS,
    };
    const requestUsd = (): number => Math.max(price ? costOf(price, uncached) : 0, this.#dearestUsd);
    const hold = await call.reserve(
      Math.max(leastUsd, requestUsd()),
      Math.max(leastUsd, turns * requestUsd()),
    );

    const requests = new Map<string, { usd: number; final: boolean }>();
    const spentUsd = (): number => [...requests.values()].reduce((sum, { usd }) => sum + usd, 0);
    const neededUsd = (): number => spentUsd() + requestUsd();
    return {
      note: (signal) => {
        if (signal.type !== "usage" || !price || requests.get(signal.request)?.final) return;
        const { usage, final, model } = signal;
        const output = final ? usage.output_tokens : Math.max(usage.output_tokens, UNSEEN_OUTPUT_TOKENS);
        const usd = costOf((!isGiven && listPriceOf(model)) || price, { ...usage, output_tokens: output });
        requests.set(signal.request, { usd, final });
        this.#dearestUsd = Math.max(this.#dearestUsd, usd);
      },
      isOpen: () => [...requests.values()].at(-1)?.final === false,
      allowsAnother: () => !capped || neededUsd() <= hold.usd + Number.EPSILON,
      neededUsd,
      settle: (answered) => hold.settle(answered && requests.size === 0 ? null : spentUsd()),
    };
  }
}
