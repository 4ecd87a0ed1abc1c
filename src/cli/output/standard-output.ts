// Output that cannot be written must not cost a run its record, so a failure is kept for the end.
import { fstatSync, writeFileSync } from "node:fs";

let failure: NodeJS.ErrnoException | null = null;
let isGuarded = false;

export function guardOutput(): void {
  if (isGuarded) return;
  isGuarded = true;
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    failure ??= error;
  });
  // Node ignores this signal, so that the write fails in its place. A library's exit hook would die of it.
  if (process.platform !== "win32") process.on("SIGXFSZ", () => {});
}

export function writeOut(text: string): void {
  try {
    // To a file, the stream writes once, and takes a part for the whole.
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    failure ??= error as NodeJS.ErrnoException;
  }
}

/** A reader that has gone, such as `head`, has had all that it wants. */
export async function outputFailure(): Promise<Error | null> {
  await new Promise((flushed) => process.stdout.write("", () => setImmediate(flushed)));
  return failure?.code === "EPIPE" ? null : failure;
}
