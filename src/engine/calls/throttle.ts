import pLimit, { type LimitFunction } from "p-limit";
import { type BusyError, LONGEST_NAMED_WAIT_MS } from "../../core/errors.js";
import type { Stopper } from "./stopper.js";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = { beforeAnyAnswer: 1000, afterOne: 30_000 };
/** How long a server may stay busy: one that has never answered, and one that has. */
const PATIENCE_MS = { beforeAnyAnswer: 6000, afterOne: 180_000 };
/** Refusals in a row: `least` never stop the run, and `most` always do. */
const REFUSALS = { least: 5, most: 20 };

/** Limits the calls in flight. A busy server halves that limit and pauses all calls; answers restore it. */
export class Throttle {
  readonly #limit: LimitFunction;
  readonly #most: number;
  readonly #stopper: Stopper;
  #pausedUntil = 0;
  #slowedAt = -Infinity;
  #busySince = 0;
  #refusals = 0;
  #answers = 0;
  #hasAnswered = false;

  constructor(concurrency: number, stopper: Stopper) {
    this.#limit = pLimit(concurrency);
    this.#most = concurrency;
    this.#stopper = stopper;
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    for (;;) {
      const ran = await this.#limit(async () => {
        const pause = this.#pausedUntil - performance.now();
        // After a pause it queues again, since the limit is now lower.
        return pause > 0 && !this.#stopper.stop ? this.#stopper.sleep(pause) : { result: await task() };
      });
      if (ran) return ran.result;
    }
  }

  /** Whether any call has been answered. */
  get hasAnswered(): boolean {
    return this.#hasAnswered;
  }

  answered(): void {
    this.#hasAnswered = true;
    this.#refusals = 0;
    if (this.#limit.concurrency < this.#most && ++this.#answers > this.#limit.concurrency) {
      this.#answers = 0;
      this.#limit.concurrency++;
    }
  }

  /** `startedAt` is when the refused call began. Calls that were in flight together count once. */
  refused({ waitMs }: BusyError, startedAt: number, message: string): void {
    const now = performance.now();
    if (startedAt > this.#slowedAt) {
      if (this.#refusals++ === 0) this.#busySince = now;
      this.#slowedAt = now;
      this.#answers = 0;
      this.#limit.concurrency = Math.ceil(this.#limit.concurrency / 2);
    }
    const longest = LONGEST_WAIT_MS[this.#hasAnswered ? "afterOne" : "beforeAnyAnswer"];
    const doubled = Math.min(longest, FIRST_WAIT_MS * 2 ** Math.max(0, this.#refusals - 1));
    const wait = waitMs ?? doubled * (1 + Math.random() / 4);
    this.#pausedUntil = Math.max(this.#pausedUntil, now + wait);

    const patience = PATIENCE_MS[this.#hasAnswered ? "afterOne" : "beforeAnyAnswer"];
    const outlasted = this.#refusals >= REFUSALS.least && now - this.#busySince > patience;
    if (wait > LONGEST_NAMED_WAIT_MS) {
      const minutes = Math.ceil(wait / 60_000);
      this.#stopper.halt("usage-limit", `Stopped at a usage limit, for ${minutes} minutes: ${message}`);
    } else if (outlasted || this.#refusals >= REFUSALS.most) {
      this.#stopper.halt("usage-limit", `Stopped, since the server stays busy: ${message}`);
    }
  }
}
