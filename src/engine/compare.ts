import type { TriggerCase } from "../core/cases.js";
import { differenceOf } from "../core/difference.js";
import type { CompareResult } from "../core/documents.js";
import { byMerit, summarize } from "../core/metrics.js";
import { onSharedCases } from "../core/outcomes.js";
import type { Plan } from "../core/plan.js";
import type { Subject } from "../core/subject.js";
import { Arm } from "./arm.js";
import { checkListing } from "./listing-checks.js";
import { planOfFullTrials } from "./planning.js";
import type { Run, Work } from "./run.js";

/** Scores the descriptions on the same cases. The leader wins only if it beats every other beyond noise. */
export function comparison(
  run: Run,
  given: Subject<TriggerCase>,
  descriptions: readonly string[],
): Work<CompareResult> {
  const subject = run.prepare(given);
  const plan = planOfFullTrials(run, [subject], descriptions.length);
  const check = async (): Promise<void> => {
    for (const [index, description] of descriptions.entries()) {
      await checkListing(
        run,
        { ...subject, skill: { ...subject.skill, description } },
        { label: `With #${index + 1}, ` },
      );
    }
  };
  return { plan, check, perform: () => compare(run, plan, subject, descriptions) };
}

async function compare(
  run: Run,
  plan: Plan,
  { skill, siblings, cases }: Subject,
  descriptions: readonly string[],
): Promise<CompareResult> {
  const tried = descriptions.map((description) => new Arm(run, { ...skill, description }, siblings));
  await Arm.measure(run, tried, cases, { stage: "compare", depth: "all" });
  const measured = tried.map((arm) => arm.on(cases));
  const scored = descriptions.map((description, index) => ({
    description,
    ...summarize(onSharedCases(measured[index] ?? [], ...measured)),
  }));
  const header = run.finish(
    plan,
    scored.map((arm) => arm.cases),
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
  };
}
