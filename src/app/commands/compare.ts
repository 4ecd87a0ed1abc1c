import { InputError } from "../../core/errors.js";
import type { JobSubject } from "../../files/runs/job.js";
import { oneLine } from "../../util/text.js";
import { assignChanges } from "../change/assignments.js";
import type { AgainstOptions } from "../change/options.js";
import type { Context } from "../context.js";
import type { RunOptions } from "../options.js";
import { Project } from "../project.js";
import { decideOnDrafts } from "../providers/choices.js";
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
  const hasDrafter = decideOnDrafts(options.agents[0], false);
  if (hasDrafter && options.agents.length > 1)
    throw new InputError(
      'compare --draft takes one agent and one model. To try others on the same drafts, add those with "triggerfit cases add".',
    );
  const subjects = project.subjects({ withSiblingCases: hasDrafter, mayHaveNone: hasDrafter });
  return prepareJobs(assignComparison(project.forRun(subjects), given, hasDrafter), options, context);
}

/** A single description is compared with the skill's present one. */
export function assignComparison(
  subjects: readonly JobSubject[],
  given: readonly string[],
  hasDrafter: boolean,
): Assignment {
  const present = given.length === 1 ? subjects.map(({ skill }) => skill.description) : [];
  return { task: { kind: "compare", descriptions: [...present, ...given], hasDrafter }, subjects };
}

export async function prepareAgainstCommand(
  options: AgainstOptions,
  context: Context,
): Promise<PreparedJobs> {
  const project = new Project(options.selection, context);
  return prepareJobs(await assignChanges(project, options, context), options, context);
}
