import type { TriggerCase } from "../../core/cases/case.js";
import type { BlindSkill, Drafter } from "../../core/cases/drafts.js";
import type { Subject } from "../../core/cases/subject.js";
import { CUSTOM } from "../../core/provider-names.js";
import { keywordsOf } from "../../util/bm25.js";
import { createQuotationRemover } from "../../util/quotations.js";
import { jaccard } from "../../util/text.js";

/**
 * Many a body repeats the description, so its passages are cut out. Of the `others` that are to be tried, only a
 * whole copy is: a good rewrite takes its words from the body, and the drafter must still read those.
 */
export function blindSkillOf(
  { skill, siblings }: Subject<TriggerCase>,
  others: readonly string[] = [],
): BlindSkill {
  const removers = [
    createQuotationRemover(skill.description),
    ...others.map((text) => createQuotationRemover(text, true)),
  ];
  const withoutDescriptions = (text: string): string => removers.reduce((rest, remove) => remove(rest), text);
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

/** Null if it can. A program's own drafter may have other sources than the body. */
export function whyCannotDraft(
  drafter: Drafter,
  { name, body }: BlindSkill,
  file = `The SKILL.md of ${name}`,
): string | null {
  return drafter.name === CUSTOM || /[\p{L}\p{N}]/u.test(body.replace(/^#.*/gm, ""))
    ? null
    : `${file} says nothing beside its description, and cases drafted from that would flatter it. Write the skill's body first.`;
}

export function byNearness<T>(reference: string, items: readonly T[], textOf: (item: T) => string): T[] {
  const stems = (text: string): Set<string> => new Set(keywordsOf(text).counts.keys());
  const own = stems(reference);
  return items
    .map((item) => ({ item, nearness: jaccard(own, stems(textOf(item))) }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ item }) => item);
}
