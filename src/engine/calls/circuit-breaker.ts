import type { Stopper } from "./stopper.js";

/** So many different trials failing in a row is an outage, not bad luck. */
const FAILURES_IN_A_ROW = { beforeAnySuccess: 12, afterOne: 24 };

/** Stops a run whose trials keep failing, before each of them has used up its retries. */
export class CircuitBreaker {
  readonly #stopper: Stopper;
  #failures = 0;
  #limit = FAILURES_IN_A_ROW.beforeAnySuccess;

  constructor(stopper: Stopper) {
    this.#stopper = stopper;
  }

  succeeded(): void {
    this.#failures = 0;
    this.#limit = FAILURES_IN_A_ROW.afterOne;
  }

  /** Call it for a trial's first failure alone. */
  failed(error: string | null): void {
    if (++this.#failures >= this.#limit)
      this.#stopper.halt(
        "errors",
        `Stopped, since ${this.#failures} trials in a row failed. The last: ${error}`,
      );
  }
}
