import type { TriggerCase } from "../core/cases.js";
import type { EvalResult } from "../core/documents.js";
import { summarize } from "../core/metrics.js";
import type { Run, Subject } from "./run.js";

/** Scores each skill's present description on all of its cases. */
export async function evaluate(run: Run, given: readonly Subject<TriggerCase>[]): Promise<EvalResult> {
  const subjects = given.map((subject) => run.prepare(subject));
  run.announce(subjects, subjects.flatMap(({ cases }) => cases).length);

  const skills: EvalResult["skills"] = [];
  for (const { skill, siblings, cases } of subjects) {
    const { name, description } = skill;
    const [results = []] = await run.trials.measure({
      stage: name,
      skill: name,
      siblings,
      descriptions: [description],
      cases,
    });
    skills.push({
      name,
      description,
      siblings: siblings.map((sibling) => sibling.name),
      ...summarize(results),
    });
  }
  return { kind: "eval", ...run.finish(skills.map(({ cases }) => cases)), skills };
}
