import { InputError } from "../../core/errors.js";
import { checkWritable } from "../../files/fs/write.js";
import { patchPathOf } from "../../files/skills/apply-description.js";
import type { Context } from "../context.js";
import type { RunOptions } from "../options.js";
import { Project } from "../project.js";
import { decideOnDrafts } from "../providers/choices.js";
import { type PreparedJobs, prepareJobs } from "../runs/jobs.js";

export interface OptimizeCommandOptions extends RunOptions {
  all: boolean;
  /** Descriptions to try in place of a proposer's. */
  candidates: string[] | null;
  maxBroken: number | null;
}

export function prepareOptimizeCommand(
  options: OptimizeCommandOptions,
  context: Context,
): Promise<PreparedJobs> {
  const { all, candidates, maxBroken, agents, selection } = options;
  if (maxBroken !== null && !all)
    throw new InputError(
      '--max-broken needs --all. To hold one rewrite to it, apply that and run "triggerfit compare --against HEAD".',
    );
  const project = new Project(selection, context);
  if (agents.length > 1)
    throw new InputError(
      "optimize takes one agent and one model. Check its rewrite on the others with compare.",
    );
  const hasDrafter = decideOnDrafts(agents[0], true);
  if (!all) project.onlySkill(", or give --all for every skill that has cases");
  const [{ draft, shorten, write, proposer }] = agents;
  const mayHaveNone = hasDrafter && (!all || draft === true);
  const flags = [all && "--draft", !hasDrafter && (proposer ? "--proposer claude" : "--agent claude")]
    .filter(Boolean)
    .join(" ");
  const otherCure =
    shorten || draft === false || mayHaveNone
      ? ""
      : `With ${flags}, optimize drafts the cases that it needs.`;
  const subjects = project.subjects({ withSiblingCases: true, mayHaveNone, otherCure });
  if (write) for (const { skill } of subjects) checkWritable(skill.path);
  const files = subjects.map(({ skill }) => ({
    path: project.pathOf(skill),
    text: skill.text,
    patchPath: patchPathOf(skill, selection.dir),
  }));
  const task = {
    kind: "optimize" as const,
    all,
    hasDrafter,
    candidates,
    files,
    maxBroken,
    tieBreak: "shortest" as const,
  };
  return prepareJobs({ task, subjects: project.forRun(subjects) }, options, context);
}
