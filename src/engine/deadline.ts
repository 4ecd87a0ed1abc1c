import type { Call } from "../core/ports.js";

export class TimeoutError extends Error {
  override name = "TimeoutError";
}

/**
 * Runs `task` with a signal that aborts on a time-out or when `outer` does.
 * It rejects at that moment, also if the task ignores its signal.
 */
export async function withDeadline<T>(
  seconds: number,
  outer: AbortSignal,
  task: (clock: Pick<Call, "signal" | "untimed">) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const aborted = new Promise<never>((_, reject) => {
    controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
  });
  const expire = (): void => controller.abort(new TimeoutError(`timed out after ${seconds} s`));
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
  const forward = (): void => controller.abort(outer.reason);
  outer.addEventListener("abort", forward);
  try {
    return await Promise.race([aborted, task({ signal: controller.signal, untimed })]);
  } finally {
    ended = true;
    clearTimeout(timer);
    outer.removeEventListener("abort", forward);
  }
}
