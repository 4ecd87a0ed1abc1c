import { InputError } from "../../core/errors.js";
import { hasGates } from "../../core/gates.js";
import type { ShardChoice } from "../../core/shards.js";
import type { Observation } from "../../engine/observed.js";
import { readObservations } from "../../files/observations-file.js";
import { type EvalFlags, limitsIn } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { baselineNamed, resultsIn } from "../runs/baseline.js";
import { outFolder } from "../runs/out-folder.js";
import { start } from "../runs/start.js";
import type { FoundSubject, Scope } from "../scope.js";

const MOST_SHARDS = 1000;

export function evalCommand(flags: EvalFlags, invocation: Invocation): Promise<number> {
  const limits = limitsIn(flags);
  if (limits.maxBroken !== null && flags.baseline === undefined)
    throw new InputError(
      '--max-broken needs an earlier state to count from. Add --baseline RUN, or use "triggerfit compare --against GIT_REF".',
    );
  const shard = flags.shard === undefined ? null : shardIn(flags.shard);
  const baseline = flags.baseline === undefined ? null : baselineNamed(flags.baseline, outFolder(flags.out));
  const recorded = flags.observations === undefined ? null : readObservations(flags.observations);
  // No agent runs on recorded trials, and this one needs no setting up.
  const given = recorded ? { ...flags, agent: ["command"] } : flags;

  return start(given, invocation, (scope, byAgent) => {
    if (shard && byAgent.length > 1)
      throw new InputError("--shard takes one agent and one model. Make a set of shards for each.");
    const subjects = scope.subjects();
    const before = baseline
      ? resultsIn(baseline, subjects, { scope, flags, warn: invocation.output.warn })
      : [];
    const bar = { ...limits, baseline: baseline && { id: baseline.id, agent: baseline.agent } };
    if (hasGates(bar) && !scope.isNarrowed)
      scope.refuseBroken(
        (entry) => scope.mayHaveCases(entry),
        "A skill that has cases cannot be read, so it cannot be checked.",
      );
    const observations = recorded && withPlainNames(recorded, subjects, scope);
    return { task: { kind: "eval", bar, before, shard, observations }, subjects: scope.forRun(subjects) };
  });
}

function shardIn(text: string): ShardChoice {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(
    `--shard ${text}: expected i/n, as in 1/4, with i from 1 to n and n at most ${MOST_SHARDS}.`,
  );
}

/** Claude Code's logs name a plugin's skill as plugin:name, and a slash command as /name. */
function withPlainNames(
  observations: readonly Observation[],
  subjects: readonly FoundSubject[],
  scope: Scope,
): Observation[] {
  const skills = [...new Set(subjects.flatMap(({ skill, siblings }) => [skill, ...siblings]))];
  const plugins = new Map(skills.map(({ name, path }) => [name, scope.finder.plugins.of(path)?.name]));
  const plain = (logged: string): string => {
    const whole = logged.replace(/^\//, "");
    const [, plugin, name = ""] = /^([^:]+):(.+)$/.exec(whole) ?? [];
    if (plugins.has(whole)) return whole;
    // Where a skill's plugin is known, a namesake in another plugin is another skill.
    return plugins.has(name) && (plugins.get(name) ?? plugin) === plugin ? name : logged;
  };
  return observations.map(({ query, loaded }) => ({ query, loaded: loaded?.map(plain) ?? null }));
}
