// Turns trials into the scores of each check, case and skill.

import type {
  BehaviorCase,
  BehaviorCheck,
  BehaviorResult,
  CheckArm,
  Summary,
} from "../../core/schema/check-documents.js";
import { sum } from "../../core/scoring/metrics.js";
import { groupBy } from "../../util/group-by.js";
import type { ArmTrials } from "../both-arms.js";
import { liftOverCases, liftOverTrials, mean, rounded } from "../lift.js";
import type { BehaviorTrialResult } from "./trial-result.js";
import type { ValidatedCheck } from "./validate-checks.js";

type TrialsByArm = Record<CheckArm, ArmTrials<BehaviorTrialResult>>;

const NOT_TRIED: ArmTrials<BehaviorTrialResult> = { results: [], errors: [], costUsd: 0 };

/** `arms` is null for a skipped case. If `isScored` is false, neither arm gets a score. */
export function scoreCase(
  checks: readonly ValidatedCheck[],
  arms: TrialsByArm | null,
  { isScored, passBar }: { isScored: boolean; passBar: number },
): Omit<BehaviorCase, "skill" | "name" | "file"> {
  const graded = checks.filter(({ isGraded }) => isGraded);
  const resultsIn = (arm: CheckArm): BehaviorTrialResult[] => (arms && isScored ? arms[arm].results : []);
  const gradesOf = (check: ValidatedCheck, arm: CheckArm): number[] =>
    check.isGraded
      ? resultsIn(arm).map(({ failures }) => Number(failures[graded.indexOf(check)] === null))
      : [];

  const counted = checks.filter(({ skipped }) => skipped === null);
  const totalWeight = sum(counted.map(({ grader }) => grader.weight));
  const scoresIn = (arm: CheckArm): number[] =>
    resultsIn(arm).map(
      (_, trialIndex) =>
        sum(counted.map((check) => check.grader.weight * (gradesOf(check, arm)[trialIndex] ?? 0))) /
        totalWeight,
    );
  const scoreArm = (arm: CheckArm): BehaviorCase[CheckArm] => {
    const [scores, { errors, costUsd }] = [scoresIn(arm), arms?.[arm] ?? NOT_TRIED];
    return {
      score: scores.length > 0 ? rounded(mean(scores)) : null,
      runs: scores.length,
      errors: errors.length,
      costUsd: rounded(costUsd),
    };
  };
  const scoreCheck = (check: ValidatedCheck): BehaviorCheck => {
    const [withSkill, without] = [gradesOf(check, "with"), gradesOf(check, "without")];
    return {
      name: check.name,
      weight: check.grader.weight,
      skipped: check.skipped,
      with: { passed: sum(withSkill), runs: withSkill.length },
      without: { passed: sum(without), runs: without.length },
      lift: check.skipped === null ? liftOverTrials(withSkill, without) : null,
      detail: resultsIn("with")[withSkill.indexOf(0)]?.failures[graded.indexOf(check)] ?? null,
    };
  };

  const [withSkill, without] = [scoreArm("with"), scoreArm("without")];
  const lift = liftOverTrials(scoresIn("with"), scoresIn("without"));
  return {
    status: !arms
      ? "skip"
      : withSkill.score === null
        ? "unscored"
        : withSkill.score >= passBar
          ? "pass"
          : "fail",
    with: withSkill,
    without,
    lift,
    fired: resultsIn("with").filter(({ fired }) => fired).length,
    guardingOnly: lift?.value === 0,
    costUsd: rounded(withSkill.costUsd + without.costUsd),
    checks: checks.map(scoreCheck),
  };
}

export function summarizeBySkill(cases: readonly BehaviorCase[]): Pick<BehaviorResult, "skills" | "overall"> {
  return {
    skills: [...groupBy(cases, ({ skill }) => skill)].flatMap(([name, own]) => {
      const summary = summarize(own);
      return summary ? { name, ...summary } : [];
    }),
    overall: summarize(cases),
  };
}

function summarize(cases: readonly BehaviorCase[]): Summary | null {
  const lift = liftOverCases(cases.flatMap((one) => one.lift?.value ?? []));
  const scoresIn = (arm: CheckArm): number[] => cases.flatMap((one) => one[arm].score ?? []);
  return (
    lift && {
      cases: scoresIn("with").length,
      with: rounded(mean(scoresIn("with"))),
      without: rounded(mean(scoresIn("without"))),
      lift,
    }
  );
}
