import { type PreparedJobs, performInTurn } from "../app/runs/jobs.js";
import type { Invocation } from "./invocation.js";
import { presentDryRun, presentResult } from "./output/present.js";
import { presentDryRuns, presentResults } from "./output/present-several.js";

/** Shows the plan of a dry run, or else performs the jobs and shows their results. Gives the exit code. */
export async function runJobs(jobs: PreparedJobs, dryRun: boolean, invocation: Invocation): Promise<number> {
  if (Array.isArray(jobs)) {
    if (dryRun) return presentDryRuns(jobs, invocation);
    invocation.output.showCosts(jobs.flatMap(({ plan }) => plan ?? []));
    return presentResults(await performInTurn(jobs), invocation);
  }
  return dryRun ? presentDryRun(jobs, invocation) : presentResult(await jobs.perform(), invocation);
}
