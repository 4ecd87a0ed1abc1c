// job.json has one form for `eval`, `compare` and `optimize`, and another for the checks.
import { NO_AGENT } from "../../core/provider-names.js";
import { type CheckJob, loadCheckJob, saveCheckJob } from "./check-job.js";
import { type Job, type Launch, loadJob, saveJob } from "./job.js";

export type AnyJob = Job | CheckJob;

export function isCheckJob(job: AnyJob): job is CheckJob {
  return "layer" in job;
}

export function saveAnyJob(folder: string, job: AnyJob, launch: Launch): void {
  const { id, startedAt, servers } = launch;
  if (isCheckJob(job)) saveCheckJob(folder, { job, launched: { id, startedAt, servers } });
  else saveJob(folder, job, launch);
}

/** A check saves neither its agent nor its warnings, since it reads its inputs anew. */
export function loadAnyJob(folder: string): { job: AnyJob; launch: Launch } {
  const check = loadCheckJob(folder);
  if (check) {
    const agent = { name: NO_AGENT, model: null, fingerprint: "" };
    return { job: check.job, launch: { ...check.launched, agent, warnings: [] } };
  }
  const { job, launched } = loadJob(folder);
  return { job, launch: launched };
}
