import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** Gives a function that reads the whole lines that have been added to the one file under `folder` with this ending. */
export function followLines(folder: string, ending: string): () => string[] {
  let path: string | undefined;
  let offset = 0;
  return () => {
    if (!path && existsSync(folder)) {
      const name = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((one) =>
        one.endsWith(ending),
      );
      path = name && join(folder, name);
    }
    if (!path || (statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= offset) return [];
    const added = readFileSync(path).subarray(offset);
    const whole = added.subarray(0, added.lastIndexOf("\n") + 1);
    offset += whole.length;
    return whole.toString().split("\n");
  };
}
