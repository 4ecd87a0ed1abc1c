// Two descriptions' scores on the same cases, and the words for how they differ.

import { formatChange } from "../../util/text.js";
import type { CaseResult, Score } from "../schema/scores.js";
import { compareScores, scoreOf } from "./metrics.js";
import { changedCases, isScored, onSharedCases } from "./outcomes.js";

/** Two scores on the same cases. */
export interface PairedScores {
  incumbent: Score;
  candidate: Score;
}

/** Null if errors left nothing, or took every negative or positive: a rule would pass for lack of evidence. */
export function pairScores(before: readonly CaseResult[], after: readonly CaseResult[]): PairedScores | null {
  const shared = onSharedCases(after, before);
  const labels = (cases: readonly CaseResult[]): number => new Set(cases.map((c) => c.shouldTrigger)).size;
  const [incumbent, candidate] = [scoreOf(onSharedCases(before, after)), scoreOf(shared)];
  return incumbent && candidate && labels(shared.filter(isScored)) === labels(shared)
    ? { incumbent, candidate }
    : null;
}

/** Orders results best first, on the cases that both scored. */
export function compareResults(a: readonly CaseResult[], b: readonly CaseResult[]): number {
  const scores = pairScores(b, a);
  return scores ? compareScores(scores.candidate, scores.incumbent) : 0;
}

export function describeFailedChecks({ incumbent, candidate }: PairedScores): string[] {
  return [
    candidate.f1 <= incumbent.f1 &&
      `validation F1 did not rise (${formatChange(incumbent.f1, candidate.f1)})`,
    candidate.falseTriggerRate > incumbent.falseTriggerRate &&
      `validation false-trigger rate rose (${formatChange(incumbent.falseTriggerRate, candidate.falseTriggerRate)})`,
  ].filter((reason) => reason !== false);
}

export function isNoWorse({ incumbent, candidate }: PairedScores): boolean {
  return candidate.f1 >= incumbent.f1 && candidate.falseTriggerRate <= incumbent.falseTriggerRate;
}

export function formatScoreChange({ incumbent, candidate }: PairedScores): string {
  return `validation F1 ${formatChange(incumbent.f1, candidate.f1)}, false-trigger rate ${formatChange(incumbent.falseTriggerRate, candidate.falseTriggerRate)}`;
}

/** The siblings whose cases trigger the skill in `after` and did not in `before`. */
export function regressedSiblings(before: readonly CaseResult[], after: readonly CaseResult[]): string[] {
  return [...new Set(changedCases(before, after).broken.flatMap(({ expectedSkill }) => expectedSkill ?? []))];
}
