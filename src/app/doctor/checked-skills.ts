// Which skills `doctor` reports on.
import { isInside } from "../../files/fs/paths.js";
import type { Installation } from "../../files/installed/installation.js";
import type { SkillEntry } from "../../files/skills/finder.js";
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
  const all = new Set([...finder.entries(), ...inProject.map(({ path }) => finder.entryAt(path))]);
  return [...all].filter(({ name }) => !exclude.includes(name));
}
