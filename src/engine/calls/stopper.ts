import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { STOP_CAUSES } from "../../core/schema/common.js";

interface Stop {
  cause: (typeof STOP_CAUSES)[number];
  message: string;
}

/** Whether a run has been stopped, and why. */
export class Stopper {
  stop: Stop | null = null;
  readonly #waits = new AbortController();
  readonly #calls = new AbortController();
  readonly #outer: AbortSignal | undefined;

  constructor(outer?: AbortSignal) {
    this.#outer = outer;
    setMaxListeners(0, this.#waits.signal, this.#calls.signal);
    if (outer?.aborted) this.#interrupt();
    outer?.addEventListener("abort", this.#interrupt);
  }

  /** Aborts when the calls in flight must end. */
  get signal(): AbortSignal {
    return this.#calls.signal;
  }

  /** No call starts after this. At a limit, those in flight are paid for already, and may finish. */
  halt(cause: Stop["cause"], message: string): void {
    this.stop ??= { cause, message };
    this.#waits.abort();
    if (cause !== "budget" && cause !== "usage-limit") this.#calls.abort(new Error(message));
  }

  /** Ends early if the run stops. */
  async sleep(milliseconds: number): Promise<void> {
    await setTimeout(milliseconds, undefined, { signal: this.#waits.signal }).catch(() => {});
  }

  close(): void {
    this.#outer?.removeEventListener("abort", this.#interrupt);
  }

  readonly #interrupt = (): void => this.halt("interrupted", "The run was interrupted.");
}
