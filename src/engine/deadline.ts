/**
 * Runs `task` with a signal that aborts on a time-out or when `outer` does.
 * It rejects at that moment, also if the task ignores its signal.
 */
export async function withDeadline<T>(
  seconds: number,
  outer: AbortSignal,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const aborted = new Promise<never>((_, reject) => {
    controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
  });
  const timer = setTimeout(() => controller.abort(new Error(`timed out after ${seconds} s`)), seconds * 1000);
  const forward = (): void => controller.abort(outer.reason);
  outer.addEventListener("abort", forward);
  try {
    return await Promise.race([aborted, task(controller.signal)]);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", forward);
  }
}
