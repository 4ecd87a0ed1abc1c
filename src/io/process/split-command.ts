import { split } from "shlex";

/** A backslash escapes only a quote or a space. Any other is kept, as a path on Windows needs. */
const LITERAL_BACKSLASHES = /\\\\|\\(?!["' ])/g;
/** Stands in for those backslashes while the line is split. No argument can hold this character. */
const PLACEHOLDER = "\0";

/**
 * The words of a command line that no shell will read, so that `&`, `(` and `$` are ordinary characters.
 * Null if a quote is never closed.
 */
export function splitCommand(line: string): string[] | null {
  const masked = line.replace(LITERAL_BACKSLASHES, ({ length }) => PLACEHOLDER.repeat(length));
  try {
    return split(masked).map((word) => word.replaceAll(PLACEHOLDER, "\\"));
  } catch {
    return null;
  }
}
