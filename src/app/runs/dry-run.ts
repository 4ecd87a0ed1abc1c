// The fields of a dry run. `--json` prints them, and the library returns them.

import type { Skip } from "../../core/schema/check-documents.js";
import type { RunHeader, Usage } from "../../core/schema/documents.js";
import type { CheckPlan, Plan } from "../../core/schema/plan.js";
import type { PreparedJob } from "./pipeline.js";

const NO_USAGE: Usage = { trials: 0, cached: 0, errors: 0, proposerCalls: 0, costUsd: 0 };

export type CheckDryRunPlan = Omit<CheckPlan, "agent" | "skipped">;

export interface DryRunFields<RunPlan = Plan | CheckDryRunPlan | null> {
  dryRun: true;
  agent: RunHeader["agent"];
  rehearsal: boolean;
  usage: Usage;
  plan: RunPlan;
  /** What a check would leave out. */
  skipped?: Skip[];
}

export function dryRunFields({ run: { agent }, plan }: PreparedJob): DryRunFields {
  const { name, model, rehearsal } = agent;
  const fields = { dryRun: true as const, agent: { name, model }, rehearsal, usage: NO_USAGE };
  if (!plan || "skills" in plan) return { ...fields, plan };
  const { agent: _, skipped, ...rest } = plan;
  return { ...fields, plan: rest, skipped };
}

/** For a command that would make several runs. */
export function dryRunsFields(jobs: readonly PreparedJob[]): {
  dryRun: true;
  usage: Usage;
  runs: DryRunFields[];
} {
  return { dryRun: true, usage: NO_USAGE, runs: jobs.map(dryRunFields) };
}
