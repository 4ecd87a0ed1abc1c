// Applies a new description, as a patch or by writing SKILL.md.
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../core/errors.js";
import { gitPatch } from "../../util/patch.js";
import { displayPath, foldersUpFrom, isInside, isRepository, portablePath } from "../fs/paths.js";
import { replaceFiles } from "../fs/replace-files.js";
import { removeStaleTempFiles } from "../fs/write.js";
import { replaceDescription } from "./replace-description.js";
import { readSkill, type SkillFile } from "./skill-file.js";

/** The file's path in a patch. A patch applies at the repository's root, or outside git at `dir`. */
export function patchPathOf(skill: Pick<SkillFile, "path">, dir: string): string {
  // git does not apply a patch through a link.
  const [path, realDir] = [realpathSync(skill.path), realpathSync(dir)];
  const repository = foldersUpFrom(dirname(path)).find(isRepository);
  return portablePath(repository ?? (isInside(realDir, path) ? realDir : dirname(path)), path);
}

export function createDescriptionPatch(
  { text, patchPath }: { text: string; patchPath: string },
  description: string,
): string {
  return gitPatch(patchPath, text, replaceDescription(text, description, patchPath));
}

/**
 * Replaces all of the descriptions or none, and returns the old ones.
 * Each present description must be one of `from`, or be `to` already.
 */
export function writeDescriptions(
  edits: readonly { path: string; from: readonly string[]; to: string }[],
): string[] {
  const files = edits.map(({ path, from, to }) => {
    const { text, description } = readSkill(path);
    if (description === to) return { path, description, before: text, after: text };
    if (!from.includes(description)) {
      throw new InputError(
        `${displayPath(path)}: the description was edited since the run, or took no part in it, so it was left as it is. Make a new run, or edit it by hand.`,
      );
    }
    return { path, description, before: text, after: replaceDescription(text, to, displayPath(path)) };
  });
  for (const { path } of files) removeStaleTempFiles(path);
  replaceFiles(files.filter(({ before, after }) => before !== after));
  return files.map(({ description }) => description);
}
