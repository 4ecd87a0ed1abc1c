import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Skill } from "../core/ports.js";
import { oneLine } from "../core/text.js";
import { described, parseFrontmatter, type SkillFrontmatter } from "./frontmatter.js";
import { LIMITS } from "./limits.js";
import { shown } from "./paths.js";
import { attempt, readUtf8 } from "./text-file.js";

export const SKILL_FILE = "SKILL.md";

export interface SkillFile extends Skill {
  path: string;
  text: string;
  head: SkillFrontmatter;
}

/**
 * The folder's SKILL.md.
 * A file named skill.md may be only a page about skills, so it must also look like a skill.
 */
export function pickSkillFile(folder: string, names: readonly string[]): string | undefined {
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
