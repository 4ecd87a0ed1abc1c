import type { TriggerCase } from "../core/cases.js";
import type { EvalResult } from "../core/documents.js";
import { summarize } from "../core/metrics.js";
import type { Subject } from "../core/subject.js";
import { Arm } from "./arm.js";
import { checkListing } from "./listing-checks.js";
import { planOfFullTrials } from "./planning.js";
import type { Run, Work } from "./run.js";

/** Scores each skill's present description on all of its cases. */
export function evaluation(run: Run, given: readonly Subject<TriggerCase>[]): Work<EvalResult> {
  const subjects = given.map((subject) => run.prepare(subject));
  const plan = planOfFullTrials(run, subjects, 1);
  const perform = async (): Promise<EvalResult> => {
    const skills: EvalResult["skills"] = [];
    for (const { skill, siblings, cases } of subjects) {
      const arm = new Arm(run, skill, siblings);
      await Arm.measure(run, [arm], cases, { stage: skill.name, depth: "all" });
      skills.push({
        name: skill.name,
        description: skill.description,
        siblings: siblings.map(({ name }) => name),
        ...summarize(arm.on(cases)),
      });
    }
    const measured = skills.map(({ cases }) => cases);
    return { kind: "eval", ...run.finish(plan, measured), skills };
  };
  const check = async (): Promise<void> => {
    for (const subject of subjects) await checkListing(run, subject);
  };
  return { plan, check, perform };
}
