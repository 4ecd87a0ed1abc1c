// The rows of a transcript.
import type { Row } from "../../agents/conversations/format.js";
import { displayPath } from "../../files/fs/paths.js";
import { describeFileError } from "../../files/fs/text-file.js";
import { type Line, readLines } from "../../io/read-lines.js";
import { tryParseJson } from "../../util/objects.js";

/** A longer line is a tool's output or a large image. Parsing many lines of 8 MB took the process over 300 MB. */
export const LONGEST_LINE = 1_000_000;

export interface ReadContext {
  signal: AbortSignal;
  warn(message: string): void;
}

/** Older versions of Gemini CLI save a conversation as one indented object. */
export function isOneObject(path: string): boolean {
  return path.endsWith(".json");
}

/** The lines that are not blank, chunk by chunk. A file that cannot be read gives a warning, and ends there. */
export async function* readTranscriptLines(
  path: string,
  chunkBytes: number,
  { signal, warn }: ReadContext,
): AsyncGenerator<{ lines: Line[]; bytes: number }> {
  const options = { chunkBytes, longestLine: LONGEST_LINE, isOneLine: isOneObject(path), signal };
  try {
    for await (const { lines, bytes } of readLines(path, options))
      yield { lines: lines.filter(({ text }) => /\S/.test(text)), bytes };
  } catch (error) {
    signal.throwIfAborted();
    warn(`Cannot read ${displayPath(path)}: ${describeFileError(error)}.`);
  }
}

/** Null unless the line is a JSON object. The parser's own message would quote the line. */
export function parseRow({ text, isTooLong }: Line): Row | null {
  // This also drops a byte order mark.
  const json = text.trim();
  return !isTooLong && json.startsWith("{") && json.endsWith("}")
    ? ((tryParseJson(json) as Row) ?? null)
    : null;
}
