// A search with a drafter function, on an agent whose every answer a test chooses.
import { agentOf, inTurn, TARGET } from "./simulated.js";

export const ORIGINAL = "The original.";

/** Drafts such as "train-p0" and "validation-n3". The numbers count on within each purpose and label. */
export function numberedDrafter(most = {}) {
  return ({ purpose, positives, negatives, drafted }) =>
    Object.entries({ p: positives, n: negatives }).flatMap(([kind, count]) => {
      const prefix = `${purpose}-${kind}`;
      const first = drafted.filter((query) => query.startsWith(prefix)).length;
      const length = Math.min(count, (most[purpose] ?? Infinity) - first);
      return Array.from({ length }, (_, index) => ({
        query: `${prefix}${first + index}`,
        shouldTrigger: kind === "p",
      }));
    });
}

export const isPositive = (query) => /(?:^|-)p\d/.test(query);

/** The queries of one kind from `first` on, as in `range("validation-p", 3)`. */
export const range = (prefix, length, first = 0) =>
  Array.from({ length }, (_, index) => `${prefix}${first + index}`);

/**
 * `errors` has, for each description, the queries that it gets wrong. The first is the original's, and the
 * others are proposed one a round. Besides, the original misses train-p0 and train-p1, and the others train-p1.
 */
export function draftedSearch(original, ...candidates) {
  const texts = candidates.map((_, index) => `Candidate ${"x".repeat(index + 1)}.`);
  const errors = new Map([
    [ORIGINAL, ["train-p0", "train-p1", ...original]],
    ...candidates.map((own, index) => [texts[index], ["train-p1", ...own]]),
  ]);
  return {
    skill: { name: TARGET, description: ORIGINAL, body: "The body." },
    agent: agentOf((description, query) => errors.get(description).includes(query) !== isPositive(query)),
    proposer: inTurn(...texts),
    drafter: numberedDrafter(),
  };
}

export const candidatesOf = ({ rounds }) => rounds.flatMap(({ candidates }) => candidates);
