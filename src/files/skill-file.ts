import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Skill } from "../core/ports.js";
import type { Remark } from "../core/remarks.js";
import { excerpt, oneLine } from "../core/text.js";
import { type Described, described, parseFrontmatter } from "./frontmatter.js";
import { LIMITS } from "./limits.js";
import { shown } from "./paths.js";
import { attempt, readUtf8 } from "./text-file.js";

export const SKILL_FILE = "SKILL.md";

export interface SkillFile extends Skill {
  path: string;
  text: string;
  head: Described;
}

/**
 * The folder's SKILL.md.
 * A file named skill.md may be only a page about skills, so it must also look like a skill.
 */
export function skillFileAmong(folder: string, names: readonly string[]): string | undefined {
  if (names.includes(SKILL_FILE)) return join(folder, SKILL_FILE);
  return names
    .filter(isSkillFileName)
    .map((name) => join(folder, name))
    .find(
      (path) =>
        basename(dirname(folder)) === "skills" ||
        (!["commands", "agents", "docs"].includes(basename(folder)) &&
          /^\uFEFF?---\r?\n(?:.*\r?\n){0,20}name:/.test(
            attempt("read", path, () => readFileSync(path, "utf8")),
          )),
    );
}

export function isSkillFileName(name: string): boolean {
  return name.toLowerCase() === SKILL_FILE.toLowerCase();
}

export function readSkillText(path: string): string {
  return readUtf8(path, LIMITS.skillMegabytes);
}

export function readSkill(path: string): SkillFile {
  const text = readSkillText(path);
  const head = described(parseFrontmatter(text, shown(path)), shown(path));
  const { name } = head.fields;
  const { description, body } = head;
  return {
    name: (typeof name === "string" && oneLine(name)) || basename(dirname(path)),
    description,
    body,
    path,
    text,
    head,
  };
}

/** Where a stricter client would fail on the skill, or YAML does not mean what its author intended. */
export function readingRemarks({ path, head }: SkillFile): Remark[] {
  return [...head.faults, descriptionCuts(head, shown(path)), misspeltFileName(path) ?? []].flat();
}

/** Where YAML drops a part of an unquoted description, as a tag, an anchor or a comment. */
export function descriptionCuts({ source, node, description }: Described, file: string): Remark[] {
  if (/["'>|]/.test(source.charAt(node.start))) return [];
  const [, mark] =
    /(?:^|\s)(!(?!!)\S*|&\S+)\s+$/.exec(source.slice(Math.max(node.start - 200, 0), node.start)) ?? [];
  const [, comment] = /^ (#.*)/.exec(source.slice(node.end)) ?? [];
  // After a finished sentence, "# " starts a real comment.
  const isMeant = /[.!?。]$/.test(description) && comment?.startsWith("# ");
  return [
    mark &&
      !source.includes(`*${mark.slice(1)}`) &&
      `YAML takes ${excerpt(mark, 40)} for a tag or an anchor, so the description starts after it.`,
    comment &&
      !isMeant &&
      `YAML takes " #" for the start of a comment, so the description ends before ${excerpt(comment, 40)}.`,
  ].flatMap((problem) =>
    problem ? { file, line: node.line, problem, cure: "Put the description in quotes." } : [],
  );
}

export function misspeltFileName(path: string): Remark | null {
  if (basename(path) === SKILL_FILE) return null;
  const problem = `clients look for ${SKILL_FILE}, and miss ${basename(path)} where letter case counts.`;
  return { file: shown(path), line: 1, problem, cure: `Rename it to ${SKILL_FILE}.` };
}
