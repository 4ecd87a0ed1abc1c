import {
  BusyError,
  FatalAgentError,
  FinalError,
  messageOf,
  TimeoutError,
  TransientError,
  UsageLimitError,
} from "../core/errors.js";
import type { Call } from "../core/ports.js";
import type { Attempt } from "../core/records.js";
import type { Redact } from "../core/secrets.js";
import type { Budget, Counter } from "./budget.js";
import { withDeadline } from "./deadline.js";
import { Meter } from "./meter.js";
import type { Stopper } from "./stopper.js";
import type { Throttle } from "./throttle.js";

/** With three failures in ten, this many attempts lose one trial in 170,000. */
const ATTEMPTS = 10;
/** A time-out or a billed failure uses up this many, so it is tried three times. */
const COSTLY = 4;
const FIRST_WAIT_MS = 25;
/** A server that has answered in this run is given longer to come back. */
const LONGEST_WAIT_MS = { unproven: 500, proven: 2000 };

export interface Task<T> {
  counter: Counter | null;
  seconds: number;
  /** With "none", only a busy or unreachable server is a reason to try again. "few" is for slow attempts. */
  retries: "many" | "few" | "none";
  attempt(call: Call): Promise<T>;
  /** Hears of each attempt as it ends. `firstFailure` leaves a busy server's refusals aside. */
  onEnd(attempt: Attempt, value: T | null, firstFailure: boolean): void;
}

/** Every call of an agent or proposer goes through here, for its limits, time-out and retries. */
export class Caller {
  readonly #budget: Budget;
  readonly #throttle: Throttle;
  readonly #stopper: Stopper;
  readonly #redact: Redact;

  constructor(parts: { budget: Budget; throttle: Throttle; stopper: Stopper; redact: Redact }) {
    this.#budget = parts.budget;
    this.#throttle = parts.throttle;
    this.#stopper = parts.stopper;
    this.#redact = parts.redact;
  }

  /** Null if every attempt failed, or the run has stopped. */
  async call<T>(task: Task<T>): Promise<T | null> {
    for (let used = 0; used < ATTEMPTS && !this.#stopper.stop; ) {
      const ended = await this.#throttle.run(() => this.#attempt(task, used));
      if (ended === null || "value" in ended) return ended ? ended.value : null;
      used = ended.used;
      if (ended.error instanceof TransientError && used < ATTEMPTS) {
        await this.#stopper.sleep(
          Math.min(LONGEST_WAIT_MS[this.#throttle.proven ? "proven" : "unproven"], FIRST_WAIT_MS * 2 ** used),
        );
      }
    }
    return null;
  }

  /** After a failure it gives how many attempts are now `used`. */
  async #attempt<T>(
    task: Task<T>,
    used: number,
  ): Promise<{ value: T } | { error: unknown; used: number } | null> {
    if (this.#stopper.stop || (task.counter && !this.#budget.admit(task.counter))) return null;
    const meter = new Meter(this.#budget);
    const startedAt = performance.now();
    const ended = await withDeadline(task.seconds, this.#stopper.signal, (clock) =>
      task.attempt(meter.callWith(clock)),
    ).then(
      (value) => ({ value }),
      (error: unknown) => ({ error }),
    );
    const spent = meter.close();
    if ("value" in ended) {
      this.#throttle.answered();
      task.onEnd({ status: "done", error: null, ...spent }, ended.value, false);
      return ended;
    }
    if (this.#stopper.stop) {
      task.onEnd({ status: "stopped", error: "cut short when the run stopped", ...spent }, null, false);
      return null;
    }

    const { error } = ended;
    const message = this.#redact(messageOf(error));
    if (error instanceof BusyError) {
      if (task.counter) this.#budget.refund(task.counter);
      this.#throttle.refused(error, startedAt, message);
      task.onEnd({ status: "refused", error: message, ...spent }, null, false);
      return { error, used };
    }
    const fatal = error instanceof FatalAgentError;
    if (fatal)
      this.#stopper.halt(error instanceof UsageLimitError ? "usage-limit" : "errors", `Stopped: ${message}`);
    const nowUsed = used + weightOf(error, meter.billed, task.retries);
    const status = nowUsed < ATTEMPTS || fatal ? "failed" : "given-up";
    task.onEnd({ status, error: message, ...spent }, null, used === 0);
    return { error, used: nowUsed };
  }
}

/** How many attempts a failure uses up. */
function weightOf(error: unknown, billed: boolean, retries: Task<unknown>["retries"]): number {
  if (error instanceof TransientError) return 1;
  if (retries === "none" || error instanceof FinalError) return ATTEMPTS;
  return billed || retries === "few" || error instanceof TimeoutError ? COSTLY : 1;
}
