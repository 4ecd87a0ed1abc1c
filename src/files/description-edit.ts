import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { InputError } from "../core/errors.js";
import { type Frontmatter, parseFrontmatter } from "./frontmatter.js";

const FOLD_WIDTH = 80;

/** `text` with another description, in the author's style where that is safe. No other byte changes. */
export function withDescription(text: string, description: string, file: string): string {
  const head = parseFrontmatter(text, file);
  const start = head.offset + head.range[0];
  const old = head.source.slice(...head.range).replace(/[ \t\r\n]+$/, "");
  const edited = [...inStyleOf(old, description), JSON.stringify(description)]
    .map((value) => text.slice(0, start) + value + text.slice(start + old.length))
    .find((candidate) => readsBack(candidate, description, head));
  if (edited !== undefined) return edited;
  throw new InputError(
    `${file}: the description cannot be replaced without changing other fields. Write it as a value of its own, with no YAML anchor.`,
  );
}

function inStyleOf(old: string, description: string): string[] {
  if (old.startsWith('"')) return [];
  if (old.startsWith("'")) return [`'${description.replaceAll("'", "''")}'`];
  const block = /^([>|])[+-]?(\d?)[+-]?([^\r\n]*)(\r?\n)(?:[ \t]*\r?\n)*( +)/.exec(old);
  if (!block) return [description];

  const [, style, indentation, comment, newline, indent = ""] = block;
  // Only a folded block turns line breaks back into spaces, and only "-" adds none at the end.
  const lines = style === ">" ? folded(description, FOLD_WIDTH - indent.length) : [description];
  return [[`${style}${indentation}-${comment}`, ...lines.map((line) => indent + line)].join(newline)];
}

function folded(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function readsBack(text: string, description: string, before: Frontmatter): boolean {
  try {
    const after = parseFrontmatter(text, "");
    // Many clients read YAML 1.1, where a bare "yes" or a date is not text.
    const older = parse(after.source, { version: "1.1", logLevel: "error" });
    return (
      isDeepStrictEqual(after.fields, { ...before.fields, description }) &&
      older.description === description &&
      after.body === before.body
    );
  } catch {
    return false;
  }
}
