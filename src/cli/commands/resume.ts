import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError, parseInput } from "../../core/errors.js";
import { isLayer } from "../../core/layer-documents.js";
import { REDACTED } from "../../core/secrets.js";
import { providerText } from "../../core/text.js";
import { folderName, shown } from "../../files/paths.js";
import { findRunFolder, runFolders } from "../../files/runs/folders.js";
import { type Job, type JobOptions, jobOptions, type Launch, loadJob } from "../../files/runs/job.js";
import { reopenJournal } from "../../files/runs/journal.js";
import { loadLayerJob, type SavedLayerJob } from "../../files/runs/layer-job.js";
import { lockRun } from "../../files/runs/lock.js";
import { checkHasNoLinks } from "../../files/runs/origin.js";
import { readableResult } from "../../files/runs/result.js";
import { readUtf8 } from "../../files/text-file.js";
import { variable } from "../environment.js";
import { flagName, type ResumeFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { resumeStep } from "../output/next-steps.js";
import { presentResult } from "../output/present.js";
import { presentLayer } from "../output/present-layer.js";
import { checkFlagsFit } from "../providers/choices.js";
import { prepare } from "../runs/execution.js";
import { checkOwnLayerRun, vettedJob } from "../runs/foreign-runs.js";
import { outFolder } from "../runs/out-folder.js";

export async function resumeCommand(flags: ResumeFlags, invocation: Invocation): Promise<number> {
  const { output, args } = invocation;
  const out = outFolder(flags.out);
  const [folder] = args[0] === undefined ? runFolders(out) : [findRunFolder(out, args[0])];
  if (!folder)
    throw new InputError(`There is no run to resume under ${folderName(out)}. Start one, or give --out.`);

  const saved = readableResult(folder);
  if (saved?.document.status === "complete") {
    output.note(`${shown(folder)} is complete, so there is nothing to resume. This was its result.`);
    const unfinished =
      args[0] === undefined &&
      runFolders(out).find((other) => readableResult(other)?.document.status !== "complete");
    if (unfinished)
      output.warn(`An earlier run is unfinished. To go on with it: ${resumeStep(unfinished).command}`);
    const finished = { options: null, reached: {}, lostRecords: false };
    const { document } = saved;
    return isLayer(document)
      ? presentLayer({ ...finished, folder, document }, output)
      : presentResult({ ...finished, saved: { ...saved, document } }, output);
  }
  checkHasNoLinks(folder);
  const ofLayer = loadLayerJob(folder);
  if (ofLayer) return resumeLayer(folder, ofLayer, flags, invocation);

  const { job: savedJob, launched } = loadJob(folder);
  const job = vettedJob(folder, savedJob, flags, output.warn);
  const options = optionsFor(job.options, flags);
  const unlock = lockRun(folder);
  try {
    // Failed trials are paid for again only where they are what kept the run from a result.
    const retryFailures = saved !== null && (saved.document.stoppedBy ?? "errors") === "errors";
    const journal = reopenJournal(folder, output.warn);
    // A batch goes on without the run, so its trials were not cut short, and count when their replies are read.
    const trials = journal.trials.filter(({ status }) => !options.batch || status !== "stopped");
    const history = { ...journal, trials, retryFailures };
    output.note(`Going on with ${shown(folder)}.`);
    for (const warning of launched.warnings) output.warn(warning);
    warnIfEdited(job, output.warn);
    const place = { out: dirname(folder), warnings: output.warnings, stopped: { folder, launched, history } };
    checkSameServers(launched, options);
    const { run, launch, perform } = await prepare({ ...job, options }, place, invocation);
    checkSameAgent(launched, launch, (message) => run.warn(message));
    return presentResult(await perform(), output, options.write);
  } finally {
    unlock();
  }
}

/** It reads the cases anew, and keeps the trials of those that have not changed. */
async function resumeLayer(
  folder: string,
  { job, launched }: SavedLayerJob,
  flags: ResumeFlags,
  invocation: Invocation,
): Promise<number> {
  checkOwnLayerRun(folder, job.layer);
  const options = {
    ...job.options,
    ...optionsFor(job.options, flags),
    taskSeconds: flags.timeout ?? job.options.taskSeconds,
  };
  checkSameServers(launched, options);
  const { performLayer } = await import("../runs/layer-execution.js");
  invocation.output.note(`Going on with ${shown(folder)}.`);
  return performLayer(
    { ...job, options },
    { out: dirname(folder), stopped: { folder, launched } },
    invocation,
  );
}

/** The run's own options, with those given anew in their place. */
function optionsFor(saved: JobOptions, flags: ResumeFlags): JobOptions {
  for (const field of ["agentCommand", "baseUrl"] as const) {
    if (flags[field] === undefined && saved[field]?.includes(REDACTED))
      throw new InputError(
        `Give ${flagName(field)} again, since it held a key, which is never saved. It was: ${saved[field]}`,
      );
  }
  const given = { ...saved, ...flags, cache: saved.cache && flags.cache };
  const options = parseInput(jobOptions, given, flagName);
  checkFlagsFit([options], null);
  return options;
}

/** Falling back to the default server would send it another server's key. */
function checkSameServers(
  { servers }: Pick<Launch, "servers">,
  { baseUrl }: Pick<JobOptions, "baseUrl">,
): void {
  for (const [name, url] of Object.entries(servers)) {
    if (baseUrl === undefined && variable(name) === undefined) {
      throw new InputError(`The run began with ${name}=${url}. Set it again, or give --base-url.`);
    }
  }
}

function checkSameAgent({ agent: before }: Launch, { agent }: Launch, warn: (message: string) => void): void {
  if (before.model !== agent.model) {
    throw new InputError(
      `The run began on ${providerText(before)}, and would go on with ${providerText(agent)}. Mend that, or make a new run.`,
    );
  }
  if (before.fingerprint !== agent.fingerprint) {
    warn(
      "The agent's program, server, version or fixture has changed since the run began. If it routes differently now, make a new run.",
    );
  }
}

function warnIfEdited({ task, inputs }: Job, warn: (message: string) => void): void {
  for (const { path, text } of task.kind === "optimize" ? task.files : []) {
    const file = resolve(inputs.dir, path);
    if (existsSync(file) && readUtf8(file) === text) continue;
    warn(`${shown(file)} has changed since the run began. The run goes on with the text that it began with.`);
  }
}
