import { checkAgentFits, prepareCheckCommand } from "../../app/commands/check.js";
import { flagName } from "../../app/options.js";
import { InputError, parseInput } from "../../core/errors.js";
import { splitNameAndModel, UNUSED_AGENT } from "../../core/provider-names.js";
import type { CheckName } from "../../core/schema/check-documents.js";
import { checkOptions } from "../../files/runs/check-job.js";
import type { CheckFlags } from "../flags.js";
import type { Handler } from "../invocation.js";
import { parseRunOptions } from "../options.js";
import { runJobs } from "../run-jobs.js";

export function checkCommand(check: CheckName): Handler<CheckFlags> {
  return async (flags, invocation) => {
    const { recorded } = flags;
    checkAgentFits(check, splitNameAndModel(flags.agent?.[0] ?? "").name, recorded);
    const { agents, ...options } = parseRunOptions(
      recorded === undefined ? flags : { ...flags, agent: [UNUSED_AGENT] },
    );
    if (agents.length > 1)
      throw new InputError(`${check} takes one agent and one model. Make a run for each.`);
    const settings = parseInput(
      checkOptions,
      { ...flags, ...agents[0], taskSeconds: flags.timeout },
      flagName,
    );
    const job = await prepareCheckCommand(check, { ...options, settings, recorded }, invocation.context);
    return runJobs(job, options.dryRun, invocation);
  };
}
