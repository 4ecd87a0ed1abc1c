// A run that may be someone else's chooses no program, server, paid agent or file to write.

import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { hasModel, isApi } from "../../core/provider-names.js";
import { displayFolder, displayPath, isFolder, resolvesInside } from "../../files/fs/paths.js";
import { JOB, RESULT } from "../../files/runs/folders.js";
import { CONNECTION_OPTIONS, type Job, usesDrafter, usesProposer } from "../../files/runs/job.js";
import { whyMayBeForeign } from "../../files/runs/origin.js";
import type { Environment } from "../../io/environment.js";
import type { Context } from "../context.js";
import { flagName, type ResumeOverrides } from "../options.js";
import { agentChoice, languageModelChoice, proposerChoice } from "../providers/choices.js";

/** The job as `resume` may do it. The user's overrides say what a foreign run may use. */
export function restrictForeignJob(
  folder: string,
  job: Job,
  overrides: ResumeOverrides,
  { env, warn }: Context,
): Job {
  const reason = whyMayBeForeign(join(folder, JOB), env);
  if (!reason) return job;
  const { task, options, inputs } = job;
  const giveAgain = (field: keyof ResumeOverrides): void => {
    if (options[field] !== undefined && overrides[field] === undefined)
      throw new InputError(`Give ${flagName(field)} again, since ${reason}. It was: ${options[field]}`);
  };
  CONNECTION_OPTIONS.forEach(giveAgain);
  // At a price of nothing, no limit on cost is ever reached.
  if (overrides.maxCostUsd !== undefined) giveAgain("price");
  checkPaidAreNamed(job, overrides, reason);
  const skills = task.kind === "optimize" ? task.files.map(({ path }) => resolve(inputs.dir, path)) : [];
  const rewritable = task.kind === "compare" ? [inputs.skill] : skills;
  const outside = firstOutside(".", [inputs.fixture, ...rewritable]);
  if (outside)
    throw new InputError(
      `The run uses ${outside}, which is outside the current folder, and ${reason}. If you do mean that, resume it from a folder that holds it.`,
    );
  if (options.write) warn(`--write is left out, since ${reason}. Read the rewrite, and then run apply.`);
  // In a folder of the run's choosing, the command that the user typed could be any program.
  const cwd = (overrides.agentCommand ?? overrides.proposerCommand) === undefined ? inputs.cwd : resolve();
  return { ...job, options: { ...options, write: false }, inputs: { ...inputs, cwd } };
}

/** These runs choose scripts to start and tools to allow, which `resume` has no flags for. */
export function refuseForeignCheck(folder: string, check: string, env: Environment): void {
  const reason = whyMayBeForeign(join(folder, JOB), env);
  if (reason)
    throw new InputError(
      `${displayPath(folder)} was not resumed, since ${reason}. Run "triggerfit ${check}" anew.`,
    );
}

/** A foreign run's rewrites and drafts are written only inside the folder that the user is in, or has named. */
export function checkMayWrite(folder: string, files: readonly string[], dir: string, env: Environment): void {
  const outside = firstOutside(dir, files);
  if (!outside) return;
  const [reason] = [RESULT, JOB]
    .map((name) => join(folder, name))
    .flatMap((record) => (existsSync(record) && whyMayBeForeign(record, env)) || []);
  if (reason)
    throw new InputError(
      `Nothing was written, since ${outside} is outside ${displayFolder(dir)}, and ${reason}. If you do mean that file, run this from a folder that holds it.`,
    );
}

/** Where the first of the paths leads that is not in `folder`. */
function firstOutside(folder: string, paths: readonly (string | null)[]): string | undefined {
  const found = paths.find(
    (path) => path && existsSync(path) && !(isFolder(folder) && resolvesInside(folder, path)),
  );
  return found ? realpathSync(found) : undefined;
}

/** Typing an agent's server or program is the user's word that it may be used. */
function checkPaidAreNamed(
  { task, options }: Job,
  { baseUrl, agentCommand, proposerBaseUrl, proposerCommand }: ResumeOverrides,
  reason: string,
): void {
  const given = { ...options, baseUrl, agentCommand, proposerBaseUrl, proposerCommand };
  const choices = [
    ...(task.kind === "eval" && task.observations ? [] : [agentChoice(given)]),
    ...(usesProposer(task) ? [proposerChoice(given)] : []),
    ...(usesDrafter(task) && !options.drafter ? [languageModelChoice(given)] : []),
  ];
  for (const { name, baseUrl, command } of choices) {
    if (!hasModel(name) || baseUrl !== undefined || (!isApi(name) && command !== undefined)) continue;
    const naming = isApi(name) ? "its server as --base-url" : `--agent-command ${name}`;
    throw new InputError(
      `Going on would spend on ${name}, and ${reason}. To allow that, give ${naming}. Or make a new run.`,
    );
  }
}
