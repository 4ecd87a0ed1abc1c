// The points test, by which a rewrite is proven on cases that its writer never saw. docs/method.md has the guarantee.

import type { LabelCounts } from "../cases/drafts.js";
import type { CaseResult } from "../schema/scores.js";
import { sum } from "../scoring/metrics.js";
import { isRight, isScored } from "../scoring/outcomes.js";

const POINTS = { fixed: 1, newMiss: -2, newFalseTrigger: -3 };

/** Points are looked at only after a whole batch. A part of one could favour a rewrite that fires on everything. */
export const BATCH: LabelCounts = { positives: 4, negatives: 2 };
export const MOST_BATCHES = 15;

/**
 * For the first, second and third finalist. Luck reaches a bar with a chance of at most 1.618^-bar, and these sum to 0.048.
 * `slack` is how far it may fall behind the pace before it is dropped. That only saves trials.
 */
export const RANKS = [
  { bar: 7, slack: 3 },
  { bar: 10, slack: 1.5 },
  { bar: 11, slack: 1 },
] as const;
const PACE_PER_BATCH = 0.5;

export type Rank = (typeof RANKS)[number];

export interface Points {
  cases: number;
  fixed: number;
  broken: number;
  unscored: number;
  /** Over the scored cases. */
  scored: number;
  /** With each unscored case taken as broken, so that no error can help a rewrite to its bar. */
  atWorst: number;
}

/** Both descriptions' results on one request, which may have several spellings. */
export type RequestResults = readonly [before: readonly CaseResult[], after: readonly CaseResult[]];

export function countPoints(requests: readonly RequestResults[]): Points {
  const changes = requests.map(([before, after]) => ({
    loss: before[0]?.shouldTrigger ? POINTS.newMiss : POINTS.newFalseTrigger,
    gain: [...before, ...after].every(isScored)
      ? after.filter(isRight).length - before.filter(isRight).length
      : null,
  }));
  const fixed = changes.filter(({ gain }) => gain !== null && gain > 0);
  const broken = changes.filter(({ gain }) => gain !== null && gain < 0);
  const unscored = changes.filter(({ gain }) => gain === null);
  const scored = POINTS.fixed * fixed.length + sum(broken.map(({ loss }) => loss));
  return {
    cases: requests.length,
    fixed: fixed.length,
    broken: broken.length,
    unscored: unscored.length,
    scored,
    atWorst: scored + sum(unscored.map(({ loss }) => loss)),
  };
}

/** Errors never cause a drop, since "nothing is better" would then rest on them. */
export function hasFallenBehind({ scored }: Points, batches: number, { slack }: Rank): boolean {
  return scored < PACE_PER_BATCH * batches - slack;
}
