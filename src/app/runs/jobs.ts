// Makes one job for each agent and assignment of a command, and runs them in turn.

import { resolve } from "node:path";
import { isProgram } from "../../core/provider-names.js";
import { createSourceTrimmer, type SkillOffer } from "../../core/skills/offer.js";
import { Warnings } from "../../core/warnings.js";
import type { Budget } from "../../engine/calls/budget.js";
import type { Job, JobOptions, JobSubject, JobTask } from "../../files/runs/job.js";
import type { RunInputs } from "../../files/runs/record-file.js";
import type { Context } from "../context.js";
import { InstalledOffers } from "../installed/installed-offers.js";
import type { RunOptions, Selection } from "../options.js";
import { warnIfInsideSkill } from "./out-folder.js";
import { type FinishedRun, type PreparedJob, prepareJob } from "./pipeline.js";

/** What one run does, on whichever agent. */
export interface Assignment {
  task: JobTask;
  subjects: readonly JobSubject[];
  before?: Job["before"];
}

/** A list stands for a command whose result is several runs, however many there are. */
export type PreparedJobs = PreparedJob | PreparedJob[];

/** Every agent is checked before any is paid. */
export async function prepareJobs(
  assigned: Assignment | Assignment[],
  runOptions: RunOptions,
  context: Context,
): Promise<PreparedJobs> {
  const { agents, selection, out, save, dryRun } = runOptions;
  const { env, note } = context;
  if (save) warnIfInsideSkill(out, context.warn);
  const inputWarnings = context.warnings.list;
  const jobs: PreparedJob[] = [];
  for (const given of agents) {
    const ofAgent = new Warnings(context.warn, inputWarnings);
    const { options, assignments } = selection.installed
      ? withInstalled([assigned].flat(), given, selection, { env, note, warn: ofAgent.add })
      : { options: given, assignments: [assigned].flat() };
    for (const assignment of assignments) {
      const after = budgetsBefore(options, jobs);
      const job = buildJob(assignment, options, runOptions);
      const warnings = new Warnings(context.warn, ofAgent.list);
      jobs.push(await prepareJob(job, { out, save, dryRun, warnings, after }, context));
    }
  }
  if (jobs[0] && agents.length === 1 && !Array.isArray(assigned)) return jobs[0];
  warnIfOverLimit(jobs, context.warn);
  return jobs;
}

/** The runs of one command share its limits. A preview is free, and must not use up what the others may spend. */
export function budgetsBefore({ agent }: JobOptions, earlier: readonly Pick<PreparedJob, "run">[]): Budget[] {
  return earlier.flatMap(({ run }) => (run.agent.rehearsal || agent === "local" ? [] : run.budget));
}

export async function performInTurn(jobs: readonly PreparedJob[]): Promise<FinishedRun[]> {
  const finished: FinishedRun[] = [];
  for (const job of jobs) finished.push(await job.perform(jobs[0]?.launch.id));
  return finished;
}

/** `skills` are the SKILL.md files that were named, if not all are taken. */
export function inputsOf(
  { dir, cases, siblings = [], exclude = [], installed }: Selection,
  skills: string[],
): RunInputs {
  return {
    cwd: resolve(),
    dir: resolve(dir),
    skill: (skills.length === 1 && skills[0]) || null,
    ...(skills.length > 1 && { skills }),
    cases: cases === undefined ? null : resolve(cases),
    siblings: siblings.map((path) => resolve(path)),
    exclude: [...exclude],
    ...(installed !== undefined && { installed }),
    fixture: null,
    group: null,
  };
}

function withInstalled(
  given: readonly Assignment[],
  options: JobOptions,
  selection: Selection,
  context: Pick<Context, "env" | "note" | "warn">,
): { options: JobOptions; assignments: Assignment[] } {
  const offers = new InstalledOffers(options.agent, selection, context);
  const assignments = given.map(({ task, subjects, before }) => {
    const pairs = subjects.map((subject, index) => offers.addTo(subject, before?.[index]));
    return { task, subjects: pairs.map(([now]) => now), before: before && pairs.map(([, then]) => then) };
  });
  if (given.length > 0) offers.announce();
  return { options: offers.optionsFrom(options), assignments };
}

function buildJob(
  { task, subjects, before }: Assignment,
  options: JobOptions,
  { selection, fixture }: RunOptions,
): Job {
  const takesSeveral = task.kind === "eval" || ("all" in task && task.all);
  const paths = subjects.flatMap(({ skill: { path } }) =>
    path === undefined ? [] : resolve(selection.dir, path),
  );
  const named = !takesSeveral ? paths.slice(0, 1) : selection.skill === undefined ? [] : paths;
  const trim = createSourceTrimmer(options.agent);
  const trimmed = <O extends SkillOffer>(offer: O): O => ({
    ...offer,
    skill: trim(offer.skill),
    siblings: offer.siblings.map(trim),
  });
  return {
    task,
    options,
    inputs: {
      ...inputsOf(selection, named),
      fixture: fixture !== undefined && isProgram(options.agent) ? resolve(fixture) : null,
    },
    subjects: subjects.map(trimmed) as [JobSubject],
    before: before?.map((offer) => offer && trimmed(offer)),
  };
}

function warnIfOverLimit(jobs: readonly PreparedJob[], warn: (message: string) => void): void {
  const plans = jobs.flatMap(({ run, plan }) => (run.agent.rehearsal || !plan ? [] : plan));
  const needed = plans.reduce((sum, { likelyTrials }) => sum + likelyTrials, 0);
  const limit = plans.at(-1)?.limits.maxTrials ?? Infinity;
  if (needed > limit)
    warn(
      `The runs take ${needed} trials together, less any in the cache, and will stop at the limit of ${limit}.`,
    );
}
