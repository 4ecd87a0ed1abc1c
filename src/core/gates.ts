import { labelOf } from "./collection.js";
import type { Bar, Gate, SkillScore } from "./documents.js";
import { isWrong, tooManyUnscored } from "./outcomes.js";
import { regressionGates } from "./regression.js";
import { apartFrom } from "./text.js";

type Held = Pick<SkillScore, "name" | "score" | "cases">;

export const NO_BAR: Bar = { minF1: null, maxFalseTriggerRate: null, baseline: null };

/** Each skill is held to the bar by itself, so that a good one cannot cover for a bad one. */
export function gatesOf(skills: readonly SkillScore[], bar: Bar): Gate[] {
  return [
    ...skills.flatMap((skill) => limitGates({ ...skill, name: labelOf(skill, skills) }, bar)),
    ...(bar.baseline === null ? [] : gatesAgainstBefore(skills)),
  ];
}

export function limitGates(skill: Held, { minF1, maxFalseTriggerRate }: Omit<Bar, "baseline">): Gate[] {
  return [
    ...(minF1 === null ? [] : [limitGate("min-f1", skill, minF1)]),
    ...(maxFalseTriggerRate === null
      ? []
      : [limitGate("max-false-trigger-rate", skill, maxFalseTriggerRate)]),
  ];
}

export function gatesAgainstBefore(skills: readonly SkillScore[]): Gate[] {
  return regressionGates(
    skills.map((skill) => ({
      skill: labelOf(skill, skills),
      before: skill.before?.cases ?? [],
      after: skill.cases,
    })),
  );
}

/** It passed, though more cases broke than were fixed, or a sibling lost some. */
export function lostGround({ status, cases }: Gate): boolean {
  return status === "passed" && cases.length > 0;
}

export function isClear(gate: Gate): boolean {
  return gate.status === "passed" && !lostGround(gate);
}

export function hasFailed({ status }: Gate): boolean {
  return status === "failed";
}

function limitGate(
  gate: "min-f1" | "max-false-trigger-rate",
  { name, score, cases }: Held,
  limit: number,
): Gate {
  const isF1 = gate === "min-f1";
  const skipped = (detail: string): Gate => ({ gate, skill: name, status: "skipped", detail, cases: [] });
  if (!score || tooManyUnscored(cases)) return skipped("too many cases are unscored");
  const { tp, fn, fp, tn } = score.counts;
  if ((isF1 ? tp + fn : fp + tn) === 0) return skipped(`it has no ${isF1 ? "positive" : "negative"} case`);

  const value = isF1 ? score.f1 : score.falseTriggerRate;
  const failed = isF1 ? value < limit : value > limit;
  const blamed = cases.filter((result) => failed && isWrong(result) && (isF1 || !result.shouldTrigger));
  return {
    gate,
    skill: name,
    status: failed ? "failed" : "passed",
    detail: `${isF1 ? "F1" : "false-trigger rate"} ${apartFrom(limit, value)} is ${failed ? "" : "not "}${isF1 ? "below" : "above"} ${limit}`,
    cases: blamed.map(({ query }) => query),
  };
}
