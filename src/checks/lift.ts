// What a skill adds, with 95% intervals. Scores run from 0 to 1, and may lie between.
import type { Lift, Rate } from "../core/schema/check-documents.js";
import { sum, wilson, Z_95 } from "../core/scoring/metrics.js";

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** Means of the same scores in another order may differ in their last digits. */
export const rounded = (value: number): number => Number(value.toFixed(9)) + 0;

export function rateOf(shares: readonly number[]): Rate | null {
  const cases = shares.length;
  return cases === 0 ? null : { value: rounded(mean(shares)), interval: wilson(sum(shares), cases), cases };
}

/** On one case, from its trials in each arm: Newcombe's (1998) hybrid of two Wilson intervals. */
export function liftOverTrials(withSkill: readonly number[], without: readonly number[]): Lift | null {
  const [first, second] = [rateOf(withSkill), rateOf(without)];
  if (!first || !second) return null;
  const value = rounded(first.value - second.value);
  const reach = (own: 0 | 1, other: 0 | 1): number =>
    Math.hypot(first.value - first.interval[own], second.value - second.interval[other]);
  return { value, interval: [Math.max(-1, value - reach(0, 1)), Math.min(1, value + reach(1, 0))] };
}

/**
 * On several cases, from the lift of each, since a case's trials are not independent evidence.
 * It adds one case won and one lost (Bonett and Price, 2012), so that a few that agree prove little.
 */
export function liftOverCases(lifts: readonly number[]): Lift | null {
  if (lifts.length === 0) return null;
  const padded = [...lifts, 1, -1];
  const [value, centre] = [rounded(mean(lifts)), mean(padded)];
  const reach = (Z_95 * Math.sqrt(sum(padded.map((lift) => (lift - centre) ** 2)))) / padded.length;
  return {
    value,
    interval: [Math.max(-1, Math.min(value, centre - reach)), Math.min(1, Math.max(value, centre + reach))],
  };
}
