// Whether an edit leaves the siblings worse off.

import { groupBy } from "../../util/group-by.js";
import { plural } from "../../util/text.js";
import { countRequests } from "../cases/requests.js";
import type { Gate } from "../schema/documents.js";
import type { CaseResult } from "../schema/scores.js";
import { sum } from "../scoring/metrics.js";

/** A sibling that loses so many is harmed, whatever the others gain. */
const MANY = 3;

interface SiblingRouting {
  tried: number;
  /** The siblings' requests that the edit newly fires on, and those that it has clearly stopped firing on. */
  taken: readonly CaseResult[];
  givenBack: readonly CaseResult[];
}

/** A vague description that becomes specific takes a few requests and gives back more, which is no harm. */
export function siblingsGate(skill: string, { tried, taken, givenBack }: SiblingRouting): Gate {
  const gate = { gate: "siblings" as const, skill, cases: taken.map(({ query }) => query) };
  if (tried === 0) return { ...gate, status: "skipped", detail: "no sibling has cases" };
  if (taken.length === 0) {
    const detail = `it newly takes none of the ${plural(tried, "request")} of siblings that were tried`;
    return { ...gate, status: "passed", detail };
  }
  const [lost, regained] = [requestsByOwner(taken), requestsByOwner(givenBack)];
  const harmsOne = [...lost].some(([owner, count]) => count - (regained.get(owner) ?? 0) >= MANY);
  const [allLost, allRegained] = [sum([...lost.values()]), sum([...regained.values()])];
  const returned = allRegained > 0 ? `, and gives back ${allRegained}` : "";
  return {
    ...gate,
    status: harmsOne || allLost >= allRegained ? "failed" : "passed",
    detail: `it newly takes ${plural(allLost, "request")} from ${ownersOf(taken).join(", ")}${returned}`,
  };
}

function requestsByOwner(results: readonly CaseResult[]): Map<string | null, number> {
  const byOwner = groupBy(results, ({ expectedSkill }) => expectedSkill);
  return new Map([...byOwner].map(([owner, cases]) => [owner, countRequests(cases)]));
}

/** One flaky trial must not make up for a request that was taken. */
export function givenBackIn(before: readonly CaseResult[], after: readonly CaseResult[]): CaseResult[] {
  const always = new Set(before.flatMap(({ id, fired, runs }) => (runs > 0 && fired === runs ? id : [])));
  return after.filter(({ id, fired, runs }) => always.has(id) && runs > 0 && fired === 0);
}

export function ownersOf(taken: readonly CaseResult[]): string[] {
  return [...new Set(taken.flatMap(({ expectedSkill }) => expectedSkill ?? []))].sort();
}
