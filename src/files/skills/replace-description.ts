// Replaces the description in the text of a SKILL.md.
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import { FileError } from "../../core/diagnostics.js";
import { parseFrontmatter, requireDescription, type SkillFrontmatter } from "./frontmatter.js";

const FOLD_WIDTH = 80;
/** JSON.stringify does not escape these, and YAML parsers refuse them or take them for line breaks. */
const UNPRINTABLE = /[\u007F-\u009F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g;

/** `text` with a new description, in the author's YAML style where that is safe. No other byte changes. */
export function replaceDescription(text: string, description: string, file: string): string {
  const frontmatter = requireDescription(parseFrontmatter(text, file), file);
  const { node, yamlErrors } = frontmatter;
  const otherError = yamlErrors.find(({ line }) => line !== node.line);
  if (otherError) {
    const problem = `no description can be written, since ${otherError.problem}`;
    throw new FileError(otherError, problem, otherError.cure);
  }
  const start = frontmatter.offset + node.start;
  const old = frontmatter.source.slice(node.start, node.end).replace(/(?<![ \t\r\n])[ \t\r\n]+$/, "");
  const styled = description.search(UNPRINTABLE) < 0 ? formatInStyle(old, description) : [];
  const edited = [...styled, ...formatLines(old, doubleQuote(description))]
    .map((value) => text.slice(0, start) + value + text.slice(start + old.length))
    .find((candidate) => readsBack(candidate, description, frontmatter));
  if (edited !== undefined) return edited;
  throw new FileError(
    { file, line: node.line },
    "the description cannot be replaced without changing other fields.",
    "Write it as a value of its own, with no YAML anchor.",
  );
}

function formatInStyle(old: string, description: string): string[] {
  if (old.startsWith('"')) return [];
  if (old.startsWith("'")) return formatLines(old, `'${description.replaceAll("'", "''")}'`);
  const block = /^([>|])[+-]?(\d?)[+-]?([^\r\n]*)(\r?\n)(?:[ \t]*\r?\n)*( +)/.exec(old);
  if (!block) return formatLines(old, description);

  const [, style, indentation, comment, newline, indent = ""] = block;
  // Only a folded block (">") turns line breaks back into spaces. "-" adds no final one.
  const lines = style === ">" ? wrapWords(description, FOLD_WIDTH - indent.length) : [description];
  return [[`${style}${indentation}-${comment}`, ...lines.map((line) => indent + line)].join(newline)];
}

/** The layouts to try: wrapped over several lines if the old value was, and then on one line. */
function formatLines(old: string, value: string): string[] {
  const [lineBreak] = /\r?\n +(?=\S)/.exec(old) ?? [];
  return lineBreak ? [wrapWords(value, FOLD_WIDTH - lineBreak.length).join(lineBreak), value] : [value];
}

function doubleQuote(text: string): string {
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function wrapWords(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function readsBack(text: string, description: string, before: SkillFrontmatter): boolean {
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
