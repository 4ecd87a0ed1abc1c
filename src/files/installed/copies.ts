// Installed skills that have the name of one of the author's, and another description.
import { InputError } from "../../core/errors.js";
import { displayPath } from "../fs/paths.js";
import type { SkillFinder } from "../skills/finder.js";
import { programFolderOf } from "../skills/program-folders.js";
import type { SkillFile } from "../skills/skill-file.js";
import { hiddenBy } from "./cause.js";
import type { Installation, InstalledSkill, Placement } from "./installation.js";

/** As `placementOf`, and a skill that is not installed is hidden by an older copy that is. */
export function placeAmongCopies(
  skill: SkillFile,
  installation: Installation,
  finder: SkillFinder,
): Placement {
  const placement = installation.placementOf(skill);
  const copies = placement.copies.filter((copy) => !hasOtherSource(copy, skill, finder));
  const [older] = placement.installed ? [] : copies;
  const cause =
    older &&
    hiddenBy("namesake", {
      file: displayPath(skill.path),
      line: 1,
      problem: `${installation.title} has a copy with another description, the ${older.folder.scope} skill ${displayPath(older.path)}.`,
      cure: "Install the skill again. If that copy is a different skill, rename one of the two.",
    });
  return { ...placement, copies, cause: placement.cause ?? cause ?? null };
}

/** A translation has the name of the installed skill too, and is not what that was copied from. */
function hasOtherSource({ file }: InstalledSkill, skill: SkillFile, finder: SkillFinder): boolean {
  if (file instanceof InputError || programFolderOf(skill.path)) return false;
  return finder
    .entriesNamed(skill.name)
    .some(
      (entry) =>
        !programFolderOf(entry.path) &&
        !(entry.file instanceof InputError) &&
        entry.file.description === file.description,
    );
}
