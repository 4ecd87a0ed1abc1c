import { prepareCases, type TriggerCase } from "../../core/cases/case.js";
import { formatCaseProblems, reviewCases } from "../../core/cases/review.js";
import type { Subject } from "../../core/cases/subject.js";
import { InputError } from "../../core/errors.js";
import type { Run } from "../run.js";

/** Gives the cases their ids, and warns of those that would make the scores mean less. */
export function prepareSubject(
  run: Run,
  { skill, siblings, cases }: Subject<TriggerCase>,
  hasDrafter = false,
): Subject {
  if (cases.length === 0 && !hasDrafter)
    throw new InputError(`${skill.name} has no cases. Give it at least one.`);
  const names = siblings.map(({ name }) => name);
  for (const text of formatCaseProblems(skill.name, reviewCases(skill.name, cases, names))) run.warn(text);
  return { skill, siblings, cases: prepareCases(cases, names) };
}
