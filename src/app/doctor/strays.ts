// What was meant as a skill, and is none for any program: a file with the wrong name or place, or a broken link.
import { basename, dirname } from "node:path";
import { formatDiagnostic } from "../../core/diagnostics.js";
import { programFolderOf } from "../../files/skills/program-folders.js";
import { isSkillFileName } from "../../files/skills/skill-file.js";
import { diagnoseBrokenLink, findStrayFiles } from "../../files/skills/stray-files.js";
import type { Project } from "../project.js";
import { scanProgramFolders } from "./checked-skills.js";
import { hiddenSkill, type SkillVerdict } from "./verdicts.js";

/** Only those in a program's own folder. Elsewhere, a build step may yet make a skill of one. */
export function judgeStrays(project: Project, exclude: readonly string[] = []): SkillVerdict[] {
  const { finder } = project;
  const scans = [finder.scan(finder.dir), ...scanProgramFolders(finder)];
  const links = scans
    .flatMap(({ brokenLinks }) => brokenLinks)
    .filter((path) => programFolderOf(path)?.isInSkills)
    .map((path) => ({
      ...diagnoseBrokenLink(path),
      name: basename(isSkillFileName(basename(path)) ? dirname(path) : path),
    }));
  const strays = [...scans.flatMap(findStrayFiles).filter(({ isInstalled }) => isInstalled), ...links];
  return [...new Map(strays.map((stray) => [stray.file, stray])).values()]
    .filter(({ name }) => !exclude.includes(name))
    .map((stray) => {
      const path = project.pathOf({ path: stray.file });
      return {
        skill: hiddenSkill({ name: stray.name, path, installed: true }, formatDiagnostic(stray)),
        kind: "skill-file",
        isByChoice: false,
      };
    });
}
