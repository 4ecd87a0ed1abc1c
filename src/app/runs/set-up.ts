// What the pipeline asks of each kind of job.

import type { Agent } from "../../core/ports.js";
import type { AnyDocument } from "../../core/schema/check-documents.js";
import type { CheckPlan, Plan } from "../../core/schema/plan.js";
import type { PreparedRun, Run } from "../../engine/run.js";
import type { Context } from "../context.js";
import type { Providers } from "../providers/providers.js";

export interface SetUpParts {
  context: Context;
  providers: Providers;
  /** Adds to the warnings of this run. */
  warn(message: string): void;
  out: string;
  dryRun: boolean;
}

export interface JobSetUp {
  agent: Agent;
  /** Whether nothing that it calls can cost money or quota. */
  isFree: boolean;
  prepare(run: Run): Promise<PreparedRun<AnyDocument, Plan | CheckPlan | null>>;
}
