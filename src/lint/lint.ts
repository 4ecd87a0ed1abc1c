import type { CaseFinder } from "../files/cases/finder.js";
import { readableSkills, type SkillEntry, type SkillFinder } from "../files/skills/finder.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import { readSkillSource } from "../files/skills/source.js";
import { groupBy } from "../util/group-by.js";
import { memoize } from "../util/memoize.js";
import { compareText } from "../util/text.js";
import { lintCollection } from "./collection-rules.js";
import { lintEvalMentions, lintShippedEvals } from "./eval-file-rules.js";
import type { LintFinding } from "./findings.js";
import { lintManifests } from "./manifest-rules.js";
import { lintSkill } from "./skill-rules.js";
import { lintSuite } from "./suite-rules.js";

interface LintInput {
  entries: readonly SkillEntry[];
  finder: SkillFinder;
  cases: CaseFinder;
  siblingsOf(skill: SkillFile): SkillFile[];
  draftCommandFor(skill: SkillFile): string;
}

/** All findings on the entries, without duplicates, sorted by file and line. */
export function lint({ entries, finder, cases, siblingsOf, draftCommandFor }: LintInput): LintFinding[] {
  const skills = readableSkills(entries);
  const names = new Set(entries.map(({ name }) => name));
  const byInstallFolder = groupBy(skills, ({ path }) => finder.installFolderOf(path));
  const installedIn = memoize((installFolder: string): SkillFile[] => {
    const [skill] = byInstallFolder.get(installFolder) as [SkillFile];
    const offered = [skill, ...siblingsOf(skill)];
    const offeredNames = new Set(offered.map(({ name }) => name));
    // A trial offers only one skill of each name, but all of them are installed.
    const namesakes = readableSkills(finder.entriesInstalledWith(skill.path)).filter(({ name }) =>
      offeredNames.has(name),
    );
    return [...new Set([...offered, ...namesakes])].sort((a, b) => compareText(a.path, b.path));
  });

  const findings = [
    ...entries.flatMap(lintSkill),
    ...skills.flatMap((skill) => {
      const suite = cases.suiteOf(skill);
      const siblings = installedIn(finder.installFolderOf(skill.path)).map(({ name }) => name);
      return [
        ...lintSuite(skill, suite, siblings, draftCommandFor(skill)),
        ...lintEvalMentions(skill, suite),
        ...lintShippedEvals(skill, suite, finder, cases.evalsFolderOf(skill)),
      ];
    }),
    ...[...byInstallFolder.keys()]
      .flatMap((installFolder) =>
        lintCollection(
          installedIn(installFolder).map((skill) => ({
            ...skill,
            source: readSkillSource(skill, finder.plugins),
          })),
        ),
      )
      .filter((found) => found.skills.some((name) => names.has(name))),
    ...lintManifests(entries, finder.entries(), finder.plugins),
  ];
  return mergeDuplicates(findings).sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

/** A problem in a shared case file is found once for each of its skills. */
function mergeDuplicates(findings: readonly LintFinding[]): LintFinding[] {
  const unique = new Map<string, LintFinding>();
  for (const found of findings) {
    const key = [found.file, found.line, found.problem].join("\n");
    const first = unique.get(key);
    if (first) first.skills = [...new Set([...first.skills, ...found.skills])];
    else unique.set(key, found);
  }
  return [...unique.values()];
}
