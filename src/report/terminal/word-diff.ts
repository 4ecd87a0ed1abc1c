import { diffWords } from "../model/word-diff.js";
import { escapeControls, type Terminal, wrapText } from "./terminal.js";

/** Uses the marks of `git diff --word-diff`, which can also be read without colour. */
export function renderWordDiff(terminal: Terminal, before: string, after: string): string {
  const parts = diffWords(before, after).map(({ kind, text }) => {
    if (kind === "added") return terminal.paint("green", `{+${escapeControls(text)}+}`);
    return kind === "removed" ? terminal.paint("red", `[-${escapeControls(text)}-]`) : escapeControls(text);
  });
  return wrapText(terminal, parts.join(" "), "  ");
}
