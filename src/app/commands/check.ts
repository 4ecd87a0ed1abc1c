import { InputError } from "../../core/errors.js";
import { isApi } from "../../core/provider-names.js";
import type { CheckName } from "../../core/schema/check-documents.js";
import type { CheckJob } from "../../files/runs/check-job.js";
import type { Context } from "../context.js";
import type { RunOptions } from "../options.js";
import { Project } from "../project.js";
import { inputsOf } from "../runs/jobs.js";
import { warnIfInsideSkill } from "../runs/out-folder.js";
import { type PreparedJob, prepareJob } from "../runs/pipeline.js";

export interface CheckCommandOptions extends Pick<RunOptions, "selection" | "out" | "save" | "dryRun"> {
  settings: CheckJob["options"];
  /** For `calls`, a file of recorded calls to score in place of a model's. */
  recorded: string | undefined;
}

export function prepareCheckCommand(
  check: CheckName,
  options: CheckCommandOptions,
  context: Context,
): Promise<PreparedJob> {
  const { selection, settings, recorded, out, save, dryRun } = options;
  const project = new Project(selection, context);
  const named = project.isNarrowed ? [project.skills()[0].path] : [];
  const job = { layer: check, options: settings, inputs: inputsOf({ ...selection, cases: recorded }, named) };
  if (save) warnIfInsideSkill(out, context.warn);
  return prepareJob(job, { out, save, dryRun, project, warnings: context.warnings }, context);
}

/** A key in the environment, or a program on the PATH, chooses nothing. */
export function checkAgentFits(
  check: CheckName,
  agent: string | undefined,
  recorded: string | undefined,
): void {
  if (check === "behavior" && agent !== "claude") {
    throw new InputError(
      "behavior has Claude Code do each task, which costs money or quota. Ask for that with --agent claude, and add --dry-run to see the price first.",
    );
  }
  if (check === "calls" && recorded === undefined && !isApi(agent)) {
    throw new InputError(
      "calls needs calls to score. Give --recorded FILE, which is free, or have a model make them with --agent anthropic or --agent openai.",
    );
  }
}
