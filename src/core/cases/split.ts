import seedrandom from "seedrandom";
import { groupBy } from "../../util/group-by.js";
import { memoize } from "../../util/memoize.js";
import { byId, caseId, SPLITS, type Split, type TriggerCase } from "./case.js";
import { groupNearDuplicates, wordsOfQuery } from "./near-duplicates.js";

export type BySplit<T> = Record<Split, T[]>;

export const MIN_POSITIVES_A_SIDE = 2;
/** With fewer cases, even a good rewrite is often inconclusive. */
export const SMALL_SUITE = 20;
const MIN_CASES_FOR_TEST = 40;

/** Seeded and stratified, by default by label. Near-duplicates share a side, and an author's own `split` stands. */
export function splitCases<T extends TriggerCase>(
  cases: readonly T[],
  seed: number,
  stratumOf: (item: T) => unknown = ({ shouldTrigger }) => shouldTrigger,
): BySplit<T> {
  const sides: BySplit<T> = { train: [], validation: [], test: [] };
  const random = seedrandom(String(seed));
  const free: { group: T[]; draw: number }[] = [];
  for (const group of nearDuplicateGroups(cases)) {
    const pinned = group.find(({ split }) => split)?.split;
    if (pinned) for (const member of group) sides[member.split ?? pinned].push(member);
    else free.push({ group, draw: random() });
  }

  const room = quotas(
    free.flatMap(({ group }) => group),
    stratumOf,
  );
  // Large groups go first, while there is still room to balance them.
  free.sort((a, b) => b.group.length - a.group.length || a.draw - b.draw);
  for (const { group } of free) {
    const roomOn = (side: Split): number => group.reduce((sum, member) => sum + room(member)[side], 0);
    const side = SPLITS.reduce((best, next) => (roomOn(next) > roomOn(best) ? next : best));
    for (const member of group) {
      room(member)[side]--;
      sides[side].push(member);
    }
  }
  return sides;
}

/** Groups of cases that are nearly the same, in an order that depends on content alone. */
export function nearDuplicateGroups<T extends TriggerCase>(cases: readonly T[]): T[][] {
  const entries = cases.map((item) => ({ item, id: caseId(item) })).sort(byId);
  return groupNearDuplicates(
    entries.map(({ item }) => item),
    ({ query }) => wordsOfQuery(query),
  );
}

/** For a case, how many more of its stratum each side should get. */
function quotas<T extends TriggerCase>(
  cases: readonly T[],
  stratumOf: (item: T) => unknown,
): (member: T) => Record<Split, number> {
  const positives = cases.filter(({ shouldTrigger }) => shouldTrigger).length;
  const withTest = cases.length >= MIN_CASES_FOR_TEST && positives >= SPLITS.length * MIN_POSITIVES_A_SIDE;
  const share = (count: number): Record<Split, number> => {
    const validation = Math.round(count * (withTest ? 0.25 : 0.4));
    const test = withTest ? validation : 0;
    return { train: count - validation - test, validation, test: withTest ? test : -Infinity };
  };
  const strata = groupBy(cases, stratumOf);
  const roomOf = memoize((stratum: unknown) => share(strata.get(stratum)?.length ?? 0));
  return (member) => roomOf(stratumOf(member));
}
