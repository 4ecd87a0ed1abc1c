import { diffWords } from "./model/word-diff.js";
import { printable, type Terminal, wrapText } from "./terminal.js";

/** Uses the marks of `git diff --word-diff`, which can also be read without colour. */
export function wordDiff(terminal: Terminal, before: string, after: string): string {
  const parts = diffWords(before, after).map(({ kind, text }) => {
    if (kind === "added") return terminal.paint("green", `{+${printable(text)}+}`);
    return kind === "removed" ? terminal.paint("red", `[-${printable(text)}-]`) : printable(text);
  });
  return wrapText(terminal, parts.join(" "), "  ");
}
