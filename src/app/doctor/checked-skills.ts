// Which skills `doctor` reports on.

import { join } from "node:path";
import { isInside } from "../../files/fs/paths.js";
import type { Installation } from "../../files/installed/installation.js";
import type { ScanResult } from "../../files/scan/scan.js";
import type { SkillEntry, SkillFinder } from "../../files/skills/finder.js";
import { programFoldersIn } from "../../files/skills/program-folders.js";
import type { Selection } from "../options.js";
import type { Project } from "../project.js";

/** Those under --dir, also in a folder that git ignores. */
export function skillsToCheck(
  project: Project,
  { skill, exclude = [] }: Selection,
  installations: readonly Installation[],
): SkillEntry[] {
  if (skill !== undefined) return [...new Set([skill].flat().map((name) => project.entryNamed(name)))];
  const { finder } = project;
  const inProject = installations
    .flatMap(({ skills }) => skills)
    .filter(({ path, folder }) => folder.scope === "project" && isInside(finder.dir, path));
  const ignored = scanProgramFolders(finder).flatMap(({ skillFiles }) => skillFiles);
  const all = new Set([
    ...finder.entries(),
    ...[...ignored, ...inProject.map(({ path }) => path)].map((path) => finder.entryAt(path)),
  ]);
  return [...all].filter(({ name }) => !exclude.includes(name));
}

/** Git often ignores these folders, and the programs read them all the same. */
export function scanProgramFolders(finder: SkillFinder): ScanResult[] {
  return programFoldersIn(finder.dir).map(({ path }) => finder.scan(join(path, "skills")));
}
