import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TriggerCase } from "../core/cases.js";
import { InputError } from "../core/errors.js";
import { casesFor, noCasesError } from "../files/case-places.js";
import { SkillFinder } from "../files/discovery.js";
import { foldersUpFrom, SKILL_FILE, type SkillFile } from "../files/skill-file.js";
import { folderName } from "../files/text-file.js";
import { stateFolder } from "./environment.js";
import type { RunFlags, ScopeFlags } from "./flags.js";

type Warn = (message: string) => void;

export interface FoundSkill {
  skill: SkillFile;
  cases: TriggerCase[];
}

export interface FoundSubject extends FoundSkill {
  siblings: SkillFile[];
}

/** The skill that `--skill` names, or every skill under `--dir`, each with its cases. */
export function findSkills(flags: ScopeFlags, warn: Warn): { finder: SkillFinder; found: FoundSkill[] } {
  const finder = new SkillFinder(flags.dir, warn);
  const skills = flags.skill === undefined ? finder.all() : [finder.find(flags.skill)];
  if (skills.length === 0) {
    throw new InputError(
      `There is no readable ${SKILL_FILE} under ${folderName(finder.dir)}. Give --dir the folder that holds your skills.`,
    );
  }
  if (flags.cases !== undefined && skills.length > 1) {
    throw new InputError("--cases needs --skill, to say which skill the cases are for.");
  }
  return {
    finder,
    found: skills.map((skill) => ({ skill, cases: casesFor(skill, finder, flags.cases, warn) })),
  };
}

/** The skills in scope that have cases, with their siblings. */
export function findSubjects(flags: RunFlags, warn: Warn): [FoundSubject, ...FoundSubject[]] {
  const { siblings = [], exclude = [] } = flags;
  const { finder, found } = findSkills(flags, warn);
  const known = new Set<string>();
  const [first, ...rest] = found
    .filter(({ cases }) => cases.length > 0)
    .map(({ skill, cases }) => {
      const all = finder.siblingsOf(skill, siblings);
      for (const { name } of all) known.add(name);
      return { skill, cases, siblings: all.filter(({ name }) => !exclude.includes(name)) };
    });
  const skipped = found.filter(({ cases }) => cases.length === 0).map(({ skill }) => skill);
  if (!first) throw noCasesError(skipped[0] as SkillFile, finder);

  if (skipped.length > 0) warn(`Skipped, for lack of cases: ${skipped.map(({ name }) => name).join(", ")}.`);
  for (const name of exclude) {
    if (!known.has(name)) warn(`--exclude ${name} changes nothing: no sibling has that name.`);
  }
  return [first, ...rest];
}

/** Installers copy a skill's whole folder, so runs are not kept inside one unless the user says so. */
export function outFolder(given: string | undefined): string {
  const insideSkill = foldersUpFrom(resolve()).some((folder) => existsSync(join(folder, SKILL_FILE)));
  return resolve(given ?? (insideSkill ? join(stateFolder, "runs") : "runs"));
}
