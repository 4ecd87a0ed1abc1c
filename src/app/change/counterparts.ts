// Which skill of the working tree is which skill of the commit.
import { realpathSync } from "node:fs";
import { queryKey } from "../../core/cases/case.js";
import type { GitSnapshot } from "../../files/git/snapshot.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { groupBy } from "../../util/group-by.js";
import { memoize } from "../../util/memoize.js";
import { jaccard, words } from "../../util/text.js";
import type { ProjectState } from "./states.js";

/** Two skills that share so much of their words, or of their positive cases, are one that was renamed. */
const ALIKE = 0.5;

type Key = (skill: SkillFile, isNow: boolean) => string;

/** Gives each present skill's earlier self, if it had one. A skill that git does not have is its own. */
export function matchSkills(
  before: ProjectState,
  now: ProjectState,
  snapshot: GitSnapshot,
): Map<SkillFile, SkillFile> {
  const found = new Map<SkillFile, SkillFile>();
  const [earlier, present] = [new Set(before.skills), new Set(now.skills)];
  const match = (skill: SkillFile, old: SkillFile): void => {
    found.set(skill, old);
    present.delete(skill);
    earlier.delete(old);
  };
  const matchBy = (keyOf: Key): void => {
    const olds = groupBy(earlier, (skill) => keyOf(skill, false));
    for (const [key, [skill, ...namesakes]] of groupBy(present, (one) => keyOf(one, true))) {
      const [old, ...others] = olds.get(key) ?? [];
      if (skill && old && namesakes.length + others.length === 0) match(skill, old);
    }
  };
  const place: Key = ({ path }, isNow) => (isNow ? snapshot.copyOf(path) : realpathSync(path));

  matchBy((skill, isNow) => `${skill.name}\n${place(skill, isNow)}`);
  for (const skill of present) if (!snapshot.isVersioned(skill.path)) match(skill, skill);
  matchBy(({ name }) => name);
  matchBy(place);
  matchBy(({ description }) => description);

  const [traitsNow, traitsThen] = [traitsIn(now), traitsIn(before)];
  const pairs = [...present].flatMap((skill) =>
    [...earlier].map((old) => {
      const [a, b] = [traitsNow(skill), traitsThen(old)];
      return { skill, old, likeness: Math.max(jaccard(a.words, b.words), jaccard(a.positives, b.positives)) };
    }),
  );
  for (const { skill, old, likeness } of pairs.sort((a, b) => b.likeness - a.likeness))
    if (likeness >= ALIKE && present.has(skill) && earlier.has(old)) match(skill, old);
  return found;
}

function traitsIn({
  project,
}: ProjectState): (skill: SkillFile) => Record<"words" | "positives", Set<string>> {
  return memoize((skill: SkillFile) => ({
    words: new Set(words(`${skill.description} ${skill.body}`)),
    positives: new Set(
      project.cases
        .suiteOf(skill)
        .cases.flatMap(({ query, shouldTrigger }) => (shouldTrigger ? queryKey(query) : [])),
    ),
  }));
}
