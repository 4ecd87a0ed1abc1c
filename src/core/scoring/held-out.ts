// What the held-out cases say of a rewrite that the search kept.

import { formatChange } from "../../util/text.js";
import { changedRequests, onePerRequest } from "../cases/requests.js";
import type { CaseResult } from "../schema/scores.js";
import { isWrong, paired, tooManyUnscored } from "./outcomes.js";
import { type PairedScores, pairScores } from "./paired-scores.js";

/** Whether enough of the test split was scored, under both descriptions, for it to contradict a rewrite. */
export function isMeasured(before: readonly CaseResult[], after: readonly CaseResult[]): boolean {
  return pairScores(before, after) !== null && !paired(before, after).some(tooManyUnscored);
}

/** How the test split contradicts a rewrite, or null: F1 fell, or false triggers rose and no more was fixed than broken. */
export function contradictionOf(before: readonly CaseResult[], after: readonly CaseResult[]): string | null {
  const { fixed, broken } = changedRequests(before, after);
  const worseningIn = (scores: PairedScores | null): string | null => {
    if (!scores) return null;
    const { incumbent, candidate } = scores;
    const fell = candidate.f1 < incumbent.f1;
    const rose = candidate.counts.fp > incumbent.counts.fp;
    if (!fell && !(rose && fixed.length <= broken.length)) return null;
    const moves = [
      fell && `F1 fell from ${formatChange(incumbent.f1, candidate.f1)}`,
      rose && `false triggers rose from ${incumbent.counts.fp} to ${candidate.counts.fp}`,
    ];
    return moves.filter(Boolean).join(" and ");
  };
  const worsening = worseningIn(pairScores(before, after));
  if (worsening) return `on the held-out cases ${worsening}`;
  // Many spellings of one request that was fixed must not hide the others that broke.
  const hidden = worseningIn(pairScores(...onePerRequest(before, after)));
  return hidden && `on the held-out cases, with near-duplicates counted once, ${hidden}`;
}

/**
 * Why the test split does not bear a rewrite out, or null. This stricter bar is for an agent that always answers alike,
 * where no rise or tie is noise. If the old description had no error there, the rewrite need only keep that.
 */
export function whyNotBorneOut(before: readonly CaseResult[], after: readonly CaseResult[]): string | null {
  const rise = falseTriggerRise(before, after);
  if (rise) return `on the held-out cases false triggers rose from ${rise.from} to ${rise.to}`;
  const scores = pairScores(before, after);
  return scores && scores.candidate.f1 <= scores.incumbent.f1 && before.some(isWrong)
    ? "on the held-out cases F1 did not rise"
    : null;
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
