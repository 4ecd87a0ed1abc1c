// What a rewrite fixed and broke, by whose cases those are.

import { changedRequests } from "../cases/requests.js";
import type { CaseResult } from "../schema/scores.js";
import type { RewriteChanges, SearchFinding } from "../schema/search.js";
import { changedCases, isScored, paired } from "./outcomes.js";

type ListedCase = SearchFinding["cases"][number];

/** Where a case was tried both in the search and in the held-out trials, the held-out result is taken. */
export function latestResults(searched: readonly CaseResult[], heldOut: readonly CaseResult[]): CaseResult[] {
  return [...new Map([...searched, ...heldOut].map((result) => [result.id, result])).values()];
}

/** Over every case that both descriptions were scored on. */
export function changesOf(
  cases: readonly ListedCase[],
  original: readonly CaseResult[],
  rewrite: readonly CaseResult[],
): RewriteChanges {
  const [before, after] = paired(original, rewrite);
  const countWhere = (test: (item: ListedCase) => boolean): RewriteChanges["author"] => {
    const ids = new Set(cases.filter(test).map(({ id }) => id));
    const scored = after.filter((result) => isScored(result) && ids.has(result.id));
    const { fixed, broken } = changedRequests(before, scored);
    return { cases: scored.length, fixed: fixed.length, broken: broken.length };
  };
  const brokenIds = new Set(changedCases(before, after).broken.map(({ id }) => id));
  return {
    author: countWhere(({ drafted, borrowedFrom }) => !drafted && borrowedFrom === null),
    drafted: countWhere(({ drafted }) => drafted),
    borrowed: countWhere(({ borrowedFrom }) => borrowedFrom !== null),
    broken: cases.filter(({ id }) => brokenIds.has(id)),
  };
}
