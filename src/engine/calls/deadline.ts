import { TimeoutError } from "../../core/errors.js";
import type { Call } from "../../core/ports.js";

export type Clock = Omit<Call, "reserve">;

/**
 * Runs `task` with a signal that aborts on a time-out or when `outer` does.
 * It rejects at that moment, also if the task ignores its signal, unless the task handles its time-out.
 */
export async function withDeadline<T>(
  seconds: number,
  outer: AbortSignal,
  task: (clock: Clock) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  let abandon: (reason: unknown) => void;
  const abandoned = new Promise<never>((_, reject) => {
    abandon = reject;
  });
  let isHandled = false;
  const handleTimeout = (): void => {
    isHandled = true;
  };
  const expire = (): void => {
    const timeout = new TimeoutError(`timed out after ${seconds} s`);
    if (!isHandled) abandon(timeout);
    controller.abort(timeout);
  };
  let due = performance.now() + seconds * 1000;
  let timer = setTimeout(expire, seconds * 1000);
  let ended = false;
  const untimed: Call["untimed"] = (waiting) => {
    clearTimeout(timer);
    const left = Math.max(0, due - performance.now());
    return waiting.finally(() => {
      due = performance.now() + left;
      if (!ended) timer = setTimeout(expire, left);
    });
  };
  const forward = (): void => {
    abandon(outer.reason);
    controller.abort(outer.reason);
  };
  outer.addEventListener("abort", forward);
  try {
    return await Promise.race([abandoned, task({ signal: controller.signal, untimed, handleTimeout })]);
  } finally {
    ended = true;
    clearTimeout(timer);
    outer.removeEventListener("abort", forward);
  }
}
