// The earlier eval that --baseline names.

import { caseId } from "../../core/cases/case.js";
import { InputError } from "../../core/errors.js";
import { loadedNothing } from "../../core/gates/undecided.js";
import type { EvalResult } from "../../core/schema/documents.js";
import { type EarlierResults, findSameSkill, labelOf } from "../../core/scoring/collection.js";
import { isScored } from "../../core/scoring/outcomes.js";
import { firstNames, plural } from "../../util/text.js";
import type { Context } from "../context.js";
import type { RunOptions } from "../options.js";
import type { FoundSubject, Project } from "../project.js";
import { loadNamedResults } from "./saved-results.js";

export function loadBaseline(run: string, out: string, context: Context): EvalResult {
  const [only, ...others] = loadNamedResults([run], out, context).runs;
  if (only?.kind !== "eval" || others.length > 0)
    throw new InputError(
      `--baseline ${run} is not one run of eval. Make one on the descriptions to hold to.`,
    );
  if (only.status !== "complete")
    throw new InputError(
      `--baseline ${run} is not complete (status: ${only.status}). Resume it, or name another.`,
    );
  return only;
}

/** The baseline's results for each subject, or null where it has none. */
export function matchBaseline(
  baseline: EvalResult,
  subjects: readonly FoundSubject[],
  { project, options, warn }: { project: Project; options: RunOptions; warn: (message: string) => void },
): (EarlierResults | null)[] {
  const { skills, settings } = baseline;
  const lost = new Set(project.isNarrowed ? [] : skills);
  const before = subjects.map(({ skill, cases }) => {
    const ids = new Set(cases.map(caseId));
    const related = skills.filter(
      (other) => other.name === skill.name && other.cases.some(({ id }) => ids.has(id)),
    );
    const earlier = findSameSkill({ name: skill.name, path: project.pathOf(skill) }, related);
    if (!earlier) return null;
    lost.delete(earlier);
    const gone = earlier.cases.filter(({ id }) => !ids.has(id)).length;
    if (gone > 0 && options.selection.cases === undefined)
      warn(
        `${skill.name} has lost or relabelled ${plural(gone, "case")} of the baseline, which this run does not check.`,
      );
    return { description: earlier.description, cases: earlier.cases.filter(({ id }) => ids.has(id)) };
  });
  project.refuseBroken(
    (entry) => [...lost].some(({ path }) => path === project.pathOf(entry)),
    "A skill that was sound in the baseline can no longer be read.",
  );
  if (!before.some((earlier) => earlier?.cases.some(isScored))) {
    throw new InputError(
      `The baseline ${baseline.id} scored none of these skills' cases, so it would check nothing. Name a run on the same skills.`,
    );
  }
  const unchecked = [...lost].map((skill) => labelOf(skill, skills));
  if (unchecked.length > 0)
    warn(
      `This run has none of the baseline's cases for ${firstNames(unchecked, 20)}, so they are not checked.`,
    );
  if (loadedNothing(skills))
    warn("No trial of the baseline loaded any skill, so no positive case can break. Make a new baseline.");
  if (settings.threshold !== options.agents[0].threshold)
    warn(
      `The baseline was scored with --threshold ${settings.threshold}, so a difference may be the threshold's.`,
    );
  return before;
}
