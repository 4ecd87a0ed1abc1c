// Replaces the description in the text of a SKILL.md.
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { FileError } from "../core/remarks.js";
import { type Described, described, parseFrontmatter } from "./frontmatter.js";

const FOLD_WIDTH = 80;
/** JSON.stringify does not escape these, and YAML parsers refuse them or take them for line breaks. */
const UNPRINTABLE = /[\u007F-\u009F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g;

/** `text` with a new description, in the author's YAML style where that is safe. No other byte changes. */
export function withDescription(text: string, description: string, file: string): string {
  const head = described(parseFrontmatter(text, file), file);
  const { node, faults } = head;
  const elsewhere = faults.find(({ line }) => line !== node.line);
  if (elsewhere) {
    const problem = `no description can be written, since ${elsewhere.problem}`;
    throw new FileError(elsewhere, problem, elsewhere.cure);
  }
  const start = head.offset + node.start;
  const old = head.source.slice(node.start, node.end).replace(/(?<![ \t\r\n])[ \t\r\n]+$/, "");
  const styled = description.search(UNPRINTABLE) < 0 ? inStyleOf(old, description) : [];
  const edited = [...styled, ...inLinesOf(old, doubleQuoted(description))]
    .map((value) => text.slice(0, start) + value + text.slice(start + old.length))
    .find((candidate) => readsBack(candidate, description, head));
  if (edited !== undefined) return edited;
  throw new FileError(
    { file, line: node.line },
    "the description cannot be replaced without changing other fields.",
    "Write it as a value of its own, with no YAML anchor.",
  );
}

function inStyleOf(old: string, description: string): string[] {
  if (old.startsWith('"')) return [];
  if (old.startsWith("'")) return inLinesOf(old, `'${description.replaceAll("'", "''")}'`);
  const block = /^([>|])[+-]?(\d?)[+-]?([^\r\n]*)(\r?\n)(?:[ \t]*\r?\n)*( +)/.exec(old);
  if (!block) return inLinesOf(old, description);

  const [, style, indentation, comment, newline, indent = ""] = block;
  // Only a folded block (">") turns line breaks back into spaces. "-" keeps it from adding a final line
  // break.
  const lines = style === ">" ? folded(description, FOLD_WIDTH - indent.length) : [description];
  return [[`${style}${indentation}-${comment}`, ...lines.map((line) => indent + line)].join(newline)];
}

/** The layouts to try: wrapped over several lines if the old value was, and then on one line. */
function inLinesOf(old: string, value: string): string[] {
  const [lineBreak] = /\r?\n +(?=\S)/.exec(old) ?? [];
  return lineBreak ? [folded(value, FOLD_WIDTH - lineBreak.length).join(lineBreak), value] : [value];
}

function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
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

function readsBack(text: string, description: string, before: Described): boolean {
  try {
    const after = parseFrontmatter(text, "");
    // Many clients read YAML 1.1, where a bare "yes" or a date is not text.
    const versions = (["1.1", "1.2"] as const).map((version) =>
      parse(after.source, { version, logLevel: "error" }),
    );
    return (
      isDeepStrictEqual(after.fields, { ...before.fields, description }) &&
      versions.every((fields) => fields.description === description) &&
      after.body === before.body
    );
  } catch {
    return false;
  }
}
