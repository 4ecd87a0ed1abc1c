import { resolve } from "node:path";
import { parseInput } from "../core/errors.js";
import { type Job, jobOptions, type Task } from "../files/runs/job.js";
import { execute } from "./execute.js";
import { flagName, type RunFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { outFolder, warnIfInsideSkill } from "./out-folder.js";
import { checkProviderFlags } from "./providers.js";
import { type FoundSubject, findSubjects } from "./scope.js";

/** Starts a new run. `taskFor` says what to do with the skill in scope. */
export function start(
  flags: RunFlags,
  invocation: Invocation,
  taskFor: (first: FoundSubject) => Task,
  scope: { withSiblingCases?: boolean } = {},
): Promise<number> {
  const { warn } = invocation.output;
  const options = parseInput(jobOptions, flags, flagName);
  checkProviderFlags(options);
  const subjects = findSubjects(flags, warn, scope);
  const inputs = {
    cwd: resolve(),
    dir: resolve(flags.dir),
    skill: flags.skill === undefined ? null : subjects[0].skill.path,
    cases: flags.cases === undefined ? null : resolve(flags.cases),
    siblings: (flags.siblings ?? []).map((path) => resolve(path)),
    exclude: flags.exclude ?? [],
  };
  const job: Job = { task: taskFor(subjects[0]), options, subjects, inputs };
  const out = outFolder(flags.out);
  warnIfInsideSkill(out, warn);
  return execute(job, { out, dryRun: flags.dryRun }, invocation);
}
