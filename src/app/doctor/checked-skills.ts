// Which skills `doctor` reports on.
import { basename, dirname } from "node:path";
import { InputError } from "../../core/errors.js";
import { isInside } from "../../files/fs/paths.js";
import type { Installation } from "../../files/installed/installation.js";
import type { SkillEntry } from "../../files/skills/finder.js";
import type { Selection } from "../options.js";
import type { Project } from "../project.js";

/** Those under --dir, also in a folder that git ignores. --skill may name any skill that is installed. */
export function skillsToCheck(
  { finder }: Project,
  { skill, exclude = [] }: Selection,
  installations: readonly Installation[],
): SkillEntry[] {
  const installed = installations.flatMap(({ skills }) => skills);
  if (skill === undefined) {
    const inProject = installed.filter(
      ({ path, folder }) => folder.scope === "project" && isInside(finder.dir, path),
    );
    const all = new Set([...finder.entries(), ...inProject.map(({ path }) => finder.entryAt(path))]);
    return [...all].filter(({ name }) => !exclude.includes(name));
  }
  const find = (wanted: string): SkillEntry[] => {
    try {
      return [finder.findEntry(wanted)];
    } catch (error) {
      const named = installed.filter(({ name, listedAs, path }) =>
        [name, listedAs, basename(dirname(path))].includes(wanted),
      );
      if (!(error instanceof InputError) || named.length === 0) throw error;
      return named.map(({ path }) => finder.entryAt(path));
    }
  };
  return [...new Set([skill].flat().flatMap(find))];
}
