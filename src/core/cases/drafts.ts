// Cases that a model drafts, and which of them are worth keeping.

import type { Call, ListedSkill, Provider } from "../ports.js";
import type { TriggerCase } from "./case.js";
import { areNearDuplicates, wordsOfQuery } from "./near-duplicates.js";
import { reviewCases } from "./review.js";

const LONGEST_QUERY = 2000;

export interface LabelCounts {
  positives: number;
  negatives: number;
}

/** All that the drafting model may know. It has no place for the description: cases made from it would flatter it. */
export interface DraftBrief extends LabelCounts {
  name: string;
  body: string;
  /** Nearest first. */
  siblings: ListedSkill[];
  /** What a model has drafted before. The author's cases are kept from it, or it would write more like them. */
  drafted: string[];
}

export interface Drafter extends Provider {
  draft(brief: DraftBrief, call: Call): Promise<TriggerCase[]>;
  /** About how many dollars it costs, or null if that is unknown. */
  priceOf(brief: DraftBrief): number | null;
}

/** `count` more cases, shared so as to even out the two labels. Each gets at least a quarter. */
export function countsWanted(existing: readonly TriggerCase[], count: number): LabelCounts {
  const existingPositives = existing.filter(({ shouldTrigger }) => shouldTrigger).length;
  const least = Math.floor(count / 4);
  const positives = Math.min(
    Math.max(Math.ceil((existing.length + count) / 2) - existingPositives, least),
    count - least,
  );
  return { positives, negatives: count - positives };
}

/** Takes drafts until it has the counts, and turns away those that would add nothing or mislead. */
export class DraftFilter {
  readonly kept: TriggerCase[] = [];
  readonly dropped = { nearDuplicates: 0, unfit: 0 };
  readonly missing: LabelCounts;
  readonly #skill: string;
  readonly #siblingNames: readonly string[];
  readonly #taken: Set<string>[];
  readonly #siblingsOwn: Set<string>[];

  constructor(
    skill: string,
    siblings: readonly { name: string; cases?: readonly TriggerCase[] | undefined }[],
    existing: readonly TriggerCase[],
    wanted: LabelCounts,
  ) {
    this.missing = { ...wanted };
    this.#skill = skill;
    this.#siblingNames = siblings.map(({ name }) => name);
    this.#taken = existing.map(({ query }) => wordsOfQuery(query));
    this.#siblingsOwn = siblings.flatMap(({ cases = [] }) => cases.map(({ query }) => wordsOfQuery(query)));
  }

  add({ query: given, shouldTrigger, expectedSkill, modelLabelled }: TriggerCase): void {
    const label = shouldTrigger ? "positives" : "negatives";
    if (this.missing[label] === 0) return;
    const query = given.replace(/\r\n?/g, "\n").normalize("NFC").trim();
    const found = wordsOfQuery(query);
    const isNear = (others: readonly Set<string>[]): boolean =>
      others.some((other) => areNearDuplicates(found, other));
    const isUnfit =
      !/[\p{L}\p{N}]/u.test(query) ||
      query.length > LONGEST_QUERY ||
      /[^\P{Cc}\n\t]|\p{Cs}/u.test(query) ||
      reviewCases(this.#skill, [{ query, shouldTrigger }], []).length > 0 ||
      (shouldTrigger && isNear(this.#siblingsOwn));
    if (isUnfit) this.dropped.unfit++;
    else if (isNear(this.#taken)) this.dropped.nearDuplicates++;
    else {
      const sibling = this.#siblingNames.find((name) => !shouldTrigger && name === expectedSkill);
      this.kept.push({ query, shouldTrigger, expectedSkill: sibling ?? null, modelLabelled });
      this.#taken.push(found);
      this.missing[label]--;
    }
  }
}
