import type { CaseResult, Interval, Rates, Score, ScoredCases } from "../schema/scores.js";
import { isRight, isScored } from "./outcomes.js";

type Confusion = Record<"tp" | "fp" | "fn" | "tn", number>;

export type Metric = keyof Rates["intervals"];

export const Z_95 = 1.959964;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function scoreOf(results: readonly CaseResult[]): Score | null {
  const scored = results.filter(isScored);
  if (scored.length === 0) return null;
  const counts = confusion(scored, (result) => Number(isRight(result) === result.shouldTrigger));
  // Each case weighs one, shared among its trials, since they are not independent evidence.
  const shares = confusion(scored, ({ fired, runs }) => fired / runs);
  return {
    ...ratesOf(counts),
    counts: { ...counts, unscored: results.length - scored.length },
    trialLevel: ratesOf(shares),
  };
}

export function summarize(cases: CaseResult[]): ScoredCases {
  const outcomes = { correct: 0, miss: 0, misroute: 0, false_positive: 0, unscored: 0 };
  for (const { outcome } of cases) outcomes[outcome]++;
  return { score: scoreOf(cases), byLabeller: scoresByLabeller(cases), outcomes, cases };
}

export function scoresByLabeller(cases: readonly CaseResult[]): ScoredCases["byLabeller"] {
  const part = (wanted: boolean): CaseResult[] =>
    cases.filter(({ modelLabelled }) => modelLabelled === wanted);
  return part(true).length > 0 ? { author: scoreOf(part(false)), model: scoreOf(part(true)) } : null;
}

export function f1Of({ tp, fp, fn }: Omit<Confusion, "tn">): number {
  return ratio(2 * tp, 2 * tp + fp + fn);
}

/** Orders scores best first: by F1, then by fewer false triggers. */
export function compareScores(a: Score, b: Score): number {
  return b.f1 - a.f1 || a.falseTriggerRate - b.falseTriggerRate;
}

/** Only a ratio of no cases has the whole range as its interval. Without a positive there is no recall, and so no F1. */
export function isDefined(rates: Rates, metric: Metric): boolean {
  const [low, high] = rates.intervals[metric === "f1" ? "recall" : metric];
  return high - low < 1;
}

/** The 95% score interval (Wilson, 1927). */
export function wilson(successes: number, total: number): Interval {
  if (total === 0) return [0, 1];
  const centre = successes + Z_95 ** 2 / 2;
  const reach = Z_95 * Math.sqrt((successes * (total - successes)) / total + Z_95 ** 2 / 4);
  const scale = total + Z_95 ** 2;
  return [successes === 0 ? 0 : (centre - reach) / scale, successes === total ? 1 : (centre + reach) / scale];
}

function confusion(results: readonly CaseResult[], firing: (result: CaseResult) => number): Confusion {
  const counts = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const result of results) {
    counts[result.shouldTrigger ? "tp" : "fp"] += firing(result);
    counts[result.shouldTrigger ? "fn" : "tn"] += 1 - firing(result);
  }
  return counts;
}

function ratesOf({ tp, fp, fn, tn }: Confusion): Rates {
  // F1 is no proportion, but J = tp / (tp + fp + fn) is one, and F1 = 2J / (1 + J).
  const [low, high] = wilson(tp, tp + fp + fn);
  return {
    precision: ratio(tp, tp + fp),
    recall: ratio(tp, tp + fn),
    f1: f1Of({ tp, fp, fn }),
    falseTriggerRate: ratio(fp, fp + tn),
    intervals: {
      precision: wilson(tp, tp + fp),
      recall: wilson(tp, tp + fn),
      f1: [(2 * low) / (1 + low), (2 * high) / (1 + high)],
      falseTriggerRate: wilson(fp, fp + tn),
    },
  };
}

function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
