// The readers without a process around them, for tests that try many files.
import { CaseFinder } from "#src/files/cases/finder.js";
import { SkillFinder } from "#src/files/skills/finder.js";
import { project } from "./project.js";

export const skillAt = (folder, head = "description: Does a job.") => ({
  [`${folder}/SKILL.md`]: `---\n${head}\n---\nBody.\n`,
});
export const SKILLS_WITHOUT_CASES = { ...skillAt("skills/baking"), ...skillAt("skills/soups") };

/** A case as "+query", "-query" or "-query>sibling". */
export const brief = ({ query, shouldTrigger, expectedSkill }) =>
  `${shouldTrigger ? "+" : "-"}${query}${expectedSkill ? `>${expectedSkill}` : ""}`;

export function reader(files) {
  const place = project(files);
  const read = (name = "baking", given = undefined, dir = ".") => {
    const finder = new SkillFinder(place.path(dir), () => {});
    const cases = new CaseFinder(finder);
    const skill = finder.find(name);
    const suite = cases.suiteOf(skill, given && place.path(given));
    const text = ({ file, line, problem, cure }) => `${file}:${line}: ${problem} ${cure}`;
    return {
      skill,
      finders: { finder, cases },
      cases: suite.cases,
      briefs: suite.cases.map(brief),
      warnings: suite.diagnostics.map(text),
      errors: suite.errors.map(({ message }) => message),
    };
  };
  return { ...place, read, text: place.read };
}
