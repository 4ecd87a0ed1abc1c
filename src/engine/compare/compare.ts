import type { TriggerCase } from "../../core/cases/case.js";
import type { Subject } from "../../core/cases/subject.js";
import type { CaseResult, CompareResult } from "../../core/schema/documents.js";
import type { Plan } from "../../core/schema/plan.js";
import { compareScores, summarize } from "../../core/scoring/metrics.js";
import { onSharedCases } from "../../core/scoring/outcomes.js";
import { differenceOf } from "../../core/stats/permutation-test.js";
import { planFixedTrials } from "../plan.js";
import type { PreparedRun, Run } from "../run.js";
import { Arm } from "../trials/arm.js";
import { finishRun } from "../trials/finish.js";
import { checkListing } from "../trials/listing-checks.js";
import { prepareSubject } from "../trials/subject.js";

/** Scores the descriptions on the same cases. The leader wins only if it beats every other beyond noise. */
export function prepareCompare(
  run: Run,
  given: Subject<TriggerCase>,
  descriptions: readonly string[],
): PreparedRun<CompareResult> {
  const subject = prepareSubject(run, given);
  const { skill, siblings, cases } = subject;
  const plan = planFixedTrials(run, [subject], [cases.length * descriptions.length * run.settings.runs]);
  const perform = async (): Promise<CompareResult> => {
    const arms = descriptions.map((description) => new Arm(run, { ...skill, description }, siblings));
    await Arm.measure(run, arms, cases, { stage: "compare", depth: "full" });
    const tried = arms.map((arm) => ({ description: arm.description, cases: arm.resultsOn(cases) }));
    return buildCompareResult(run, plan, subject, tried);
  };
  return { plan, check: () => checkListings(run, subject, descriptions), perform };
}

async function checkListings(run: Run, subject: Subject, descriptions: readonly string[]): Promise<void> {
  for (const [index, description] of descriptions.entries()) {
    await checkListing(
      run,
      { ...subject, skill: { ...subject.skill, description } },
      { label: `With #${index + 1}, ` },
    );
  }
}

/** Ends the run. `others` are any further results that its conclusions rest on. */
export function buildCompareResult(
  run: Run,
  plan: Plan,
  { skill, siblings }: Subject,
  tried: readonly { description: string; cases: CaseResult[] }[],
  { others = [], undecided = false }: { others?: readonly CaseResult[][]; undecided?: boolean } = {},
): CompareResult {
  const measured = tried.map(({ cases }) => cases);
  const scored = tried.map(({ description }, index) => ({
    description,
    ...summarize(onSharedCases(measured[index] ?? [], ...measured)),
  }));
  const header = finishRun(run, plan, [...scored.map((arm) => arm.cases), ...others], undecided);

  const [leader] =
    header.status === "complete" && scored.every(({ score }) => score)
      ? scored.toSorted((a, b) => (a.score && b.score ? compareScores(a.score, b.score) : 0))
      : [];
  const arms = scored.map((arm) => ({
    ...arm,
    leaderGain: leader && arm !== leader ? differenceOf(arm.cases, leader.cases) : null,
  }));
  const wins = arms.every(
    ({ leaderGain }) => !leaderGain || (leaderGain.beyondNoise && !leaderGain.moreFalseTriggers),
  );
  const leaderIndex = leader ? scored.indexOf(leader) : null;
  return {
    kind: "compare",
    ...header,
    skill: skill.name,
    siblings: siblings.map(({ name }) => name),
    arms,
    leader: leaderIndex,
    winner: wins ? leaderIndex : null,
    against: null,
  };
}
