import { prepareOptimizeCommand } from "../../app/commands/optimize.js";
import { checkProposerDrafts } from "../../app/providers/choices.js";
import { readCandidatesBySkill } from "../../files/inputs/candidates.js";
import type { OptimizeFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { parseLimits, parseRunOptions } from "../options.js";
import { runJobs } from "../run-jobs.js";

export async function optimizeCommand(flags: OptimizeFlags, invocation: Invocation): Promise<number> {
  const options = {
    maxBroken: parseLimits(flags).maxBroken,
    ...parseRunOptions(flags),
    all: flags.all ?? false,
    candidates: flags.candidates === undefined ? null : readCandidatesBySkill(flags.candidates),
  };
  if (options.candidates && ["proposer", "proposerModel"].some(invocation.isGiven))
    checkProposerDrafts(options.agents[0]);
  return runJobs(await prepareOptimizeCommand(options, invocation.context), options.dryRun, invocation);
}
