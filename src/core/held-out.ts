// What the held-out cases say of a rewrite that the search kept.
import type { CaseResult } from "./documents.js";
import { type Contest, contestOf } from "./keep-rule.js";
import { paired, tooManyUnscored } from "./outcomes.js";
import { changedRequests, onePerRequest } from "./requests.js";
import { change, fixedAndBroken } from "./text.js";

/** Whether enough of the test split was scored, under both descriptions, for it to contradict a rewrite. */
export function isMeasured(before: readonly CaseResult[], after: readonly CaseResult[]): boolean {
  return contestOf(before, after) !== null && !paired(before, after).some(tooManyUnscored);
}

/** How the test split contradicts a rewrite, or null: F1 fell, or false triggers rose and no more was fixed than broken. */
export function contradictionOf(before: readonly CaseResult[], after: readonly CaseResult[]): string | null {
  const { fixed, broken } = changedRequests(before, after);
  const faultIn = (contest: Contest | null): string | null => {
    if (!contest) return null;
    const { incumbent, candidate } = contest;
    const fell = candidate.f1 < incumbent.f1;
    const rose = candidate.counts.fp > incumbent.counts.fp;
    if (!fell && !(rose && fixed.length <= broken.length)) return null;
    const moves = [
      fell && `F1 fell from ${change(incumbent.f1, candidate.f1)}`,
      rose && `false triggers rose from ${incumbent.counts.fp} to ${candidate.counts.fp}`,
    ];
    return `${moves.filter(Boolean).join(" and ")} (${fixedAndBroken(fixed.length, broken.length)})`;
  };
  const fault = faultIn(contestOf(before, after));
  if (fault) return `on the test cases ${fault}`;
  // Many spellings of one request that was fixed must not hide the others that broke.
  const hidden = faultIn(contestOf(...onePerRequest(before, after)));
  return hidden && `on the test cases, with near-duplicates counted once, ${hidden}`;
}

/** The false triggers on the cases that both scored, if there are more of them in `after`. */
export function falseTriggerRise(
  before: readonly CaseResult[],
  after: readonly CaseResult[],
): { from: number; to: number } | null {
  const [from = 0, to = 0] = paired(before, after).map(
    (side) => side.filter(({ outcome }) => outcome === "false_positive").length,
  );
  return to > from ? { from, to } : null;
}
