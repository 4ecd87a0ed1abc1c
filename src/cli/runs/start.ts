import { resolve } from "node:path";
import { type Offer, trimmerFor } from "../../core/offer.js";
import { isProgram } from "../../core/provider-names.js";
import type { Job, JobOptions, JobSubject, Task } from "../../files/runs/job.js";
import type { EvalFlags, RunFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { presentDryRun, presentResult } from "../output/present.js";
import { presentDryRuns, presentResults } from "../output/present-several.js";
import { optionsByAgent } from "../providers/choices.js";
import { Scope } from "../scope.js";
import { type Execution, type FinishedRun, prepare } from "./execution.js";
import { outFolder, warnIfInsideSkill } from "./out-folder.js";

/** What one run does, on whichever agent. */
export interface Assignment {
  task: Task;
  subjects: readonly JobSubject[];
  before?: Job["before"];
}

/** Starts a run for each agent and assignment. A list of assignments is always shown as several runs. */
export async function start(
  flags: RunFlags | EvalFlags,
  invocation: Invocation,
  assign: (scope: Scope, byAgent: readonly JobOptions[]) => Assignment | Promise<Assignment | Assignment[]>,
): Promise<number> {
  const { output } = invocation;
  const byAgent = optionsByAgent(flags);
  const scope = new Scope(flags, output.warn);
  const assigned = await assign(scope, byAgent);
  const out = outFolder(flags.out);
  warnIfInsideSkill(out, output.warn);

  // Every agent is checked before any is paid.
  const warnings = [...output.warnings];
  const executions: Execution[] = [];
  for (const options of byAgent) {
    for (const assignment of [assigned].flat()) {
      // A rehearsal is free, and must not use up what the others may spend.
      const after = executions.flatMap(({ run }) =>
        run.agent.rehearsal || options.agent === "local" ? [] : run.budget,
      );
      const place = { out, warnings, dryRun: flags.dryRun, after };
      executions.push(await prepare(jobOf(flags, options, assignment), place, invocation));
    }
  }
  const [first] = executions;
  if (first && byAgent.length === 1 && !Array.isArray(assigned)) {
    return flags.dryRun
      ? presentDryRun(first, output)
      : presentResult(await first.perform(), output, byAgent[0].write);
  }
  warnIfOverLimit(executions, output.warn);
  if (flags.dryRun) return presentDryRuns(executions, output);
  const finished: FinishedRun[] = [];
  for (const execution of executions) finished.push(await execution.perform(first?.run.id));
  return presentResults(finished, output);
}

function jobOf(
  flags: RunFlags | EvalFlags,
  options: JobOptions,
  { task, subjects, before }: Assignment,
): Job {
  const isForAll = task.kind === "eval" ? flags.skill === undefined : "all" in task && task.all;
  const paths = subjects.map(({ skill }) => resolve(flags.dir, skill.path ?? ""));
  const named = isForAll ? [] : task.kind === "eval" ? paths : paths.slice(0, 1);
  const inputs = {
    cwd: resolve(),
    dir: resolve(flags.dir),
    skill: (named.length === 1 && named[0]) || null,
    ...(named.length > 1 && { skills: named }),
    cases: flags.cases === undefined ? null : resolve(flags.cases),
    siblings: (flags.siblings ?? []).map((path) => resolve(path)),
    exclude: flags.exclude ?? [],
    fixture: flags.fixture !== undefined && isProgram(options.agent) ? resolve(flags.fixture) : null,
    group: null,
  };
  const trim = trimmerFor(options.agent);
  const trimmed = <O extends Offer>(offer: O): O => ({
    ...offer,
    skill: trim(offer.skill),
    siblings: offer.siblings.map(trim),
  });
  return {
    task,
    options,
    inputs,
    subjects: subjects.map(trimmed) as [JobSubject],
    before: before?.map((offer) => offer && trimmed(offer)),
  };
}

function warnIfOverLimit(executions: readonly Execution[], warn: (message: string) => void): void {
  const plans = executions.flatMap(({ run, plan }) => (run.agent.rehearsal ? [] : plan));
  const needed = plans.reduce((sum, { likelyTrials }) => sum + likelyTrials, 0);
  const limit = plans.at(-1)?.limits.maxTrials ?? Infinity;
  if (needed > limit)
    warn(
      `The runs take ${needed} trials together, less any in the cache, and will stop at the limit of ${limit}.`,
    );
}
