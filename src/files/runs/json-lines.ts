import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { z } from "zod";
import { tryParseJson } from "../../util/objects.js";
import { withFileErrors } from "../fs/text-file.js";

interface Lines<T> {
  values: T[];
  /** The numbers of the lines that could not be read. */
  damaged: number[];
  /** The bytes up to the last line end. What follows may be a line that a crash cut short. */
  wholeBytes: number;
  endsMidLine: boolean;
  lastLine: number;
}

/** A file that does not exist has no lines. */
export function readLines<T>(path: string, schema: z.ZodType<T>): Lines<T> {
  const bytes = existsSync(path) ? withFileErrors("read", path, () => readFileSync(path)) : Buffer.alloc(0);
  const wholeBytes = bytes.lastIndexOf("\n") + 1;
  const texts = bytes.toString("utf8").split("\n");
  const endsMidLine = wholeBytes < bytes.length;
  const lines: Lines<T> = { values: [], damaged: [], wholeBytes, endsMidLine, lastLine: texts.length };
  for (const [index, line] of texts.entries()) {
    if (line.trim() === "") continue;
    const { success, data } = schema.safeParse(tryParseJson(line.trim()));
    if (success) lines.values.push(data);
    else lines.damaged.push(index + 1);
  }
  return lines;
}

/** One write a line, so that the lines of two processes do not mix. */
export function appendLine(path: string, value: unknown, afterCutLine = false): void {
  withFileErrors("write", path, () =>
    appendFileSync(path, `${afterCutLine ? "\n" : ""}${JSON.stringify(value)}\n`),
  );
}
