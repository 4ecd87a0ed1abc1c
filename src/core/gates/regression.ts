// Whether results have got worse by more than luck would explain. docs/ci.md gives the method.

import { fixedAndBroken, formatChange } from "../../util/text.js";
import { onePerRequest } from "../cases/requests.js";
import type { Gate } from "../schema/documents.js";
import type { CaseResult, Score } from "../schema/scores.js";
import { scoreOf } from "../scoring/metrics.js";
import { changedCases, isRight, paired, tooManyUnscored } from "../scoring/outcomes.js";
import { ALPHA, permutationTest, signTest } from "../stats/permutation-test.js";

/** The pooled test only has to catch a small drop in many skills, so it adds little to the false alarms. */
const POOLED_ALPHA = 0.01;
/** A small suite cannot reach significance, so losing all of this many positives, and most that it has, fails too. */
const TOTAL_LOSS = 3;

export interface SkillResultsChange {
  skill: string | null;
  before: readonly CaseResult[];
  after: readonly CaseResult[];
}

/** A change, and its cases with one for each request. */
interface CountedChange extends SkillResultsChange {
  requests: ReturnType<typeof onePerRequest>;
}

interface RegressionEvidence {
  skill: string | null;
  scores: [before: Score, after: Score];
  /** How many cases the skill has now, shared or not, and whether any is a positive. */
  cases: number;
  hasPositives: boolean;
  /** These count near-duplicates once. */
  fixed: number;
  broken: number;
  triggeredOnMost: boolean;
  /** Every spelling of what broke. */
  brokenQueries: string[];
  /** One-sided: of a fall in F1 or of a rise in false triggers, whichever is clearer. */
  pValue: number;
}

/** A gate for each skill, and with several, one for all of their cases together. */
export function regressionGates(changes: readonly SkillResultsChange[]): Gate[] {
  const counted = changes.map((one) => ({ ...one, requests: onePerRequest(one.before, one.after) }));
  const tested = counted.map(evidenceOf);
  const alpha = sharedAlpha(tested.flatMap((one) => ("pValue" in one ? one.fixed + one.broken : [])));
  const gates = tested.map((one) => gateOf(one, alpha));
  if (changes.length < 2) return gates;
  // Two skills may have the same case.
  const pooled = (casesOf: (one: CountedChange) => readonly CaseResult[]): CaseResult[] =>
    counted.flatMap((one, index) =>
      casesOf(one).map((result) => ({ ...result, id: `${index} ${result.id}` })),
    );
  const together = evidenceOf({
    skill: null,
    before: pooled(({ before }) => before),
    after: pooled(({ after }) => after),
    requests: [pooled(({ requests }) => requests[0]), pooled(({ requests }) => requests[1])],
  });
  return [...gates, gateOf(together, POOLED_ALPHA)];
}

function evidenceOf({ skill, requests, ...sides }: CountedChange): RegressionEvidence | Gate {
  const [before, after] = paired(sides.before, sides.after);
  const [scoreBefore, scoreAfter] = [scoreOf(before), scoreOf(after)];
  if (!scoreBefore || !scoreAfter || tooManyUnscored(after)) {
    const detail =
      after.length === 0 ? "the earlier run has none of its cases" : "too many cases are unscored";
    return { gate: "regression", skill, status: "skipped", detail, cases: [] };
  }
  const difference = permutationTest(...requests);
  const { fixed, broken } = changedCases(...requests);
  const positives = requests[0].filter(({ shouldTrigger }) => shouldTrigger);
  const triggered = positives.filter(isRight).length;
  const [negativesFixed = 0, negativesBroken = 0] = [fixed, broken].map(
    (cases) => cases.filter(({ shouldTrigger }) => !shouldTrigger).length,
  );
  const pValue = Math.min(
    difference.f1 < 0 ? difference.pValue / 2 : 1,
    signTest(negativesFixed, negativesFixed + negativesBroken),
  );
  const [cases, hasPositives] = [sides.after.length, sides.after.some(({ shouldTrigger }) => shouldTrigger)];
  return {
    skill,
    scores: [scoreBefore, scoreAfter],
    cases,
    hasPositives,
    fixed: fixed.length,
    broken: broken.length,
    triggeredOnMost: triggered >= Math.max(TOTAL_LOSS, positives.length - triggered),
    brokenQueries: changedCases(before, after).broken.map(({ query }) => query),
    pValue,
  };
}

/** Bonferroni's correction, counting only the tests with enough differing cases to fail at all (Tarone, 1990). */
function sharedAlpha(differing: readonly number[]): number {
  let tests = 1;
  while (differing.filter((cases) => 2 ** -cases < ALPHA / tests).length > tests) tests++;
  return ALPHA / tests;
}

function gateOf(evidence: RegressionEvidence | Gate, alpha: number): Gate {
  if ("gate" in evidence) return evidence;
  const { skill, scores, hasPositives, fixed, broken, triggeredOnMost, brokenQueries, pValue } = evidence;
  const after = scores[1].counts;
  const gate = (status: Gate["status"], ending: string): Gate => ({
    gate: "regression",
    skill,
    status,
    detail: describeChange(evidence) + ending,
    cases: status === "failed" || broken > fixed ? brokenQueries : [],
  });
  if (pValue < alpha) return gate("failed", ", worse beyond noise");
  if (after.tp === 0 && triggeredOnMost) return gate("failed", ", and it no longer triggers at all");
  if (hasPositives && after.tp + after.fn === 0)
    return gate("skipped", ", but none of its positives could be compared");
  if (pValue < ALPHA && skill !== null)
    return gate("passed", ", which chance may give one of so many changed skills");
  return gate("passed", broken > fixed ? ", within noise" : "");
}

function describeChange({ scores: [before, after], cases, fixed, broken }: RegressionEvidence): string {
  const { tp, fp, fn, tn } = after.counts;
  const changes = [
    tp + fn > 0 && `F1 ${formatChange(before.f1, after.f1)}`,
    fp + tn > 0 && `false-trigger rate ${formatChange(before.falseTriggerRate, after.falseTriggerRate)}`,
  ];
  const compared = tp + fp + fn + tn;
  const part = compared < cases ? ` on ${compared} of its ${cases} cases` : "";
  return `${changes.filter(Boolean).join(", ")}${part}; ${fixedAndBroken(fixed, broken)}`;
}
