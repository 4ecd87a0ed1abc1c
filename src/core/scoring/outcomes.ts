import type { Case } from "../cases/case.js";
import type { RunHeader } from "../schema/documents.js";
import { type CaseResult, OUTCOMES, type Outcome } from "../schema/scores.js";
import type { Trial } from "../schema/trial.js";

/** The skill whose load a trial is about, or for a group of skills, a test of all that was loaded. */
export type Target = string | ((loaded: readonly string[]) => boolean);

export function hasFired(target: Target, loaded: readonly string[]): boolean {
  return typeof target === "string" ? loaded.includes(target) : target(loaded);
}

export function caseResult(
  item: Case,
  target: Target,
  trials: readonly Trial[],
  threshold: number,
): CaseResult {
  const scored = trials.filter((trial) => trial !== null);
  const loads = scored.map(({ loaded }) => loaded);
  const notFired = loads.filter((loaded) => !hasFired(target, loaded));
  const fired = scored.length - notFired.length;
  const reaches = (count: number): boolean => count / trials.length >= threshold;

  // A failed trial could have gone either way, so the case is scored only if neither would change it.
  let outcome: Outcome = "unscored";
  if (reaches(fired)) {
    outcome = item.shouldTrigger ? "correct" : "false_positive";
  } else if (!reaches(trials.length - notFired.length)) {
    const seen = notFired.map((loaded) => outcomeWithoutSkill(item, loaded));
    outcome = mostCommon(seen.sort((a, b) => OUTCOMES.indexOf(a) - OUTCOMES.indexOf(b))) ?? "unscored";
  }
  return {
    id: item.id,
    query: item.query,
    shouldTrigger: item.shouldTrigger,
    modelLabelled: item.modelLabelled,
    expectedSkill: item.expectedSkill,
    fired,
    runs: scored.length,
    outcome,
    flaky: fired > 0 && fired < scored.length,
    loadedInstead: mostCommon(notFired.flatMap((loaded) => loaded.slice(0, 1))) ?? null,
    trials: loads,
    endedBy: scored.map(({ endedBy = null }) => endedBy),
    traces: scored.map(({ trace = null }) => trace),
  };
}

export function isScored({ outcome }: CaseResult): boolean {
  return outcome !== "unscored";
}

/** Whether the skill itself did the right thing, whatever its siblings did. */
export function isRight({ shouldTrigger, outcome }: CaseResult): boolean {
  return shouldTrigger ? outcome === "correct" : outcome !== "false_positive" && outcome !== "unscored";
}

/** The skill rightly did not load, but nor did the sibling that the request belongs to. */
export function isSiblingError(result: CaseResult): boolean {
  return isRight(result) && result.outcome !== "correct";
}

export function isWrong(result: CaseResult): boolean {
  return isScored(result) && !isRight(result);
}

/** `results`, with every case unscored that is unscored in one of `others`. */
export function onSharedCases(
  results: readonly CaseResult[],
  ...others: (readonly CaseResult[])[]
): CaseResult[] {
  const unscored = new Set(others.flat().flatMap((result) => (isScored(result) ? [] : result.id)));
  return results.map((result) => (unscored.has(result.id) ? { ...result, outcome: "unscored" } : result));
}

/** The cases that both have, unscored in both if they are in either. */
export function paired(
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): [before: CaseResult[], after: CaseResult[]] {
  const within = (results: readonly CaseResult[], others: readonly CaseResult[]): CaseResult[] => {
    const ids = new Set(others.map(({ id }) => id));
    return onSharedCases(results, others).filter(({ id }) => ids.has(id));
  };
  return [within(before, after), within(after, before)];
}

/** No conclusion is drawn with more than a tenth of the cases unscored, or most of the positives or of the negatives. */
export function tooManyUnscored(results: readonly CaseResult[]): boolean {
  const isMostlyUnscored = (part: readonly CaseResult[]): boolean =>
    part.filter(isScored).length * 2 < part.length;
  return (
    exceedsUnscoredLimit(results, results.length) ||
    [true, false].some((label) => isMostlyUnscored(withLabel(results, label)))
  );
}

export function withLabel(results: readonly CaseResult[], shouldTrigger: boolean): CaseResult[] {
  return results.filter((result) => result.shouldTrigger === shouldTrigger);
}

/** Whether these results leave over a tenth of a skill's `whole` number of cases unscored. */
export function exceedsUnscoredLimit(results: readonly CaseResult[], whole: number): boolean {
  return isTooManyUnscored(results.filter((result) => !isScored(result)).length, whole);
}

export function isTooManyUnscored(unscored: number, whole: number): boolean {
  return unscored * 10 > whole;
}

/** The cases that `after` gets right and `before` does not, and the reverse. */
export function changedCases(
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): { fixed: CaseResult[]; broken: CaseResult[] } {
  const ids = (test: (result: CaseResult) => boolean): Set<string> =>
    new Set(before.filter(test).map(({ id }) => id));
  const [wasWrong, wasRight] = [ids(isWrong), ids(isRight)];
  return {
    fixed: after.filter((result) => isRight(result) && wasWrong.has(result.id)),
    broken: after.filter((result) => isWrong(result) && wasRight.has(result.id)),
  };
}

/** A run's status. Each of `measured` is a set of results that its conclusions rest on. */
export function statusOf(
  measured: readonly (readonly CaseResult[])[],
  stoppedBy: RunHeader["stoppedBy"],
  undecided = false,
): RunHeader["status"] {
  const all = measured.flat();
  return statusFrom(stoppedBy, {
    anyScored: all.length === 0 || all.some(isScored),
    hasTooManyUnscored: undecided || measured.some(tooManyUnscored),
  });
}

/** For a run of any kind. One that the user or a limit cut short has not failed. */
export function statusFrom(
  stoppedBy: RunHeader["stoppedBy"],
  { anyScored, hasTooManyUnscored }: { anyScored: boolean; hasTooManyUnscored: boolean },
): RunHeader["status"] {
  if (!anyScored && stoppedBy !== "interrupted" && stoppedBy !== "budget") return "failed";
  return stoppedBy || hasTooManyUnscored ? "partial" : "complete";
}

function outcomeWithoutSkill({ shouldTrigger, expectedSkill }: Case, loaded: readonly string[]): Outcome {
  if (!shouldTrigger && (expectedSkill === null || loaded.includes(expectedSkill))) return "correct";
  return loaded.length > 0 ? "misroute" : "miss";
}

function mostCommon<T>(values: readonly T[]): T | undefined {
  const times = (value: T): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => times(b) - times(a))[0];
}
