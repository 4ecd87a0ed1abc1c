// Drafts are cases that a model writes and labels. This is what a drafter is told, and how many it is asked for.

import type { Call, ListedSkill, Provider } from "../ports.js";
import type { TriggerCase } from "./case.js";

export interface LabelCounts {
  positives: number;
  negatives: number;
}

/** A skill with every description of it cut out. Cases that were made from a description would flatter it. */
export interface BlindSkill {
  name: string;
  body: string;
  /** Nearest first. */
  siblings: ListedSkill[];
}

interface BriefBase extends BlindSkill, LabelCounts {
  /** The queries drafted so far. The author's cases are left out, or the drafter would write more like them. */
  drafted: string[];
}

/** For cases that judge a rewrite. It has no place for a description or a result. */
export interface BlindBrief extends BriefBase {
  purpose: "validation" | "test";
  description?: never;
}

/** For cases that a proposer learns from. They may aim at the description's gaps. */
export interface ProbingBrief extends BriefBase {
  purpose: "train";
  description: string;
}

export type DraftBrief = BlindBrief | ProbingBrief;

export type Draft = Pick<TriggerCase, "query" | "shouldTrigger" | "expectedSkill">;

export interface Drafter extends Provider {
  /** An empty list means that it has no more. */
  draft(brief: DraftBrief, call: Call): Promise<Draft[]>;
  /** A second reading: for each query, whether it should trigger the skill, or null if that is unclear. */
  relabel?: (skill: BlindSkill, queries: readonly string[], call: Call) => Promise<(boolean | null)[]>;
  /** How many drafts make a request worth its fixed cost. A search asks for these, though it may need fewer. */
  preferredCounts: LabelCounts;
  /** About how many dollars a request and its second reading cost, or null if that is unknown. */
  priceOf(skill: BlindSkill, counts: LabelCounts): number | null;
}

export function mapLabels(count: (label: keyof LabelCounts) => number): LabelCounts {
  return { positives: count("positives"), negatives: count("negatives") };
}

export function labelOf({ shouldTrigger }: Draft): keyof LabelCounts {
  return shouldTrigger ? "positives" : "negatives";
}

export function countLabels(cases: readonly Draft[]): LabelCounts {
  return mapLabels((label) => cases.filter((item) => labelOf(item) === label).length);
}

export function totalOf({ positives, negatives }: LabelCounts): number {
  return positives + negatives;
}

/** `count` more cases, shared so as to even out the two labels. Each gets at least a quarter. */
export function countsWanted(existing: readonly Draft[], count: number): LabelCounts {
  const least = Math.floor(count / 4);
  const positives = Math.min(
    Math.max(Math.ceil((existing.length + count) / 2) - countLabels(existing).positives, least),
    count - least,
  );
  return { positives, negatives: count - positives };
}

/** The drafts that bring `existing` up to the size of `target`, and each label up to half of its own. */
export function countsToTopUp(existing: readonly Draft[], target: LabelCounts): LabelCounts {
  const have = countLabels(existing);
  const room = Math.max(0, totalOf(target) - existing.length);
  const positives = Math.min(room, Math.max(0, target.positives - have.positives));
  const share = { positives, negatives: room - positives };
  return mapLabels((label) => Math.max(share[label], target[label] / 2 - have[label]));
}
