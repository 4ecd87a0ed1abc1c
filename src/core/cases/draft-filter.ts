import type { TriggerCase } from "./case.js";
import type { Draft } from "./drafts.js";
import { areNearDuplicates, wordsOfQuery } from "./near-duplicates.js";
import { reviewCases } from "./review.js";
import type { Sibling } from "./sibling-negatives.js";

const LONGEST_QUERY = 2000;

/** The words of each request that a draft must not repeat. Several filters can share them. */
export type TakenRequests = Set<string>[];

/** Turns away the drafts that would add nothing, or mislead. */
export class DraftFilter {
  /** `disputed` is for the caller to count: those whose label a second reading did not confirm. */
  readonly dropped = { nearDuplicates: 0, unfit: 0, disputed: 0 };
  readonly #skill: string;
  readonly #siblingNames: readonly string[];
  readonly #taken: TakenRequests;
  readonly #siblingsOwn: Set<string>[];

  constructor(
    skill: string,
    siblings: readonly Sibling[],
    existing: readonly TriggerCase[],
    taken: TakenRequests = [],
  ) {
    this.#skill = skill;
    this.#siblingNames = siblings.map(({ name }) => name);
    this.#taken = taken;
    for (const { query } of existing) taken.push(wordsOfQuery(query));
    this.#siblingsOwn = siblings.flatMap(({ cases = [] }) => cases.map(({ query }) => wordsOfQuery(query)));
  }

  /** The draft in a tidy form, or null. One that passes makes its later near-duplicates fail. */
  pass({ query: given, shouldTrigger, expectedSkill }: Draft): Draft | null {
    const query = given.replace(/\r\n?/g, "\n").normalize("NFC").trim();
    const found = wordsOfQuery(query.slice(0, LONGEST_QUERY));
    const isNear = (others: readonly Set<string>[]): boolean =>
      others.some((other) => areNearDuplicates(found, other));
    const isUnfit =
      query.length > LONGEST_QUERY ||
      !/[\p{L}\p{N}]/u.test(query) ||
      /[^\P{Cc}\n\t]|\p{Cs}/u.test(query) ||
      // A query that names the skill says nothing of its description, whichever label it has.
      reviewCases(this.#skill, [{ query, shouldTrigger: true }], []).length > 0 ||
      (shouldTrigger && isNear(this.#siblingsOwn));
    if (isUnfit || isNear(this.#taken)) {
      this.dropped[isUnfit ? "unfit" : "nearDuplicates"]++;
      return null;
    }
    this.#taken.push(found);
    const sibling = this.#siblingNames.find((name) => !shouldTrigger && name === expectedSkill);
    return { query, shouldTrigger, expectedSkill: sibling ?? null };
  }
}
