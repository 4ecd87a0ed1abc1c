// One request in several spellings is one piece of evidence. Scores count every case; tests and their counts do not.

import { groupBy } from "../../util/group-by.js";
import { memoize } from "../../util/memoize.js";
import type { CaseResult } from "../schema/scores.js";
import { changedCases, isRight, isScored } from "../scoring/outcomes.js";
import { byId, type TriggerCase } from "./case.js";
import { groupNearDuplicates, wordsOfQuery } from "./near-duplicates.js";

type Labelled = Pick<TriggerCase, "query" | "shouldTrigger">;

/** This keeps the time linear. Only a suite of thousands of cases, made of few words, can reach it. */
const MOST_MISSES = 2000;

const wordingOf = memoize((query: string) => {
  // Finding the words of a long text without spaces takes more than linear time, so it is cut up first.
  const words = wordsOfQuery(query.replace(/\S{1,1000}/gu, "$& "));
  return { words, key: [...words].sort().join(" ") };
}, 20_000);

/** The cases, grouped by request. A positive and its near miss are two requests, however alike their words. */
export function byRequest<T extends Labelled>(cases: readonly T[]): T[][] {
  return [...groupBy(cases, ({ shouldTrigger }) => shouldTrigger).values()].flatMap((sameLabel) => {
    const worded = sameLabel.map((item) => ({ item, wording: wordingOf(item.query) }));
    const sameWords = [...groupBy(worded, ({ wording }) => wording.key).values()];
    return groupNearDuplicates(sameWords, ([first]) => first?.wording.words ?? new Set(), MOST_MISSES).map(
      (group) => group.flat().map(({ item }) => item),
    );
  });
}

export function countRequests(cases: readonly Labelled[]): number {
  return byRequest(cases).length;
}

/**
 * The spelling that stands for a request: the one that moved furthest in the direction of their sum.
 * If gains and losses cancel out, it is one that did not move, or none.
 */
export function representativeOf<T>(spellings: readonly T[], gainOf: (spelling: T) => number): T | undefined {
  // Rounded, since thirds need not add up to exactly 0.
  const direction = Math.sign(Math.round(1e9 * spellings.reduce((sum, one) => sum + gainOf(one), 0)));
  if (direction === 0) return spellings.find((one) => gainOf(one) === 0);
  return spellings.reduce((best, next) => (direction * (gainOf(next) - gainOf(best)) > 0 ? next : best));
}

/** The cases that both sides scored, with one for each request. */
export function onePerRequest(
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): [before: CaseResult[], after: CaseResult[]] {
  const earlier = new Map(before.filter(isScored).map((result) => [result.id, result]));
  const partnerOf = ({ id }: CaseResult): CaseResult => earlier.get(id) as CaseResult;
  const shared = after.filter((result) => isScored(result) && earlier.has(result.id));
  const chosen = byRequest(shared).flatMap(
    (spellings) =>
      representativeOf(
        spellings.sort(byId),
        (one) => Number(isRight(one)) - Number(isRight(partnerOf(one))),
      ) ?? [],
  );
  return [chosen.map(partnerOf), chosen];
}

/** As `changedCases`, with one case for each request. */
export function changedRequests(
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): ReturnType<typeof changedCases> {
  return changedCases(...onePerRequest(before, after));
}
