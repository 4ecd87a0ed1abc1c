import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { displayFolder, foldersUpFrom } from "../../files/fs/paths.js";
import { SKILL_FILE } from "../../files/skills/skill-file.js";
import { digest } from "../../util/digest.js";
import { stateFolder } from "../environment.js";

/** Installers copy a skill's whole folder, so runs go inside one only if the user says so. */
export function outFolder(given: string | undefined): string {
  if (given !== undefined) return resolve(given);
  const skill = skillAround(resolve("runs"));
  // A folder for each skill, so that the latest run is never another project's.
  return skill ? join(stateFolder, "runs", `${basename(skill)}-${digest(skill, 8)}`) : resolve("runs");
}

export function warnIfInsideSkill(out: string, warn: (message: string) => void): void {
  const skill = skillAround(out);
  if (skill) {
    warn(
      `--out is inside the skill in ${displayFolder(skill)}, so runs would be installed with it. Choose a folder outside.`,
    );
  }
}

function skillAround(folder: string): string | undefined {
  return foldersUpFrom(folder).find((above) => existsSync(join(above, SKILL_FILE)));
}
