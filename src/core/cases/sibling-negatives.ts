// A sibling's positives are this skill's hardest negatives. Results and the manual call them borrowed cases.

import { shuffled } from "../../util/shuffle.js";
import { jaccard, words } from "../../util/text.js";
import type { ListedSkill, OfferedSkill } from "../ports.js";
import type { CaseResult } from "../schema/scores.js";
import { isWrong } from "../scoring/outcomes.js";
import { byId, type Case, caseId, type Split, type TriggerCase } from "./case.js";
import { areNearDuplicates, wordsOfQuery } from "./near-duplicates.js";
import { countRequests } from "./requests.js";
import type { BySplit } from "./split.js";

export interface Sibling extends OfferedSkill {
  cases?: readonly TriggerCase[] | undefined;
}

const NEAREST_SIBLINGS = 3;
/** Where the sibling negatives go, in turn. Six of them serve the search. */
const SPLIT_ORDER: readonly Split[] = [
  "train",
  "validation",
  "train",
  "test",
  "validation",
  "train",
  "test",
  "train",
];

export function selectSiblingNegatives(
  skill: ListedSkill,
  siblings: readonly Sibling[],
  own: BySplit<Case>,
  seed: number,
): BySplit<Case> {
  const splitOrder = SPLIT_ORDER.filter((side) => side !== "test" || own.test.length > 0);
  const positives = own.train.filter(({ shouldTrigger }) => shouldTrigger).map(({ query }) => query);
  const reference = [skill.name, skill.description, ...positives];
  const chosen = nearestSiblingCases(reference, siblings, Object.values(own).flat(), {
    cases: splitOrder.length,
    siblings: NEAREST_SIBLINGS,
  });
  const drawn = shuffled(chosen, ({ id }) => `${seed} ${id}`);
  const on = (side: Split): Case[] => drawn.filter((_, index) => splitOrder[index] === side);
  return { train: on("train"), validation: on("validation"), test: on("test") };
}

/** Takes in turn from the siblings nearest to `texts`, nearest case first. Each names its sibling in `expectedSkill`. */
export function nearestSiblingCases(
  texts: readonly string[],
  siblings: readonly Sibling[],
  own: readonly Case[],
  most: { cases: number; siblings: number },
): Case[] {
  const reference = new Set(words(texts.join(" ")));
  const queue = siblings
    .map((sibling) => rankedCasesOf(sibling, reference))
    .filter(({ cases }) => cases.length > 0)
    .sort((a, b) => b.nearness - a.nearness || (a.name < b.name ? -1 : 1));

  // A copy of an own positive would be mislabelled, and a copy of any own case could cross the split.
  const taken = own.map(({ query }) => wordsOfQuery(query));
  const chosen: Case[] = [];
  while (chosen.length < most.cases && queue.length > 0) {
    const [next] = queue.splice(0, 1);
    const item = next && takeFirstNew(next.cases, taken);
    if (!item) continue;
    chosen.push(item);
    queue.splice(most.siblings - 1, 0, next);
  }
  return chosen;
}

/** Why the sibling negatives count in F1 and the false-trigger rate, or null if they only check for a sibling regression. */
export function whyScoreSiblingNegatives(
  ownValidation: readonly Case[],
  originalOnSiblingTrain: readonly CaseResult[],
): string | null {
  if (originalOnSiblingTrain.length === 0) return null;
  if (countRequests(ownValidation.filter(({ shouldTrigger }) => !shouldTrigger)) < 2) {
    return "validation has fewer than two negatives of its own";
  }
  const taken = originalOnSiblingTrain.filter(isWrong).length;
  return taken >= 2 ? `the old description takes ${taken} of those in train` : null;
}

function rankedCasesOf(
  { name, description, cases = [] }: Sibling,
  reference: ReadonlySet<string>,
): { name: string; nearness: number; cases: Case[] } {
  const nearness = (text: string): number => jaccard(reference, new Set(words(text)));
  const positives = cases.filter(({ shouldTrigger }) => shouldTrigger);
  return {
    name,
    nearness: nearness([name, description, ...positives.map(({ query }) => query)].join(" ")),
    cases: positives
      .map((item) => ({ ...item, id: caseId({ ...item, shouldTrigger: false }), near: nearness(item.query) }))
      .sort((a, b) => b.near - a.near || byId(a, b))
      .map(({ id, query, modelLabelled = false }) => ({
        id,
        query,
        shouldTrigger: false,
        expectedSkill: name,
        modelLabelled,
      })),
  };
}

function takeFirstNew(cases: Case[], taken: Set<string>[]): Case | undefined {
  for (let item = cases.shift(); item; item = cases.shift()) {
    const found = wordsOfQuery(item.query);
    if (taken.some((other) => areNearDuplicates(found, other))) continue;
    taken.push(found);
    return item;
  }
  return undefined;
}
