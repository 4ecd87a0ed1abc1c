import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../core/errors.js";
import { gitPatch } from "../core/patch.js";
import type { Skill } from "../core/ports.js";
import { oneLine } from "../core/text.js";
import { withDescription } from "./description-edit.js";
import { parseFrontmatter } from "./frontmatter.js";
import { attempt, isInside, portablePath, readUtf8, shown } from "./text-file.js";

export const SKILL_FILE = "SKILL.md";

export interface SkillFile extends Skill {
  path: string;
  text: string;
}

export function readSkill(path: string): SkillFile {
  const text = readUtf8(path);
  const { fields, description, body } = parseFrontmatter(text, shown(path));
  const name = (typeof fields.name === "string" && oneLine(fields.name)) || basename(dirname(path));
  return { name, description, body, path, text };
}

/** `folder` and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The file's path in a patch, which applies at the repository's root, or without git at `dir`. */
export function patchPathOf(skill: SkillFile, dir: string): string {
  // git does not apply a patch through a link.
  const [path, realDir] = [realpathSync(skill.path), realpathSync(dir)];
  const repository = foldersUpFrom(dirname(path)).find((folder) => existsSync(join(folder, ".git")));
  return portablePath(repository ?? (isInside(realDir, path) ? realDir : dirname(path)), path);
}

export function descriptionPatch(
  { text, patchPath }: { text: string; patchPath: string },
  description: string,
): string {
  return gitPatch(patchPath, text, withDescription(text, description, patchPath));
}

/** Replaces the description atomically, if it is still `from`. False if it already is `to`. */
export function replaceDescription(path: string, { from, to }: { from: string; to: string }): boolean {
  const { text, description } = readSkill(path);
  if (description === to) return false;
  if (description !== from) {
    throw new InputError(
      `${shown(path)}: the description was edited since the run, so it was left as it is. Run optimize again, or merge the run's patch by hand.`,
    );
  }
  const edited = withDescription(text, to, shown(path));
  attempt("write", path, () => {
    // A rename would get past a read-only file.
    accessSync(path, constants.W_OK);
    writeFileAtomic.sync(path, edited);
  });
  return true;
}
