import { caseId } from "../core/cases.js";
import { counterpartOf, type Earlier } from "../core/collection.js";
import type { EvalResult } from "../core/documents.js";
import { InputError, parseInput } from "../core/errors.js";
import { isScored } from "../core/outcomes.js";
import { gateSettings } from "../core/settings.js";
import type { ShardChoice } from "../core/shards.js";
import { firstNames } from "../core/text.js";
import type { Observation } from "../engine/observed.js";
import { readObservations } from "../files/observations-file.js";
import { type EvalFlags, flagName } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { outFolder } from "./out-folder.js";
import { resultsNamed } from "./saved-results.js";
import type { FoundSubject, Scope } from "./scope.js";
import { start } from "./start.js";

const MOST_SHARDS = 1000;

export function evalCommand(flags: EvalFlags, invocation: Invocation): Promise<number> {
  const { minF1 = null, maxFalseTriggerRate = null } = parseInput(gateSettings, flags, flagName);
  const shard = flags.shard === undefined ? null : shardIn(flags.shard);
  const baseline = flags.baseline === undefined ? null : baselineNamed(flags.baseline, outFolder(flags.out));
  const recorded = flags.observations === undefined ? null : readObservations(flags.observations);
  // No agent runs on recorded trials, so none that the config file names is set up.
  const given = recorded ? { ...flags, agent: ["command"], maxTurns: undefined, fixture: undefined } : flags;

  return start(given, invocation, (scope, byAgent) => {
    if (shard && byAgent.length > 1)
      throw new InputError("--shard takes one agent and one model. Make a set of shards for each.");
    const subjects = scope.subjects();
    const before = baseline ? resultsIn(baseline, subjects, scope) : [];
    if (baseline && flags.skill === undefined) warnOfLostSkills(baseline, subjects, invocation.output.warn);
    const bar = {
      minF1,
      maxFalseTriggerRate,
      baseline: baseline && { id: baseline.id, agent: baseline.agent },
    };
    const observations = recorded && withPlainNames(recorded, subjects, scope);
    return { task: { kind: "eval", bar, before, shard, observations }, subjects };
  });
}

function shardIn(text: string): ShardChoice {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(
    `--shard ${text}: expected i/n, as in 1/4, with i from 1 to n and n at most ${MOST_SHARDS}.`,
  );
}

function baselineNamed(run: string, out: string): EvalResult {
  const [only, ...others] = resultsNamed([run], out).runs;
  if (only?.kind !== "eval" || others.length > 0)
    throw new InputError(
      `--baseline ${run} is not one run of eval. Make one on the descriptions to hold to.`,
    );
  if (only.status !== "complete")
    throw new InputError(
      `--baseline ${run} is not complete (status: ${only.status}). Resume it, or name another.`,
    );
  return only;
}

function resultsIn(
  baseline: EvalResult,
  subjects: readonly FoundSubject[],
  scope: Scope,
): (Earlier | null)[] {
  const before = subjects.map(({ skill, cases }) => {
    const earlier = counterpartOf({ name: skill.name, path: scope.pathOf(skill) }, baseline.skills);
    const ids = new Set(cases.map(caseId));
    return earlier
      ? { description: earlier.description, cases: earlier.cases.filter(({ id }) => ids.has(id)) }
      : null;
  });
  if (before.some((earlier) => earlier?.cases.some(isScored))) return before;
  throw new InputError(
    `The baseline ${baseline.id} scored none of these skills' cases, so it would check nothing. Name a run on the same skills.`,
  );
}

function warnOfLostSkills(
  { skills }: EvalResult,
  subjects: readonly FoundSubject[],
  warn: (message: string) => void,
): void {
  const present = new Set(subjects.map(({ skill }) => skill.name));
  const lost = skills.flatMap(({ name }) => (present.has(name) ? [] : name));
  if (lost.length > 0)
    warn(`The baseline has skills that this run lacks, and that are not checked: ${firstNames(lost, 20)}.`);
}

/** Claude Code's logs name a plugin's skill as plugin:name, and a slash command as /name. */
function withPlainNames(
  observations: readonly Observation[],
  subjects: readonly FoundSubject[],
  scope: Scope,
): Observation[] {
  const skills = [...new Set(subjects.flatMap(({ skill, siblings }) => [skill, ...siblings]))];
  const names = new Map([
    ...skills.map(({ name, path }) => [`${scope.finder.plugins.of(path)?.name}:${name}`, name] as const),
    ...skills.map(({ name }) => [name, name] as const),
  ]);
  return observations.map(({ query, loaded }) => ({
    query,
    loaded: loaded?.map((name) => names.get(name.replace(/^\//, "")) ?? name) ?? null,
  }));
}
