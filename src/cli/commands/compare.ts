import { prepareAgainstCommand, prepareCompareCommand } from "../../app/commands/compare.js";
import { InputError } from "../../core/errors.js";
import { readCandidates } from "../../files/inputs/candidates.js";
import type { CompareFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { parseLimits, parseRunOptions } from "../options.js";
import { runJobs } from "../run-jobs.js";

export async function compareCommand(flags: CompareFlags, invocation: Invocation): Promise<number> {
  const { against: ref, candidates, description = [] } = flags;
  const { context, isGiven } = invocation;
  const options = parseRunOptions(flags);
  if (!flags.draft && ["proposer", "proposerModel"].some(isGiven))
    throw new InputError("compare uses a proposer only to draft cases. Add --draft.");
  const jobs =
    ref === undefined
      ? prepareCompareCommand(
          candidates === undefined ? description : readCandidates(candidates),
          options,
          context,
        )
      : prepareAgainstCommand({ ...options, ref, limits: parseLimits(flags), isGiven }, context);
  return runJobs(await jobs, options.dryRun, invocation);
}
