// One eval cut into parts for several machines, and put together again.

import { digest } from "../../util/digest.js";
import { groupBy } from "../../util/group-by.js";
import { compareText, firstNames } from "../../util/text.js";
import type { Subject } from "../cases/subject.js";
import { InputError } from "../errors.js";
import { evalGates } from "../gates/gates.js";
import { lacksScores } from "../gates/undecided.js";
import type { EvalResult } from "../schema/documents.js";
import { shapesListing } from "../skills/offer.js";
import { type MeasuredSkill, summarizeCollection } from "./collection.js";
import { statusOf } from "./outcomes.js";
import { totalDurationMs, totalUsage } from "./usage.js";

export const MOST_SHARDS = 1000;

export interface ShardChoice {
  index: number;
  count: number;
}

export type Shard = EvalResult & { shard: NonNullable<EvalResult["shard"]> };

const MIXED =
  "The shards differ in the agent's program, server, version, turn limit or fixture. If that changes how it routes, run them again alike.";

/** Queries are dealt in turn, and not cases, so that skills with the same query still share its trials. */
export function inShard(subjects: readonly Subject[], { index, count }: ShardChoice): Subject[] {
  const queries = [...new Set(subjects.flatMap(({ cases }) => cases.map(({ query }) => query)))].sort(
    compareText,
  );
  const own = new Set(queries.filter((_, place) => place % count === index - 1));
  return subjects.map((subject) => ({
    ...subject,
    cases: subject.cases.filter(({ query }) => own.has(query)),
  }));
}

/** Stands for the skills and cases, and for `terms`: whatever else shapes the result. */
export function evalDigestOf(subjects: readonly Subject[], settings: unknown): string {
  const skills = subjects.map(({ skill, siblings, cases }) => {
    const offered = [skill, ...siblings].map(({ name, description, source, override }) => [
      name,
      description,
      ...(shapesListing(source) ? [source?.whenToUse, source?.hiddenBy] : []),
      ...(override ? [override.visibility] : []),
    ]);
    return digest(JSON.stringify([skill.path, offered, cases]));
  });
  return digest(JSON.stringify([skills, settings]));
}

export function isShard(document: { kind: string; shard?: unknown }): document is Shard {
  return document.kind === "eval" && document.shard !== null;
}

/** The result that one run would have given on the same answers. */
export function mergeShards(given: readonly [Shard, ...Shard[]]): EvalResult {
  checkComplete(given);
  const shards = given.toSorted((a, b) => a.shard.index - b.shard.index);
  const first = shards[0] as Shard;
  const parts = shards.flatMap(({ skills, shard }) =>
    skills.map((skill, index) => ({ skill, positions: shard.positions[index] ?? [] })),
  );
  const collection = summarizeCollection(
    [...groupBy(parts, ({ skill }) => JSON.stringify([skill.name, skill.path])).values()].map(joinParts),
  );
  const isMixed = shards.some(({ shard }) => shard.agentDigest !== first.shard.agentDigest);
  const stoppedBy = shards.find((shard) => shard.stoppedBy)?.stoppedBy ?? null;
  const measured = collection.skills.map(({ cases }) => cases);
  const gates = evalGates(collection.skills, first.bar);
  return {
    ...first,
    id: `${first.id}-merged`,
    durationMs: totalDurationMs(shards),
    status: statusOf(measured, stoppedBy, lacksScores(gates, measured)),
    stoppedBy,
    usage: totalUsage(shards.map(({ usage }) => usage)),
    gates,
    warnings: [...new Set([...shards.flatMap(({ warnings }) => warnings), ...(isMixed ? [MIXED] : [])])],
    ...collection,
    shard: null,
  };
}

function joinParts(
  parts: readonly { skill: EvalResult["skills"][number]; positions: number[] }[],
): MeasuredSkill {
  const skill = parts[0]?.skill as MeasuredSkill;
  const cases = parts
    .flatMap((part) =>
      part.skill.cases.map((result, index) => ({ result, place: part.positions[index] ?? 0 })),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ result }) => result);
  const earlier = parts.flatMap((part) => part.skill.before?.cases ?? []);
  return { ...skill, cases, before: skill.before && { ...skill.before, cases: earlier } };
}

function checkComplete([first, ...others]: readonly [Shard, ...Shard[]]): void {
  const { count, evalDigest } = first.shard;
  const odd = others.find(({ shard }) => shard.evalDigest !== evalDigest || shard.count !== count);
  if (odd) {
    throw new InputError(
      `The runs ${first.id} and ${odd.id} are not shards of one eval: their skills, cases, agent, model, routing, trials, gates or number of shards differ. Run every shard with the same files, flags and version of triggerfit.`,
    );
  }
  const byIndex = groupBy([first, ...others], ({ shard }) => shard.index);
  for (const [index, runs] of byIndex) {
    if (runs.length === 1) continue;
    const ids = runs.map(({ id }) => id).join(" and ");
    throw new InputError(`Shard ${index}/${count} is given more than once, as ${ids}. Leave one out.`);
  }
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter(
    (index) => !byIndex.has(index),
  );
  if (missing.length === 0) return;
  const names = firstNames(
    missing.map((index) => `${index}/${count}`),
    10,
  );
  throw new InputError(
    `The shards cannot be merged, since ${names} ${missing.length > 1 ? "are" : "is"} missing. Run eval with --shard ${missing[0]}/${count}, and give report all ${count} runs.`,
  );
}
