import type { TriggerCase } from "../core/cases.js";
import { differenceOf } from "../core/difference.js";
import type { CaseResult, CompareResult } from "../core/documents.js";
import { byMerit, summarize } from "../core/metrics.js";
import { onSharedCases } from "../core/outcomes.js";
import type { Plan } from "../core/plan.js";
import type { Subject } from "../core/subject.js";
import { Arm } from "./arm.js";
import { checkListing } from "./listing-checks.js";
import { planOfFixedTrials } from "./planning.js";
import type { Run, Work } from "./run.js";

/** Scores the descriptions on the same cases. The leader wins only if it beats every other beyond noise. */
export function comparison(
  run: Run,
  given: Subject<TriggerCase>,
  descriptions: readonly string[],
): Work<CompareResult> {
  const subject = run.prepare(given);
  const { skill, siblings, cases } = subject;
  const plan = planOfFixedTrials(run, [subject], [cases.length * descriptions.length * run.settings.runs]);
  const perform = async (): Promise<CompareResult> => {
    const arms = descriptions.map((description) => new Arm(run, { ...skill, description }, siblings));
    await Arm.measure(run, arms, cases, { stage: "compare", depth: "all" });
    return conclude(run, plan, subject, arms);
  };
  return { plan, check: () => checkListings(run, subject, descriptions), perform };
}

export async function checkListings(
  run: Run,
  subject: Subject,
  descriptions: readonly string[],
): Promise<void> {
  for (const [index, description] of descriptions.entries()) {
    await checkListing(
      run,
      { ...subject, skill: { ...subject.skill, description } },
      { label: `With #${index + 1}, ` },
    );
  }
}

/** Ends the run on arms that have been measured. */
export function conclude(
  run: Run,
  plan: Plan,
  { skill, siblings, cases }: Subject,
  tried: readonly Arm[],
  undecided = false,
): CompareResult {
  const measured: CaseResult[][] = tried.map((arm) => arm.on(cases));
  const scored = tried.map(({ description }, index) => ({
    description,
    ...summarize(onSharedCases(measured[index] ?? [], ...measured)),
  }));
  const header = run.finish(
    plan,
    scored.map((arm) => arm.cases),
    undecided,
  );

  const [leader] =
    header.status === "complete"
      ? scored.toSorted((a, b) => (a.score && b.score ? byMerit(a.score, b.score) : 0))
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
