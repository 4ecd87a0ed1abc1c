import type { Sibling } from "../core/borrowing.js";
import type { TriggerCase } from "../core/cases.js";
import { InputError } from "../core/errors.js";
import type { SkillSource } from "../core/sources.js";
import { casesFor, noCasesError } from "../files/case-places.js";
import { SkillFinder } from "../files/discovery.js";
import { SKILL_FILE, type SkillFile } from "../files/skill-file.js";
import { sourceOf } from "../files/skill-source.js";
import { folderName } from "../files/text-file.js";
import type { RunFlags, ScopeFlags } from "./flags.js";

type Warn = (message: string) => void;

export interface FoundSkill {
  skill: SkillFile;
  cases: TriggerCase[];
}

export interface FoundSubject extends FoundSkill {
  siblings: (SkillFile & Sibling)[];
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
export function findSubjects(
  flags: RunFlags,
  warn: Warn,
  { withSiblingCases = false } = {},
): [FoundSubject, ...FoundSubject[]] {
  const { siblings = [], exclude = [] } = flags;
  const { finder, found } = findSkills(flags, warn);
  const known = new Set<string>();
  const [first, ...rest] = found
    .filter(({ cases }) => cases.length > 0)
    .map(({ skill, cases }) => {
      const all = finder.siblingsOf(skill, siblings);
      for (const { name } of all) known.add(name);
      const offered = all.filter(({ name }) => !exclude.includes(name));
      return {
        skill,
        cases,
        siblings: withSiblingCases ? offered.map((sibling) => withCases(sibling, finder, warn)) : offered,
      };
    });
  const skipped = found.filter(({ cases }) => cases.length === 0).map(({ skill }) => skill);
  if (!first) throw noCasesError(skipped[0] as SkillFile, finder);

  if (skipped.length > 0) warn(`Skipped, for lack of cases: ${skipped.map(({ name }) => name).join(", ")}.`);
  for (const name of exclude) {
    if (!known.has(name)) warn(`--exclude ${name} changes nothing: no sibling has that name.`);
  }
  return [first, ...rest];
}

export function withSources(subject: FoundSubject): FoundSubject {
  return { ...subject, skill: withSource(subject.skill), siblings: subject.siblings.map(withSource) };
}

const sources = new WeakMap<SkillFile, SkillSource>();

/** In a collection, each skill is the sibling of many. */
export function withSource<S extends SkillFile>(skill: S): S & { source: SkillSource } {
  const source = sources.get(skill) ?? sourceOf(skill);
  sources.set(skill, source);
  return { ...skill, source };
}

/** A sibling's own faults are not this run's, so a file that cannot be read only costs a warning. */
function withCases(sibling: SkillFile, finder: SkillFinder, warn: Warn): SkillFile & Sibling {
  try {
    const positives = casesFor(sibling, finder, undefined, () => {}).filter(
      ({ shouldTrigger }) => shouldTrigger,
    );
    return { ...sibling, cases: positives };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`No cases are borrowed from ${sibling.name}. ${error.message}`);
    return sibling;
  }
}
