import { resolve } from "node:path";
import { recordedAgent } from "../../agents/recorded.js";
import type { RunDocument } from "../../core/documents.js";
import { InputError, TooFewCasesError } from "../../core/errors.js";
import type { RunEvent } from "../../core/events.js";
import { hasGates } from "../../core/gates.js";
import type { Plan } from "../../core/plan.js";
import type { Provider } from "../../core/ports.js";
import type { History } from "../../core/records.js";
import type { Budget } from "../../engine/budget.js";
import { comparison } from "../../engine/compare.js";
import { evaluation } from "../../engine/evaluate.js";
import { changeJudging } from "../../engine/judge-change.js";
import { prepareOptimizeAll } from "../../engine/optimize/collection.js";
import { prepareOptimize } from "../../engine/optimize/optimize.js";
import type { SearchOptions } from "../../engine/optimize/problem.js";
import { Run, type Work } from "../../engine/run.js";
import { warningOfUntried, withWholeCheck } from "../../engine/search-checks.js";
import { readFixture } from "../../files/fixture.js";
import { trialCache } from "../../files/runs/cache.js";
import { createRunFolder } from "../../files/runs/folders.js";
import {
  type Job,
  type JobOptions,
  type Launch,
  saveJob,
  type Task,
  withoutKeys,
} from "../../files/runs/job.js";
import { journal, journalBatch } from "../../files/runs/journal.js";
import { lockRun } from "../../files/runs/lock.js";
import { removeResult, type SavedRun, saveResult } from "../../files/runs/result.js";
import { descriptionPatch } from "../../files/skill-rewrite.js";
import { fixedProposer } from "../../proposers/fixed.js";
import { stepSentence } from "../../report/steps.js";
import { redact } from "../environment.js";
import type { Invocation } from "../invocation.js";
import { draftStep, rehearsalStep } from "../output/next-steps.js";
import { Providers } from "../providers/providers.js";
import { RecordKeeper } from "./record-keeper.js";

const CACHE_IS_BLIND =
  "Some trials came from the cache, which does not see the command's imports, data files or environment. If those have changed, use --no-cache.";

export interface Place {
  out: string;
  dryRun?: boolean | undefined;
  /** The run to go on with. Its lock is held already. */
  stopped?: { folder: string; launched: Launch; history: History & { batches: string[] } };
  /** The runs of the same command that come before it, and use up the same limits. */
  after?: readonly Budget[];
  /** From reading the inputs. */
  warnings: readonly string[];
}

export interface FinishedRun {
  saved: SavedRun;
  /** Null for a run that is only shown again. */
  options: JobOptions | null;
  /** The limits that stopped the run. */
  reached: Partial<Plan["limits"]>;
  lostRecords: boolean;
}

/** A job that has passed every free check. Nothing is spent or saved before `perform`. */
export interface Execution {
  run: Run;
  plan: Plan;
  launch: Launch;
  /** Does it with live output, and saves it. A failure to save does not lose the result. */
  perform(group?: string): Promise<FinishedRun>;
}

export async function prepare(job: Job, place: Place, { output, signal }: Invocation): Promise<Execution> {
  const { task, options, inputs, subjects } = job;
  const { out, dryRun = false, stopped, after = [] } = place;
  const warnings = new Set(place.warnings);
  const warn = (message: string): void => {
    warnings.add(message);
    output.warn(message);
  };
  let folder = "";
  const records = new RecordKeeper(warn);
  const onEvent = (event: RunEvent): void => {
    records.store(() => journal(folder, event));
    if (event.type === "warning") warn(event.message);
    else output.show(event);
  };

  const providers = new Providers(options, {
    cwd: inputs.cwd,
    signal,
    offline: dryRun,
    ledger: options.batch
      ? {
          earlier: stopped?.history.batches ?? [],
          add: (id) => records.store(() => journalBatch(folder, id)),
        }
      : undefined,
    // A run that began on keywords goes on with them.
    isGate: isGate(task) && stopped?.launched.agent.model !== "keywords",
    note: output.note,
    warn,
  });
  const fixture = inputs.fixture ? readFixture(inputs.fixture, [out, ...caseFilesOf(job)], warn) : null;
  const agent =
    task.kind === "eval" && task.observations
      ? recordedAgent(options.model ?? null)
      : await providers.agent([subjects[0].skill, ...subjects[0].siblings], fixture);
  const checkLogin = ({ standing }: Provider): void => {
    if (standing?.problem && !dryRun) throw new InputError(standing.problem);
  };
  checkLogin(agent);
  if (agent.model?.startsWith("auto"))
    warn(`${agent.name} picks a model for each query, so the scores mix models. Name one with --model.`);
  const cache = options.cache ? trialCache(out, warn) : null;
  const resumes = stopped ? { ...stopped.launched, ...stopped.history } : null;
  const run = new Run({ agent, settings: options, signal, onEvent, cache, redact, resumes, after });
  const work = await workOf(run, job, providers, checkLogin).catch((error: unknown) => {
    if (!(error instanceof TooFewCasesError)) throw error;
    throw new InputError(
      `${error.message} ${stepSentence(draftStep(inputs, options.proposer ?? options.agent))}`,
    );
  });
  await work.check();

  const launch: Launch = {
    id: run.id,
    startedAt: run.startedAt,
    agent: { name: agent.name, model: agent.model, fingerprint: agent.fingerprint },
    servers: providers.servers,
    warnings: stopped?.launched.warnings ?? [...place.warnings],
  };
  const perform = async (group = inputs.group): Promise<FinishedRun> => {
    const grouped = { ...inputs, group };
    folder = stopped?.folder ?? createRunFolder(out, run.id);
    const unlock = stopped ? null : lockRun(folder);
    try {
      saveJob(folder, withoutKeys({ ...job, inputs: grouped }, redact), launch);
      removeResult(folder);
      output.plan(work.plan);
      const saved: SavedRun = { folder, document: await work.perform(), inputs: grouped };
      if (options.agent === "command" && saved.document.usage.cached > 0) warn(CACHE_IS_BLIND);
      const check = rehearsalStep(saved);
      const allWarnings = (): string[] => [...warnings, ...(check ? [stepSentence(check)] : [])];
      saved.document.warnings = allWarnings();
      records.store(() => saveResult(saved));
      saved.document.warnings = allWarnings();
      return { saved, options, reached: run.budget.reached, lostRecords: records.lostAny };
    } finally {
      unlock?.();
    }
  };
  return { run, plan: work.plan, launch, perform };
}

function isGate(task: Task): boolean {
  return task.kind === "against" || (task.kind === "eval" && hasGates(task.bar));
}

async function workOf(
  run: Run,
  { task, options, subjects, before = [] }: Job,
  providers: Providers,
  checkLogin: (provider: Provider) => void,
): Promise<Work<RunDocument>> {
  if (task.kind === "eval") return evaluation(run, subjects, task);
  if (task.kind === "against") return changeJudging(run, subjects, before, task);
  if (task.kind === "compare") return comparison(run, subjects[0], task.descriptions);
  const { rounds, keep, maxLength, shorten } = options;
  const proposer = task.candidates ? fixedProposer(task.candidates, rounds) : await providers.proposer();
  checkLogin(proposer);
  const patchFor: SearchOptions["patchFor"] = (description, skill) =>
    task.files
      .flatMap((file) => (file.path === skill.path ? descriptionPatch(file, description) : []))
      .join("");
  const search = { rounds, keep, maxLength, shorten, proposer, patchFor };
  return task.all
    ? withWholeCheck(prepareOptimizeAll(run, subjects, search), task.maxBroken)
    : warningOfUntried(run, prepareOptimize(run, subjects[0], search), task.candidates ?? []);
}

/** A case of `claude plugin eval` is its whole folder. */
function caseFilesOf({ subjects, inputs }: Job): string[] {
  const files = new Set(subjects.flatMap(({ cases }) => cases.flatMap(({ origin }) => origin?.file ?? [])));
  return [...files].map((file) => resolve(inputs.cwd, file.replace(/(?:prompt\.md|case\.yaml)$/, "")));
}
