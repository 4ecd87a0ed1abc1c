// Rules 1 and 2. Rules 3 and 4 are in confirmation.ts.
import type { CaseResult, Score } from "./documents.js";
import { byMerit, scoreOf } from "./metrics.js";
import { changedCases, isScored, onSharedCases } from "./outcomes.js";
import { change } from "./text.js";

/** Two scores on the same cases. */
export interface Contest {
  incumbent: Score;
  candidate: Score;
}

/** Null if errors left nothing, or took every negative or positive: a rule would pass for lack of evidence. */
export function contestOf(before: readonly CaseResult[], after: readonly CaseResult[]): Contest | null {
  const shared = onSharedCases(after, before);
  const labels = (cases: readonly CaseResult[]): number => new Set(cases.map((c) => c.shouldTrigger)).size;
  const [incumbent, candidate] = [scoreOf(onSharedCases(before, after)), scoreOf(shared)];
  return incumbent && candidate && labels(shared.filter(isScored)) === labels(shared)
    ? { incumbent, candidate }
    : null;
}

/** Orders results best first, on the cases that both scored. */
export function byResults(a: readonly CaseResult[], b: readonly CaseResult[]): number {
  const contest = contestOf(b, a);
  return contest ? byMerit(contest.candidate, contest.incumbent) : 0;
}

export function objectionsTo({ incumbent, candidate }: Contest): string[] {
  return [
    candidate.f1 <= incumbent.f1 && `validation F1 did not rise (${change(incumbent.f1, candidate.f1)})`,
    candidate.falseTriggerRate > incumbent.falseTriggerRate &&
      `validation false-trigger rate rose (${change(incumbent.falseTriggerRate, candidate.falseTriggerRate)})`,
  ].filter((objection) => objection !== false);
}

export function isNoWorse({ incumbent, candidate }: Contest): boolean {
  return candidate.f1 >= incumbent.f1 && candidate.falseTriggerRate <= incumbent.falseTriggerRate;
}

export function gainText({ incumbent, candidate }: Contest): string {
  return `validation F1 ${change(incumbent.f1, candidate.f1)}, false-trigger rate ${change(incumbent.falseTriggerRate, candidate.falseTriggerRate)}`;
}

/** The siblings whose cases trigger the skill in `after` and did not in `before`. */
export function siblingsRobbed(before: readonly CaseResult[], after: readonly CaseResult[]): string[] {
  return [...new Set(changedCases(before, after).broken.flatMap(({ expectedSkill }) => expectedSkill ?? []))];
}
