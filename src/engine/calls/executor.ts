import {
  BusyError,
  FatalAgentError,
  FinalError,
  messageOf,
  TimeoutError,
  TransientError,
  UsageLimitError,
} from "../../core/errors.js";
import type { Call } from "../../core/ports.js";
import { type Attempt, isFailure } from "../../core/schema/records.js";
import type { Redact } from "../../util/secrets.js";
import type { Budget, Counter } from "./budget.js";
import { CircuitBreaker } from "./circuit-breaker.js";
import { CostMeter } from "./cost-meter.js";
import { withDeadline } from "./deadline.js";
import type { Stopper } from "./stopper.js";
import type { Throttle } from "./throttle.js";

/** With three failures in ten, this many attempts lose one trial in 170,000. */
const ATTEMPTS = 10;
/** A time-out or a billed failure uses up this many, so it is tried three times. */
const COSTLY_FAILURE_WEIGHT = 4;
const FIRST_WAIT_MS = 25;
/** A server that has answered in this run is given longer to come back. */
const LONGEST_WAIT_MS = { beforeAnyAnswer: 500, afterOne: 2000 };

export interface CallRequest<T> {
  counter: Counter | null;
  seconds: number;
  /** With "none", only a busy or unreachable server is a reason to try again. "few" is for slow attempts. */
  retries: "many" | "few" | "none";
  attempt(call: Call): Promise<T>;
  /** A batch's failures all arrive at once, so they are no sign of an outage. */
  isBatched?: boolean | undefined;
  /** Called as each attempt ends, unless the attempt was never sent. */
  onEnd(attempt: Attempt, value: T | null): void;
}

/** Every call of an agent or proposer goes through here, for its limits, time-out, retries and circuit breaker. */
export class Executor {
  lastTrialError: string | null = null;
  readonly #breaker: CircuitBreaker;
  readonly #budget: Budget;
  readonly #throttle: Throttle;
  readonly #stopper: Stopper;
  readonly #redact: Redact;

  constructor(parts: { budget: Budget; throttle: Throttle; stopper: Stopper; redact: Redact }) {
    this.#breaker = new CircuitBreaker(parts.stopper);
    this.#budget = parts.budget;
    this.#throttle = parts.throttle;
    this.#stopper = parts.stopper;
    this.#redact = parts.redact;
  }

  /** Null if every attempt failed, or the run has stopped. */
  async call<T>(request: CallRequest<T>): Promise<T | null> {
    for (let used = 0; used < ATTEMPTS && !this.#stopper.stop; ) {
      const ended = await this.#throttle.run(() => this.#attempt(request, used));
      if (ended === null || "value" in ended) return ended ? ended.value : null;
      used = ended.used;
      if (ended.error instanceof TransientError && used < ATTEMPTS) {
        await this.#stopper.sleep(
          Math.min(
            LONGEST_WAIT_MS[this.#throttle.hasAnswered ? "afterOne" : "beforeAnyAnswer"],
            FIRST_WAIT_MS * 2 ** used,
          ),
        );
      }
    }
    return null;
  }

  /** After a failure it gives how many attempts are now `used`. */
  async #attempt<T>(
    request: CallRequest<T>,
    used: number,
  ): Promise<{ value: T } | { error: unknown; used: number } | null> {
    if (this.#stopper.stop || (request.counter && !this.#budget.admit(request.counter))) return null;
    const meter = new CostMeter(this.#budget);
    const startedAt = performance.now();
    const ended = await withDeadline(request.seconds, this.#stopper.signal, (clock) =>
      request.attempt(meter.callWith(clock)),
    ).then(
      (value) => ({ value }),
      (error: unknown) => ({ error }),
    );
    const spent = meter.close();
    if ("value" in ended) {
      this.#throttle.answered();
      this.#report(request, { status: "done", error: null, ...spent }, ended.value);
      return ended;
    }
    // A busy server's refusal is no trial, also if it arrives after a stop.
    if (this.#stopper.stop && !(ended.error instanceof BusyError)) {
      if (meter.wasSent)
        this.#report(request, { status: "stopped", error: "cut short when the run stopped", ...spent }, null);
      else if (request.counter) this.#budget.refund(request.counter);
      return null;
    }

    const { error } = ended;
    const message = this.#redact(messageOf(error));
    if (error instanceof BusyError) {
      if (request.counter) this.#budget.refund(request.counter);
      this.#throttle.refused(error, startedAt, message);
      this.#report(request, { status: "refused", error: message, ...spent }, null);
      return { error, used };
    }
    const fatal = error instanceof FatalAgentError;
    if (fatal)
      this.#stopper.halt(error instanceof UsageLimitError ? "usage-limit" : "errors", `Stopped: ${message}`);
    const nowUsed = used + attemptsUsedBy(error, meter.billed, request.retries);
    const status = nowUsed < ATTEMPTS || fatal ? "failed" : "given-up";
    this.#report(request, { status, error: message, ...spent }, null);
    if (request.counter === "trials" && used === 0 && !request.isBatched) this.#breaker.failed(message);
    return { error, used: nowUsed };
  }

  #report<T>(request: CallRequest<T>, attempt: Attempt, value: T | null): void {
    request.onEnd(attempt, value);
    if (request.counter !== "trials") return;
    if (attempt.status === "done") this.#breaker.succeeded();
    if (!isFailure(attempt)) return;
    this.#budget.usage.errors++;
    this.lastTrialError = attempt.error;
  }
}

/** How many attempts a failure uses up. */
function attemptsUsedBy(error: unknown, billed: boolean, retries: CallRequest<unknown>["retries"]): number {
  if (error instanceof TransientError) return 1;
  if (retries === "none" || error instanceof FinalError) return ATTEMPTS;
  return billed || retries === "few" || error instanceof TimeoutError ? COSTLY_FAILURE_WEIGHT : 1;
}
