import type { Case } from "../../core/cases.js";
import type { CaseResult } from "../../core/documents.js";
import { isScored } from "../../core/outcomes.js";
import type { Brief, EarlierCandidate, ListedSkill, Skill } from "../../core/ports.js";
import { overlap, words } from "../../core/text.js";

export function briefFor(
  round: number,
  known: {
    skill: Skill;
    siblings: readonly ListedSkill[];
    train: readonly CaseResult[];
    borrowed: readonly Case[];
    earlier: EarlierCandidate[];
  },
  { goal, keep, maxLength, count }: Pick<Brief, "goal" | "keep" | "maxLength" | "count">,
): Brief {
  const { name, description, body } = known.skill;
  const train = known.train.filter(isScored).map((result) => ({
    ...result,
    split: "train" as const,
    borrowedFrom: known.borrowed.find(({ id }) => id === result.id)?.expectedSkill ?? null,
  }));
  // A copy, since the proposer may be a user's own code.
  return structuredClone({
    round,
    goal,
    skill: { name, description, body },
    siblings: nearestFirst(known.siblings, known.skill, train),
    train,
    earlier: known.earlier,
    count,
    keep,
    maxLength,
  });
}

/** By how many train cases a sibling won or should win, then by shared words. */
function nearestFirst(
  siblings: readonly ListedSkill[],
  skill: Skill,
  train: readonly CaseResult[],
): ListedSkill[] {
  const own = new Set(words([skill.name, skill.description, ...train.map(({ query }) => query)].join(" ")));
  return siblings
    .map(({ name, description }) => ({
      sibling: { name, description },
      nearness:
        train.filter((result) => result.loadedInstead === name || result.expectedSkill === name).length +
        overlap(own, new Set(words(`${name} ${description}`))),
    }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ sibling }) => sibling);
}
