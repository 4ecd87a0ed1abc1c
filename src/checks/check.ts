// What `contract`, `behavior` and `calls` have in common: how one is prepared, and how its run ends.

import type { CheckDocument, CheckEstimate, CheckHeader, Skip } from "../core/schema/check-documents.js";
import { statusFrom } from "../core/scoring/outcomes.js";
import type { Run } from "../engine/run.js";
import { describeFailures } from "../engine/trials/finish.js";

/** A check whose input has been read. Nothing is spent before `perform`. */
export interface PreparedCheck {
  agent: CheckHeader["agent"];
  /** Null if no model is called. */
  plan: CheckEstimate | null;
  perform(run: Run): Promise<CheckDocument>;
}

/** How a check's own part of the document came out. */
interface CheckOutcome {
  anyScored: boolean;
  /** Whether errors left more than a tenth of the cases unscored. */
  hasTooManyUnscored: boolean;
  failed: boolean;
  skipped: Skip[];
}

export function finishCheck(
  run: Run,
  { anyScored, hasTooManyUnscored, failed, skipped }: CheckOutcome,
): CheckHeader {
  const { name, model } = run.agent;
  // Claude Code reports the bill of a task, also on a model whose price is not known beforehand.
  const header = run.close(run.agent.priceOfTrial([]) !== null || run.budget.usage.costUsd > 0);
  const { lastTrialError } = run.executor;
  if (header.stoppedBy === null && lastTrialError !== null) run.warn(describeFailures(run, lastTrialError));
  const status = statusFrom(header.stoppedBy, { anyScored, hasTooManyUnscored });
  return {
    ...header,
    status,
    agent: { name, model },
    rehearsal: false,
    ok: status === "complete" && !failed,
    skipped,
    warnings: run.warnings.list,
  };
}
