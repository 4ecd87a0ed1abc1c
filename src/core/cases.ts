import { z } from "zod";
import { digest } from "./digest.js";
import { excerpt, oneLine } from "./text.js";

export const SPLITS = ["train", "validation", "test"] as const;
export type Split = (typeof SPLITS)[number];

export interface TriggerCase {
  query: string;
  shouldTrigger: boolean;
  /** On a negative case, the sibling that should be loaded. */
  expectedSkill?: string | null | undefined;
  /** Pins the case to one side of the split. */
  split?: Split | undefined;
}

export const triggerCase = z.object({
  query: z.string().regex(/\S/, "expected text, not an empty string"),
  shouldTrigger: z.boolean(),
  expectedSkill: z.string().nullish(),
  split: z.enum(SPLITS).optional(),
});

/** A case that is ready to be scored. */
export interface Case extends TriggerCase {
  id: string;
  expectedSkill: string | null;
}

export function caseId({ query, shouldTrigger }: TriggerCase): string {
  return digest(`${shouldTrigger}\n${oneLine(query)}`, 12);
}

export function byId(a: { id: string }, b: { id: string }): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

/** Gives ids, and counts a repeated case once: a copy is no new evidence. */
export function prepareCases(
  cases: readonly TriggerCase[],
  siblingNames: readonly string[],
): { cases: Case[]; warnings: string[] } {
  const prepared = new Map<string, Case>();
  const warnings: string[] = [];
  const absent = new Set<string>();
  for (const given of cases) {
    const id = caseId(given);
    const twin = prepared.get(id);
    if (twin) {
      warnings.push(
        `${excerpt(given.query)} is listed more than once, and is counted once. Remove the copy.`,
      );
    } else if (prepared.has(caseId({ ...given, shouldTrigger: !given.shouldTrigger }))) {
      warnings.push(
        `${excerpt(given.query)} is both a positive and a negative, so one must fail. Remove one.`,
      );
    }
    const named = given.shouldTrigger ? null : given.expectedSkill;
    if (named && !siblingNames.includes(named)) absent.add(named);
    prepared.set(id, {
      id,
      query: given.query,
      shouldTrigger: given.shouldTrigger,
      expectedSkill: twin?.expectedSkill ?? (named && !absent.has(named) ? named : null),
      split: twin?.split ?? given.split,
    });
  }
  if (absent.size > 0) {
    warnings.push(
      `Some cases expect a skill that is not among the siblings (${[...absent].join(", ")}). They count as plain negatives.`,
    );
  }
  return { cases: [...prepared.values()], warnings };
}
