import type { Call, Hold } from "../core/ports.js";
import type { Attempt } from "../core/records.js";
import type { Budget } from "./budget.js";
import type { Clock } from "./deadline.js";

/** What one attempt spends of a budget. */
export class Meter {
  /** Whether a request may have cost something, even at an unknown price. */
  billed = false;
  readonly #budget: Budget;
  readonly #open = new Set<Hold>();
  readonly #spent = { costUsd: 0, unsureUsd: 0 };

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  callWith(clock: Clock): Call {
    return {
      ...clock,
      reserve: async (least, most) => {
        while (!this.#budget.hasRoomFor(most)) await clock.untimed(this.#budget.change());
        clock.signal.throwIfAborted();
        return this.#tracked(this.#budget.hold(least, most));
      },
    };
  }

  /** A request that is still open was abandoned, and may yet be billed. */
  close(): Pick<Attempt, "costUsd" | "unsureUsd"> {
    for (const hold of this.#open) hold.settle(null);
    return this.#spent;
  }

  #tracked({ usd, settle }: Hold): Hold {
    const hold: Hold = {
      usd,
      settle: (costUsd) => {
        if (!this.#open.delete(hold)) return;
        this.billed ||= costUsd !== 0;
        if (costUsd === null) this.#spent.unsureUsd += usd;
        else this.#spent.costUsd += costUsd;
        settle(costUsd);
      },
    };
    this.#open.add(hold);
    return hold;
  }
}
