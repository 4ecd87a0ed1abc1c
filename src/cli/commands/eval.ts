import { prepareEvalCommand } from "../../app/commands/evaluate.js";
import { InputError } from "../../core/errors.js";
import { UNUSED_AGENT } from "../../core/provider-names.js";
import { MOST_SHARDS, type ShardChoice } from "../../core/scoring/shards.js";
import type { EvalFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { parseLimits, parseRunOptions } from "../options.js";
import { runJobs } from "../run-jobs.js";

export async function evalCommand(flags: EvalFlags, invocation: Invocation): Promise<number> {
  const { baseline, observations } = flags;
  const options = {
    limits: parseLimits(flags),
    shard: flags.shard === undefined ? null : parseShard(flags.shard),
    ...parseRunOptions(observations === undefined ? flags : { ...flags, agent: [UNUSED_AGENT] }),
    baseline,
    observations,
  };
  return runJobs(await prepareEvalCommand(options, invocation.context), options.dryRun, invocation);
}

function parseShard(text: string): ShardChoice {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(
    `--shard ${text}: expected i/n, as in 1/4, with i from 1 to n and n at most ${MOST_SHARDS}.`,
  );
}
