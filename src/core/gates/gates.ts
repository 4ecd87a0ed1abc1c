import { formatApartFrom, plural } from "../../util/text.js";
import { countRequests } from "../cases/requests.js";
import type { Gate, GateLimits, GateSettings } from "../schema/documents.js";
import type { CaseResult, SkillScore } from "../schema/scores.js";
import { labelOf } from "../scoring/collection.js";
import { scoreOf, sum } from "../scoring/metrics.js";
import { changedCases, isRight, isScored, isWrong, paired, withLabel } from "../scoring/outcomes.js";
import { regressionGates, type SkillResultsChange } from "./regression.js";
import { atWorst, undecidedGate, unlessNothingLoaded, whyTooFewScored } from "./undecided.js";

type GatedSkill = Pick<SkillScore, "name" | "cases">;

export const NO_GATES: GateSettings = {
  minF1: null,
  maxFalseTriggerRate: null,
  maxBroken: null,
  baseline: null,
};

export function hasGates(bar: GateSettings): boolean {
  return Object.values(bar).some((value) => value !== null);
}

/** Each skill must meet the limits by itself, so that a good one cannot cover for a bad one. */
export function evalGates(skills: readonly SkillScore[], bar: GateSettings): Gate[] {
  const gates = [
    ...skills.flatMap((skill) => limitGates({ ...skill, name: labelOf(skill, skills) }, bar)),
    ...(bar.baseline === null ? [] : changeGates(changesIn(skills), bar.maxBroken)),
  ];
  return unlessNothingLoaded(gates, skills);
}

export function limitGates(skill: GatedSkill, { minF1, maxFalseTriggerRate }: GateLimits): Gate[] {
  return [
    ...(minF1 === null ? [] : [limitGate("min-f1", skill, minF1)]),
    ...(maxFalseTriggerRate === null
      ? []
      : [limitGate("max-false-trigger-rate", skill, maxFalseTriggerRate)]),
  ];
}

export function gatesAgainstBefore(skills: readonly SkillScore[]): Gate[] {
  return changeGates(changesIn(skills), null);
}

export function changesIn(skills: readonly SkillScore[]): SkillResultsChange[] {
  return skills.map((skill) => ({
    skill: labelOf(skill, skills),
    before: skill.before?.cases ?? [],
    after: skill.cases,
  }));
}

/** A regression gate for each skill, and with several, one for them all. Then that of --max-broken. */
export function changeGates(changes: readonly SkillResultsChange[], maxBroken: number | null): Gate[] {
  const shared = changes.map(({ before, after }) => paired(before, after)[1]);
  const regressions = regressionGates(changes).map((gate, index) => {
    const tooFewScored = whyTooFewScored(shared[index] ?? shared.flat());
    return tooFewScored && !hasFailed(gate) ? undecidedGate(gate, tooFewScored) : gate;
  });
  return [...regressions, ...maxBrokenGates(changes, maxBroken)];
}

/** One gate over the cases of all the skills, or none without a limit. Cases that were fixed make up for none. */
export function maxBrokenGates(changes: readonly SkillResultsChange[], limit: number | null): Gate[] {
  if (limit === null || changes.length === 0) return [];
  const gate = {
    gate: "max-broken" as const,
    skill: changes.length === 1 ? (changes[0]?.skill ?? null) : null,
  };
  const bySkill = changes.map(({ before, after }) => changedCases(before, after).broken);
  // Near-duplicates are one case here.
  const broken = sum(bySkill.map(countRequests));
  const unknown = sum(changes.map((one) => countRequests(mayHaveBroken(one))));
  const failed = broken > limit;
  const count = `${plural(broken, "case")} broke`;
  if (!failed && broken + unknown > limit)
    return [undecidedGate(gate, `${count}, and ${unknown} that may have could not be scored`)];
  return [
    {
      ...gate,
      status: failed ? "failed" : "passed",
      detail: `${count}, which is ${failed ? "" : "not "}more than ${limit}`,
      cases: bySkill.flat().map(({ query }) => query),
    },
  ];
}

/** It passed, though more cases broke than were fixed, or a sibling lost some. */
export function passedWithLosses({ status, cases }: Gate): boolean {
  return status === "passed" && cases.length > 0;
}

export function passedWithoutLosses(gate: Gate): boolean {
  return gate.status === "passed" && !passedWithLosses(gate);
}

export function hasFailed({ status }: Gate): boolean {
  return status === "failed";
}

/** The cases that are unscored on one side, unless the other side shows that they did not break. */
function mayHaveBroken({ before, after }: SkillResultsChange): CaseResult[] {
  const earlier = new Map(before.map((result) => [result.id, result]));
  return after.filter((now) => {
    const then = earlier.get(now.id);
    return then && !(isScored(then) && isScored(now)) && !isWrong(then) && !isRight(now);
  });
}

function limitGate(
  name: "min-f1" | "max-false-trigger-rate",
  { name: skill, cases }: GatedSkill,
  limit: number,
): Gate {
  const isF1 = name === "min-f1";
  const gate = { gate: name, skill };
  if (withLabel(cases, isF1).length === 0)
    return {
      ...gate,
      status: "skipped",
      detail: `it has no ${isF1 ? "positive" : "negative"} case`,
      cases: [],
    };
  const tooFewScored = whyTooFewScored(cases, isF1 ? [true, false] : [false]);
  if (tooFewScored) return undecidedGate(gate, tooFewScored);

  const rateOf = (results: readonly CaseResult[]): number =>
    scoreOf(results)?.[isF1 ? "f1" : "falseTriggerRate"] ?? 0;
  const misses = (rate: number): boolean => (isF1 ? rate < limit : rate > limit);
  const value = rateOf(cases);
  const failed = misses(value);
  const detail = `${isF1 ? "F1" : "false-trigger rate"} ${formatApartFrom(limit, value)} is ${failed ? "" : "not "}${isF1 ? "below" : "above"} ${limit}`;
  if (!failed && misses(rateOf(atWorst(cases))))
    return undecidedGate(gate, `${detail}, but the unscored cases could change that`);
  const failing = cases.filter((result) => failed && isWrong(result) && (isF1 || !result.shouldTrigger));
  return { ...gate, status: failed ? "failed" : "passed", detail, cases: failing.map(({ query }) => query) };
}
