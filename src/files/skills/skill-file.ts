import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Skill } from "../../core/ports.js";
import { oneLine } from "../../util/text.js";
import { LIMITS } from "../fs/limits.js";
import { displayPath } from "../fs/paths.js";
import { readUtf8, withFileErrors } from "../fs/text-file.js";
import { parseFrontmatter, requireDescription, type SkillFrontmatter } from "./frontmatter.js";

export const SKILL_FILE = "SKILL.md";

export interface SkillFile extends Skill {
  path: string;
  text: string;
  frontmatter: SkillFrontmatter;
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
            withFileErrors("read", path, () => readFileSync(path, "utf8")),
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
  const frontmatter = requireDescription(parseFrontmatter(text, displayPath(path)), displayPath(path));
  const { name } = frontmatter.fields;
  const { description, body } = frontmatter;
  return {
    name: (typeof name === "string" && oneLine(name)) || basename(dirname(path)),
    description,
    body,
    path,
    text,
    frontmatter,
  };
}
