// The fields of a dry run. `--json` prints them, and the library returns them.

import type { Usage } from "../../core/schema/documents.js";
import type { DryRunFields, DryRunsFields } from "../../core/schema/plan.js";
import type { PreparedJob } from "./pipeline.js";

type Planned = Pick<PreparedJob, "run" | "plan">;

const NO_USAGE: Usage = { trials: 0, cached: 0, errors: 0, proposerCalls: 0, costUsd: 0 };

export function dryRunFields({ run: { agent }, plan }: Planned): DryRunFields {
  const { name, model, rehearsal } = agent;
  const fields = { dryRun: true as const, agent: { name, model }, rehearsal, usage: NO_USAGE };
  if (!plan || "skills" in plan) return { ...fields, plan };
  const { agent: _, skipped, ...rest } = plan;
  return { ...fields, plan: rest, skipped };
}

/** For a command that would make several runs. */
export function dryRunsFields(jobs: readonly Planned[]): DryRunsFields {
  return { dryRun: true, usage: NO_USAGE, runs: jobs.map(dryRunFields) };
}
