import type { Call, Reservation } from "../../core/ports.js";
import type { Attempt } from "../../core/schema/records.js";
import type { Budget } from "./budget.js";
import type { Clock } from "./deadline.js";

/** What one attempt spends of a budget. */
export class CostMeter {
  /** Whether a request may have cost something, even at an unknown price. */
  billed = false;
  /** Whether it has asked for money, and been given any. A paid request is sent only after both. */
  #hasAsked = false;
  #hasReserved = false;
  readonly #budget: Budget;
  readonly #open = new Set<Reservation>();
  readonly #spent = { costUsd: 0, unsureUsd: 0 };

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** False for an attempt that was still waiting for room in the budget, or was given none. */
  get wasSent(): boolean {
    return !this.#hasAsked || this.#hasReserved;
  }

  callWith(clock: Clock): Call {
    return {
      ...clock,
      reserve: async (least, most) => {
        this.#hasAsked = true;
        while (!this.#budget.hasRoomFor(most)) await clock.untimed(this.#budget.change());
        clock.signal.throwIfAborted();
        return this.#tracked(this.#budget.reservation(least, most));
      },
    };
  }

  /** A request that is still open was abandoned, and may yet be billed. */
  close(): Pick<Attempt, "costUsd" | "unsureUsd"> {
    for (const reservation of this.#open) reservation.settle(null);
    return this.#spent;
  }

  #tracked({ usd, settle }: Reservation): Reservation {
    const reservation: Reservation = {
      usd,
      settle: (costUsd) => {
        if (!this.#open.delete(reservation)) return;
        this.billed ||= costUsd !== 0;
        if (costUsd === null) this.#spent.unsureUsd += usd;
        else this.#spent.costUsd += costUsd;
        settle(costUsd);
      },
    };
    this.#hasReserved = true;
    this.#open.add(reservation);
    return reservation;
  }
}
