import { InputError } from "../../core/errors.js";
import type { JobSubject } from "../../files/runs/job.js";
import { oneLine } from "../../util/text.js";
import { assignChanges } from "../change/assignments.js";
import type { AgainstOptions } from "../change/options.js";
import type { Context } from "../context.js";
import type { RunOptions } from "../options.js";
import { Project } from "../project.js";
import { type Assignment, type PreparedJobs, prepareJobs } from "../runs/jobs.js";

export function prepareCompareCommand(
  descriptions: readonly string[],
  options: RunOptions,
  context: Context,
): Promise<PreparedJobs> {
  if (descriptions.length === 0)
    throw new InputError(
      "There is nothing to compare. Give --description TEXT, --candidates FILE or --against GIT_REF.",
    );
  const given = descriptions.map(oneLine);
  if (given.includes("")) throw new InputError("--description is empty. Give it the text to score.");
  const project = new Project(options.selection, context);
  project.onlySkill();
  return prepareJobs(assignComparison(project.forRun(project.subjects()), given), options, context);
}

/** A single description is compared with the skill's present one. */
export function assignComparison(subjects: readonly JobSubject[], given: readonly string[]): Assignment {
  const present = given.length === 1 ? subjects.map(({ skill }) => skill.description) : [];
  return { task: { kind: "compare", descriptions: [...present, ...given] }, subjects };
}

export async function prepareAgainstCommand(
  options: AgainstOptions,
  context: Context,
): Promise<PreparedJobs> {
  const project = new Project(options.selection, context);
  return prepareJobs(await assignChanges(project, options, context), options, context);
}
