// What a drafter is told of a skill. Only here can a description enter a brief.

import type { Split, TriggerCase } from "../../core/cases/case.js";
import type { BlindSkill, DraftBrief, Drafter, LabelCounts } from "../../core/cases/drafts.js";
import type { Subject } from "../../core/cases/subject.js";
import type { Skill } from "../../core/ports.js";
import { CUSTOM } from "../../core/provider-names.js";
import { stemsOf } from "../../util/bm25.js";
import { createQuotationRemover } from "../../util/quotations.js";
import { jaccard } from "../../util/text.js";

/**
 * Many a body repeats the description, so its passages are cut out. Of the `others` that are to be tried, only a
 * whole copy is: a good rewrite takes its words from the body, and the drafter must still read those.
 */
function createDescriptionRemover(
  { description }: Skill,
  others: readonly string[],
): (text: string) => string {
  const removers = [
    createQuotationRemover(description),
    ...others.map((text) => createQuotationRemover(text, true)),
  ];
  return (text) => removers.reduce((rest, remove) => remove(rest), text);
}

export function blindBodyOf(skill: Skill, others: readonly string[] = []): string {
  return createDescriptionRemover(skill, others)(skill.body).trim();
}

export function blindSkillOf(
  { skill, siblings }: Subject<TriggerCase>,
  others: readonly string[] = [],
): BlindSkill {
  const withoutDescriptions = createDescriptionRemover(skill, others);
  const body = withoutDescriptions(skill.body).trim();
  const nearestFirst = byNearness(
    `${skill.name} ${body}`,
    siblings,
    (one) => `${one.name} ${one.description}`,
  );
  return {
    name: skill.name,
    body,
    siblings: nearestFirst.map(({ name, description }) => ({
      name,
      description: withoutDescriptions(description),
    })),
  };
}

/** A brief for train cases has the description and the whole body of `uncut`. Any other has nothing of it. */
export function buildDraftBrief(
  purpose: Split,
  blind: BlindSkill,
  uncut: Skill,
  asked: LabelCounts & { drafted: string[] },
): DraftBrief {
  const common = { ...blind, ...asked };
  return purpose === "train"
    ? { purpose, ...common, description: uncut.description, body: uncut.body }
    : { purpose, ...common };
}

/** Null if it can. A program's own drafter may have other sources than the body. */
export function whyCannotDraft(
  drafter: Drafter,
  skill: Skill,
  others: readonly string[] = [],
  file = `The SKILL.md of ${skill.name}`,
): string | null {
  return drafter.name === CUSTOM || /[\p{L}\p{N}]/u.test(blindBodyOf(skill, others).replace(/^#.*/gm, ""))
    ? null
    : `${file} says nothing beside its description, and cases drafted from that would flatter it. Write the skill's body first.`;
}

export function byNearness<T>(reference: string, items: readonly T[], textOf: (item: T) => string): T[] {
  const own = stemsOf(reference);
  return items
    .map((item) => ({ item, nearness: jaccard(own, stemsOf(textOf(item))) }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ item }) => item);
}
