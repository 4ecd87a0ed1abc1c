// In which replica each skill is looked for: the set-up as it is, or with the skill's collection installed.
import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { displayPath, isFolder } from "../../files/fs/paths.js";
import { type Cause, hiddenBy } from "../../files/installed/cause.js";
import { placeAmongCopies } from "../../files/installed/copies.js";
import type { Installation, Placement } from "../../files/installed/installation.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { groupBy } from "../../util/group-by.js";
import { memoize } from "../../util/memoize.js";
import type { Project } from "../project.js";

export interface PlacedSkill extends Placement {
  file: SkillFile;
  /** Whether the user has installed it somewhere, if only as an older copy or for another program. */
  isInstalled: boolean;
}

export interface PlannedReplica {
  /** What is installed in it beyond what the user has. */
  added: SkillFile[];
  skills: PlacedSkill[];
}

export function planReplicas(
  installation: Installation,
  files: readonly SkillFile[],
  project: Project,
): PlannedReplica[] {
  const place = memoize((file: SkillFile): PlacedSkill => {
    const placement = placeAmongCopies(file, installation, project.finder);
    const failed = placement.installed || placement.cause ? null : causeOfFailedLink(file, installation);
    if (failed) return { ...placement, cause: failed, file, isInstalled: true };
    const isInstalled =
      placement.installed !== null ||
      placement.copies.length > 0 ||
      installation.causeOfOtherFolder(file) !== null;
    return { ...placement, file, isInstalled };
  });
  const placed = files.map(place).filter((skill) => !isForAnotherProgram(skill, installation));

  const insideOf = groupBy(files, (file) => installation.outerSkillOf(file));
  const byFolder = new Map(files.map((file) => [dirname(file.path), file]));
  const addedWith = ({ file }: PlacedSkill): SkillFile[] => {
    // A SKILL.md inside another skill is installed with that skill.
    const outer = byFolder.get(installation.outerSkillOf(file) ?? "") ?? file;
    const all = [outer, ...project.siblingsOf(outer).filter((sibling) => !place(sibling).isInstalled)];
    // Only one skill fits in a folder of one name.
    const byPlace = groupBy(
      all,
      (one) => `${place(one).folder.plugin}:${basename(dirname(one.path)).toLowerCase()}`,
    );
    const fitting = [...byPlace.values()].map(([first]) => first as SkillFile);
    return [...new Set(fitting.flatMap((one) => [one, ...(insideOf.get(dirname(one.path)) ?? [])]))];
  };
  const replicas = new Map<string, PlannedReplica>();
  for (const skill of placed) {
    const added = skill.isInstalled ? [] : addedWith(skill);
    const key = JSON.stringify(added.map(({ path }) => path).sort());
    if (!replicas.has(key)) replicas.set(key, { added, skills: [] });
    replicas.get(key)?.skills.push(skill);
  }
  return [...replicas.values()];
}

/** What is left of a link that was made with the wrong path, or that git has checked out as a file. */
function causeOfFailedLink({ path }: SkillFile, { setUp }: Installation): Cause | null {
  const link = setUp.folders
    .filter((folder) => folder.plugin === undefined && isFolder(folder.path))
    .map((folder) => join(folder.path, basename(dirname(path))))
    .find((one) => lstatSync(one, { throwIfNoEntry: false }) && !isFolder(one));
  if (link === undefined) return null;
  return hiddenBy("skill-file", {
    file: displayPath(link),
    line: 1,
    problem: "this has the skill's name, but is no folder, and no link that leads to one.",
    cure: `Put a copy of the skill there, or a link to ${dirname(path)}.`,
  });
}

/** A project may keep a copy of a skill for each program. Then only this program's copy matters. */
function isForAnotherProgram({ file, installed, copies }: PlacedSkill, installation: Installation): boolean {
  const hasOwn = [installed ?? [], copies].flat().some(({ folder }) => folder.scope === "project");
  return hasOwn && !installation.has(file) && installation.causeOfOtherFolder(file) !== null;
}
