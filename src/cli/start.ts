import { resolve } from "node:path";
import { InputError } from "../core/errors.js";
import { hasModel, isProgram } from "../core/provider-names.js";
import type { Task } from "../files/runs/job.js";
import { type Execution, type Outcome, prepare } from "./execution.js";
import type { RunFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { outFolder, warnIfInsideSkill } from "./out-folder.js";
import { presentDryRun, presentResult } from "./present.js";
import { presentDryRuns, presentResults } from "./present-several.js";
import { optionsByAgent } from "./providers/choices.js";
import { type FoundSubject, Scope } from "./scope.js";

/** Starts a new run for each agent. `taskFor` says what to do with the skill in scope. */
export async function start(
  flags: RunFlags,
  invocation: Invocation,
  taskFor: (first: FoundSubject) => Task,
  wanted: { withSiblingCases?: boolean } = {},
): Promise<number> {
  const { output } = invocation;
  const byAgent = optionsByAgent(flags);
  const scope = new Scope(flags, output.warn);
  const found = scope.subjects(wanted);
  const task = taskFor(found[0]);
  if (task.kind === "optimize" && byAgent.length > 1) {
    throw new InputError(
      "optimize takes one agent and one model. Check its rewrite on the others with compare.",
    );
  }
  const inputs = {
    cwd: resolve(),
    dir: resolve(flags.dir),
    skill: flags.skill === undefined ? null : found[0].skill.path,
    cases: flags.cases === undefined ? null : resolve(flags.cases),
    siblings: (flags.siblings ?? []).map((path) => resolve(path)),
    exclude: flags.exclude ?? [],
  };
  const out = outFolder(flags.out);
  warnIfInsideSkill(out, output.warn);

  // Every agent is checked before any is paid.
  const warnings = [...output.warnings];
  const executions: Execution[] = [];
  for (const options of byAgent) {
    const subjects = hasModel(options.agent) ? (found.map(scope.withSources) as typeof found) : found;
    const fixture = flags.fixture !== undefined && isProgram(options.agent) ? resolve(flags.fixture) : null;
    // A rehearsal is free, and must not use up what the others may spend.
    const after = executions.flatMap(({ run }) =>
      run.agent.rehearsal || options.agent === "local" ? [] : run.budget,
    );
    const place = { out, warnings, dryRun: flags.dryRun, after };
    executions.push(
      await prepare({ task, options, subjects, inputs: { ...inputs, fixture } }, place, invocation),
    );
  }
  const [first, ...others] = executions as [Execution, ...Execution[]];
  if (others.length === 0) {
    return flags.dryRun
      ? presentDryRun(first, output)
      : presentResult(await first.perform(), output, byAgent[0].write);
  }
  warnIfOverLimit(executions, output.warn);
  if (flags.dryRun) return presentDryRuns(executions, output);
  const outcomes: Outcome[] = [];
  for (const execution of executions) outcomes.push(await execution.perform());
  return presentResults(outcomes, output);
}

function warnIfOverLimit(executions: readonly Execution[], warn: (message: string) => void): void {
  const plans = executions.flatMap(({ run, plan }) => (run.agent.rehearsal ? [] : plan));
  const needed = plans.reduce((sum, { likelyTrials }) => sum + likelyTrials, 0);
  const limit = plans.at(-1)?.limits.maxTrials ?? Infinity;
  if (needed > limit)
    warn(
      `The agents take ${needed} trials together, less any in the cache, and will stop at the limit of ${limit}.`,
    );
}
