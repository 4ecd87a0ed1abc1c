import { diffArrays } from "diff";
import type { CaseResult } from "../core/documents.js";
import { changedCases } from "../core/outcomes.js";
import { caseLine, whatHappened } from "./scores.js";
import { printable, type Terminal, wrapped } from "./terminal.js";

export function changedCaseList(
  terminal: Terminal,
  title: string,
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): string | null {
  const { fixed, broken } = changedCases(before, after);
  const earlier = new Map(before.map((result) => [result.id, result]));
  const lines = [
    ...fixed.map((result) =>
      caseLine(terminal, "fixed ", result, `before: ${whatHappened(earlier.get(result.id) ?? result)}`),
    ),
    ...broken.map((result) => caseLine(terminal, "broken", result, `now: ${whatHappened(result)}`)),
  ];
  return lines.length > 0 ? [terminal.paint("bold", title), ...lines].join("\n") : null;
}

interface Words {
  kind: "same" | "added" | "removed";
  text: string;
}

export function changedWords(before: string, after: string): Words[] {
  // A skill that was added or removed has no text on one side.
  const wordsOf = (text: string): string[] => (text ? text.split(" ") : []);
  return diffArrays(wordsOf(before), wordsOf(after)).map(({ value, added, removed }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    text: value.join(" "),
  }));
}

/** In the marks of `git diff --word-diff`, which also read without colour. */
export function wordDiff(terminal: Terminal, before: string, after: string): string {
  const parts = changedWords(before, after).map(({ kind, text }) => {
    if (kind === "added") return terminal.paint("green", `{+${printable(text)}+}`);
    return kind === "removed" ? terminal.paint("red", `[-${printable(text)}-]`) : printable(text);
  });
  return wrapped(terminal, parts.join(" "), "  ");
}
