// The fields of a dry run, and of a command that makes several runs. `--json` prints them, and the library returns them.
import type { Gate, RunHeader, Usage } from "../../core/documents.js";
import type { AnyDocument, Skip } from "../../core/layer-documents.js";
import type { CheckPlan, Plan } from "../../core/plan.js";
import { totalUsage } from "../../core/usage.js";
import { wholeChanges } from "../../core/whole-change.js";
import type { PreparedJob } from "./pipeline.js";

export const NO_USAGE: Usage = { trials: 0, cached: 0, errors: 0, proposerCalls: 0, costUsd: 0 };

export interface DryRunFields<RunPlan = Plan | Omit<CheckPlan, "agent" | "skipped"> | null> {
  dryRun: true;
  agent: RunHeader["agent"];
  rehearsal: boolean;
  usage: Usage;
  plan: RunPlan;
  /** What a check would leave out. */
  skipped?: Skip[];
}

export interface SeveralRunsFields<Document extends AnyDocument = AnyDocument> {
  status: RunHeader["status"];
  usage: Usage;
  runs: readonly Document[];
  /** Those that count the cases of several runs together. Each run has its own too. */
  gates: Gate[];
}

export function dryRunFields({ run: { agent }, plan }: PreparedJob): DryRunFields {
  const { name, model, rehearsal } = agent;
  const fields = { dryRun: true as const, agent: { name, model }, rehearsal, usage: NO_USAGE };
  if (!plan || "skills" in plan) return { ...fields, plan };
  const { agent: _, skipped, ...rest } = plan;
  return { ...fields, plan: rest, skipped };
}

export function severalRunsFields<Document extends AnyDocument>(
  runs: readonly Document[],
): SeveralRunsFields<Document> {
  const [status = "complete", ...others] = new Set(runs.map((run) => run.status));
  return {
    status: others.length === 0 ? status : "partial",
    usage: totalUsage(runs.map(({ usage }) => usage)),
    runs,
    gates: wholeChanges(runs).flatMap(({ gates }) => gates),
    // A script that names one skill can read these, also if it has no edit.
    ...(runs.length === 0 && { arms: [], winner: null }),
  };
}
