// Markdown files with YAML frontmatter.
import { FileError } from "../../core/diagnostics.js";
import { LIMITS, limitError } from "../fs/limits.js";
import { displayPath } from "../fs/paths.js";
import { readText } from "../fs/text-file.js";
import type { Tree } from "./tree.js";
import { parseYaml } from "./yaml.js";

const OPENING_FENCE = /^\uFEFF?\s*---[ \t]*\r?\n/;
const CLOSING_FENCE = /(?<=^|\n)---[ \t]*(?:\r?\n|$)/;

/** A Markdown file's text, split at its "---" lines. */
export interface MarkdownParts {
  /** The YAML text, and where in the file it starts. */
  source: string;
  offset: number;
  line: number;
  body: string;
}

/** Returns null if the text does not start with "---". `file` is used only in messages. */
export function splitFrontmatter(text: string, file: string): MarkdownParts | null {
  const [opening] = OPENING_FENCE.exec(text) ?? [];
  if (opening === undefined) return null;
  const rest = text.slice(opening.length);
  const closing = CLOSING_FENCE.exec(rest);
  const line = opening.split("\n").length;
  if (!closing)
    throw new FileError(
      { file, line: line - 1 },
      "the frontmatter is not closed.",
      'End it with a "---" line.',
    );
  if (closing.index > LIMITS.frontmatterCharacters)
    throw limitError(
      { file, line },
      "the frontmatter is",
      LIMITS.frontmatterCharacters,
      "characters",
      "Move text to the body.",
    );
  const body = rest.slice(closing.index + closing[0].length);
  return { source: rest.slice(0, closing.index), offset: opening.length, line, body };
}

export function readMarkdown(path: string): { frontmatter: Tree | undefined; body: string } {
  const text = readText(path);
  const parts = splitFrontmatter(text, displayPath(path));
  return {
    frontmatter: parts ? parseYaml(parts.source, displayPath(path), parts.line) : undefined,
    body: parts?.body ?? text,
  };
}
