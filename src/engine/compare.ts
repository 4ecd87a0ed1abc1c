import type { TriggerCase } from "../core/cases.js";
import { differenceOf } from "../core/difference.js";
import type { CompareResult } from "../core/documents.js";
import { byMerit, summarize } from "../core/metrics.js";
import { onSharedCases } from "../core/outcomes.js";
import type { Run, Subject } from "./run.js";

/** Scores the descriptions on the same cases. The leader wins only if it beats every other beyond noise. */
export async function compare(
  run: Run,
  given: Subject<TriggerCase>,
  descriptions: readonly string[],
): Promise<CompareResult> {
  const subject = run.prepare(given);
  const { skill, siblings, cases } = subject;
  run.announce([subject], cases.length * descriptions.length);

  const measured = await run.trials.measure({
    stage: "compare",
    skill: skill.name,
    siblings,
    descriptions,
    cases,
  });
  const scored = descriptions.map((description, index) => ({
    description,
    ...summarize(onSharedCases(measured[index] ?? [], ...measured)),
  }));
  const header = run.finish(scored.map((arm) => arm.cases));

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
