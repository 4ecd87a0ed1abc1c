import type { RunDocument } from "../core/documents.js";
import { InputError, messageOf } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import type { Agent } from "../core/ports.js";
import type { History } from "../core/records.js";
import { comparison } from "../engine/compare.js";
import { evaluation } from "../engine/evaluate.js";
import { Run, type Work } from "../engine/run.js";
import { optimization } from "../engine/search/optimize.js";
import { trialCache } from "../files/runs/cache.js";
import { createRunFolder } from "../files/runs/folders.js";
import { type Job, type Launch, saveJob } from "../files/runs/job.js";
import { journal } from "../files/runs/journal.js";
import { lockRun } from "../files/runs/lock.js";
import { removeResult, type SavedRun, saveResult } from "../files/runs/result.js";
import { descriptionPatch } from "../files/skill-file.js";
import { fixedProposer } from "../proposers/fixed.js";
import { providerText } from "../report/plan-text.js";
import { redact } from "./environment.js";
import { EXIT, type Invocation } from "./invocation.js";
import { rehearsalNotice } from "./next-steps.js";
import { presentDryRun, presentResult } from "./present.js";
import { Providers } from "./providers.js";

const CACHE_IS_BLIND =
  "Some trials came from the cache, which does not see the command's imports, data files or environment. If those have changed, use --no-cache.";

export interface Place {
  out: string;
  dryRun?: boolean | undefined;
  /** The run to go on with. Its lock is held already. */
  stopped?: { folder: string; launched: Launch; history: History };
}

/** Plans a job, does it with live output, and saves it. A failure to save does not lose the result. */
export async function execute(
  job: Job,
  { out, dryRun, stopped }: Place,
  invocation: Invocation,
): Promise<number> {
  const { output, signal } = invocation;
  const { options, inputs } = job;
  const providers = new Providers(job, invocation, dryRun ?? false);
  const agent = await providers.agent();
  const { name, model, fingerprint } = agent;
  const warnings = stopped?.launched.warnings ?? [...output.warnings];

  let folder = "";
  let lostRecords = false;
  const store = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      lostRecords = true;
      output.warn(messageOf(error));
    }
  };
  const onEvent = (event: RunEvent): void => {
    store(() => journal(folder, event));
    output.show(event);
  };
  const cache = options.cache ? trialCache(out, output.warn) : null;
  const resumes = stopped ? { ...stopped.launched, ...stopped.history } : null;
  const run = new Run({ agent, settings: options, signal, onEvent, cache, redact, resumes });
  const work = await workOf(run, job, providers);
  const server = providers.serverFromEnvironment;
  if (stopped) {
    checkSameServer(stopped.launched, server ?? options.baseUrl);
    checkSameAgent(stopped.launched, agent, output.warn);
  }
  if (dryRun) return presentDryRun(run, work.plan, output);

  folder = stopped?.folder ?? createRunFolder(out, run.id);
  const unlock = stopped ? null : lockRun(folder);
  try {
    const { baseUrl, agentCommand } = options;
    const withoutKeys = {
      ...options,
      baseUrl: baseUrl && redact(baseUrl),
      agentCommand: agentCommand && redact(agentCommand),
    };
    const launched = {
      id: run.id,
      startedAt: run.startedAt,
      agent: { name, model, fingerprint },
      server,
      warnings,
    };
    saveJob(folder, { ...job, options: withoutKeys }, launched);
    removeResult(folder);
    output.plan(work.plan);

    const saved: SavedRun = { folder, document: await work.perform(), inputs };
    if (options.agent === "command" && saved.document.usage.cached > 0) output.warn(CACHE_IS_BLIND);
    const notice = rehearsalNotice(saved);
    const allWarnings = (): string[] => [...output.warnings, ...(notice ? [notice] : [])];
    saved.document.warnings = allWarnings();
    store(() => saveResult(saved));
    saved.document.warnings = allWarnings();
    const exitCode = presentResult(saved, output, { write: options.write, reached: run.budget.reached });
    return exitCode === EXIT.done && lostRecords ? EXIT.badInput : exitCode;
  } finally {
    unlock?.();
  }
}

async function workOf(
  run: Run,
  { task, options, subjects }: Job,
  providers: Providers,
): Promise<Work<RunDocument>> {
  if (task.kind === "eval") return evaluation(run, subjects);
  if (task.kind === "compare") return comparison(run, subjects[0], task.descriptions);
  const { rounds, keep, maxLength } = options;
  const proposer = task.candidates ? fixedProposer(task.candidates, rounds) : await providers.proposer();
  const patchFor = (description: string): string => descriptionPatch(task.file, description);
  // A SKILL.md that cannot be rewritten is refused before anything is spent.
  patchFor("A trial description.");
  return optimization(run, subjects[0], { rounds, keep, maxLength, proposer, patchFor });
}

/** Falling back to the default server would send it another server's key. */
function checkSameServer({ server: before }: Launch, now: string | undefined): void {
  if (before && now === undefined) {
    throw new InputError(
      `The run began with ANTHROPIC_BASE_URL=${before}. Set it again, or give --base-url.`,
    );
  }
}

function checkSameAgent({ agent: before }: Launch, agent: Agent, warn: (message: string) => void): void {
  if (before.model !== agent.model) {
    throw new InputError(
      `The run began on ${providerText(before)}, and would go on with ${providerText(agent)}. Mend that, or make a new run.`,
    );
  }
  if (before.fingerprint !== agent.fingerprint) {
    warn(
      "The agent's program, server or version has changed since the run began. If it routes differently now, make a new run.",
    );
  }
}
