import { z } from "zod";
import { digest } from "../../util/digest.js";
import { compareText, oneLine } from "../../util/text.js";
import type { Origin } from "../diagnostics.js";

export const SPLITS = ["train", "validation", "test"] as const;
export type Split = (typeof SPLITS)[number];

export interface TriggerCase {
  query: string;
  shouldTrigger: boolean;
  /** On a negative case, the sibling that should be loaded. */
  expectedSkill?: string | null | undefined;
  /** Pins the case to one side of the split. */
  split?: Split | undefined;
  /** A model gave the label. Such cases are also scored apart. */
  modelLabelled?: boolean | undefined;
  /** Where it is written, for messages. */
  origin?: Origin | undefined;
}

export const triggerCase = z.object({
  query: z.string().regex(/\S/, "expected text, not an empty string"),
  shouldTrigger: z.boolean(),
  expectedSkill: z.string().nullish(),
  split: z.enum(SPLITS).optional(),
  modelLabelled: z.boolean().optional(),
  origin: z.object({ file: z.string(), line: z.int() }).optional(),
});

/** A case that is ready to be scored. */
export interface Case extends TriggerCase {
  id: string;
  expectedSkill: string | null;
  modelLabelled: boolean;
  /** Written during this run. It gets a single trial, since a new case tells more than a repeat and costs less. */
  drafted?: boolean;
}

/** A case whose type says which side it is on, so that one from validation or test cannot be given to a proposer. */
export type CaseIn<Side extends Split> = Case & { split: Side };

export type Sides = { [Side in Split]: CaseIn<Side>[] };

export function markSides(sides: Record<Split, Case[]>): Sides {
  const mark = <Side extends Split>(split: Side): CaseIn<Side>[] =>
    sides[split].map((item) => ({ ...item, split }));
  return { train: mark("train"), validation: mark("validation"), test: mark("test") };
}

export function caseId({ query, shouldTrigger }: TriggerCase): string {
  return digest(`${shouldTrigger}\n${oneLine(query)}`, 12);
}

/** What a recorded trial is matched to its case by. */
export function queryKey(query: string): string {
  return oneLine(query).normalize();
}

export function byId(a: { id: string }, b: { id: string }): number {
  return compareText(a.id, b.id);
}

/** Gives ids, and counts a repeated case once: a copy is no new evidence. */
export function prepareCases(cases: readonly TriggerCase[], siblingNames: readonly string[]): Case[] {
  const prepared = new Map<string, Case>();
  for (const given of cases) {
    const id = caseId(given);
    const earlier = prepared.get(id);
    const named = given.shouldTrigger ? null : given.expectedSkill;
    prepared.set(id, {
      id,
      query: given.query,
      shouldTrigger: given.shouldTrigger,
      expectedSkill: earlier?.expectedSkill ?? (named && siblingNames.includes(named) ? named : null),
      split: earlier?.split ?? given.split,
      modelLabelled: given.modelLabelled === true && earlier?.modelLabelled !== false,
    });
  }
  return [...prepared.values()];
}
