// A sibling's positives are this skill's hardest negatives.
import { byId, type Case, caseId, type Split, type TriggerCase } from "./cases.js";
import { digest } from "./digest.js";
import type { CaseResult } from "./documents.js";
import { areNearDuplicates, wordsOfQuery } from "./near-duplicates.js";
import { isWrong } from "./outcomes.js";
import type { ListedSkill, OfferedSkill } from "./ports.js";
import { countRequests } from "./requests.js";
import type { Sides } from "./split.js";
import { overlap, words } from "./text.js";

export interface Sibling extends OfferedSkill {
  cases?: readonly TriggerCase[] | undefined;
}

const LENDERS = 3;
/** Where the borrowed cases go, in turn. Six of them serve the search. */
const DEAL: readonly Split[] = [
  "train",
  "validation",
  "train",
  "test",
  "validation",
  "train",
  "test",
  "train",
];

export function borrowCases(
  skill: ListedSkill,
  siblings: readonly Sibling[],
  own: Sides<Case>,
  seed: number,
): Sides<Case> {
  const deal = DEAL.filter((side) => side !== "test" || own.test.length > 0);
  const positives = own.train.filter(({ shouldTrigger }) => shouldTrigger).map(({ query }) => query);
  const ground = [skill.name, skill.description, ...positives];
  const borrowed = nearestCases(ground, siblings, Object.values(own).flat(), {
    cases: deal.length,
    lenders: LENDERS,
  });
  const draw = ({ id }: Case): { id: string } => ({ id: digest(`${seed} ${id}`) });
  borrowed.sort((a, b) => byId(draw(a), draw(b)));
  const on = (side: Split): Case[] => borrowed.filter((_, index) => deal[index] === side);
  return { train: on("train"), validation: on("validation"), test: on("test") };
}

/** Takes in turn from the siblings nearest to `texts`, nearest case first. Each names its sibling in `expectedSkill`. */
export function nearestCases(
  texts: readonly string[],
  siblings: readonly Sibling[],
  own: readonly Case[],
  most: { cases: number; lenders: number },
): Case[] {
  const ground = new Set(words(texts.join(" ")));
  const offers = siblings
    .map((sibling) => offerOf(sibling, ground))
    .filter(({ cases }) => cases.length > 0)
    .sort((a, b) => b.nearness - a.nearness || (a.name < b.name ? -1 : 1));

  // A copy of an own positive would be mislabelled, and a copy of any own case could cross the split.
  const taken = own.map(({ query }) => wordsOfQuery(query));
  const borrowed: Case[] = [];
  while (borrowed.length < most.cases && offers.length > 0) {
    const [offer] = offers.splice(0, 1);
    const item = offer && takeFirstNew(offer.cases, taken);
    if (!item) continue;
    borrowed.push(item);
    offers.splice(most.lenders - 1, 0, offer);
  }
  return borrowed;
}

/** Why the borrowed cases count in F1 and the false-trigger rate, or null if they only guard the siblings. */
export function reasonToCount(
  ownValidation: readonly Case[],
  originalOnBorrowedTrain: readonly CaseResult[],
): string | null {
  if (originalOnBorrowedTrain.length === 0) return null;
  if (countRequests(ownValidation.filter(({ shouldTrigger }) => !shouldTrigger)) < 2) {
    return "validation has fewer than two negatives of its own";
  }
  const taken = originalOnBorrowedTrain.filter(isWrong).length;
  return taken >= 2 ? `the original fires on ${taken} of those in train` : null;
}

function offerOf(
  { name, description, cases = [] }: Sibling,
  ground: ReadonlySet<string>,
): { name: string; nearness: number; cases: Case[] } {
  const nearness = (text: string): number => overlap(ground, new Set(words(text)));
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
