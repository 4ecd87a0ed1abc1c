// Whether results have got worse by more than luck would explain. docs/ci.md gives the method.
import { ALPHA, chanceOfAtMost, differenceOf } from "./difference.js";
import type { CaseResult, Gate, Score } from "./documents.js";
import { scoreOf } from "./metrics.js";
import { changedCases, paired, tooManyUnscored } from "./outcomes.js";
import { change, fixedAndBroken } from "./text.js";

/** The pooled test only has to catch a small drop in many skills, so it adds little to the false alarms. */
const POOLED_ALPHA = 0.01;
/** A small suite cannot reach significance, so losing all of this many positives, and most that it has, fails too. */
const TOTAL_LOSS = 3;

export interface Change {
  skill: string | null;
  before: readonly CaseResult[];
  after: readonly CaseResult[];
}

interface Evidence {
  skill: string | null;
  scores: [before: Score, after: Score];
  /** How many cases the skill has now, shared or not, and whether any is a positive. */
  cases: number;
  hasPositives: boolean;
  fixed: number;
  broken: CaseResult[];
  /** One-sided: of a fall in F1 or of a rise in false triggers, whichever is clearer. */
  pValue: number;
}

/** A gate for each skill, and with several, one for all of their cases together. */
export function regressionGates(changes: readonly Change[]): Gate[] {
  const weighed = changes.map(evidenceOf);
  const alpha = sharedAlpha(weighed.flatMap((one) => ("pValue" in one ? one.fixed + one.broken.length : [])));
  const gates = weighed.map((one) => gateOf(one, alpha));
  if (changes.length < 2) return gates;
  // Two skills may have the same case.
  const pooled = (side: "before" | "after"): CaseResult[] =>
    changes.flatMap((one, index) => one[side].map((result) => ({ ...result, id: `${index} ${result.id}` })));
  return [
    ...gates,
    gateOf(evidenceOf({ skill: null, before: pooled("before"), after: pooled("after") }), POOLED_ALPHA),
  ];
}

function evidenceOf({ skill, ...sides }: Change): Evidence | Gate {
  const [before, after] = paired(sides.before, sides.after);
  const [scoreBefore, scoreAfter, difference] = [
    scoreOf(before),
    scoreOf(after),
    differenceOf(before, after),
  ];
  if (!scoreBefore || !scoreAfter || !difference || tooManyUnscored(after)) {
    const detail =
      after.length === 0 ? "the earlier run has none of its cases" : "too many cases are unscored";
    return { gate: "regression", skill, status: "skipped", detail, cases: [] };
  }
  const { fixed, broken } = changedCases(before, after);
  const [calmed = 0, roused = 0] = [fixed, broken].map(
    (cases) => cases.filter(({ shouldTrigger }) => !shouldTrigger).length,
  );
  const pValue = Math.min(
    difference.f1 < 0 ? difference.pValue / 2 : 1,
    chanceOfAtMost(calmed, calmed + roused),
  );
  const [cases, hasPositives] = [sides.after.length, sides.after.some(({ shouldTrigger }) => shouldTrigger)];
  return {
    skill,
    scores: [scoreBefore, scoreAfter],
    cases,
    hasPositives,
    fixed: fixed.length,
    broken,
    pValue,
  };
}

/** Bonferroni's correction, counting only the tests with enough differing cases to fail at all (Tarone, 1990). */
function sharedAlpha(differing: readonly number[]): number {
  let tests = 1;
  while (differing.filter((cases) => 2 ** -cases < ALPHA / tests).length > tests) tests++;
  return ALPHA / tests;
}

function gateOf(evidence: Evidence | Gate, alpha: number): Gate {
  if ("gate" in evidence) return evidence;
  const { skill, scores, hasPositives, fixed, broken, pValue } = evidence;
  const [{ counts: before }, { counts: after }] = scores;
  const gate = (status: Gate["status"], ending: string): Gate => ({
    gate: "regression",
    skill,
    status,
    detail: movesOf(evidence) + ending,
    cases: status === "failed" || broken.length > fixed ? broken.map(({ query }) => query) : [],
  });
  if (pValue < alpha) return gate("failed", ", worse beyond noise");
  if (after.tp === 0 && before.tp >= Math.max(TOTAL_LOSS, before.fn))
    return gate("failed", ", and it no longer triggers at all");
  if (hasPositives && after.tp + after.fn === 0)
    return gate("skipped", ", but none of its positives could be compared");
  if (pValue < ALPHA && skill !== null)
    return gate("passed", ", which chance may give one of so many changed skills");
  return gate("passed", broken.length > fixed ? ", within noise" : "");
}

function movesOf({ scores: [before, after], cases, fixed, broken }: Evidence): string {
  const { tp, fp, fn, tn } = after.counts;
  const moves = [
    tp + fn > 0 && `F1 ${change(before.f1, after.f1)}`,
    fp + tn > 0 && `false-trigger rate ${change(before.falseTriggerRate, after.falseTriggerRate)}`,
  ];
  const compared = tp + fp + fn + tn;
  const part = compared < cases ? ` on ${compared} of its ${cases} cases` : "";
  return `${moves.filter(Boolean).join(", ")}${part}; ${fixedAndBroken(fixed, broken.length)}`;
}
