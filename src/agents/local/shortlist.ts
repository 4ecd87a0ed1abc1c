// Embedding a description takes a tenth of a second. For a single request, only the likeliest skills are worth that.
import type { ListedSkill } from "../../core/ports.js";

/** With fewer, `route` would more often disagree with `eval`, which scores every skill. */
const SIZE = 16;

export interface Shortlist {
  /** A skill that is scored however unlikely it is. */
  always: string | null;
}

/** The indexes of the skills that share most keywords with the request. Any places left go to the nearest names. */
export async function pickShortlist(
  { always }: Shortlist,
  skills: readonly ListedSkill[],
  keywords: readonly number[],
  nearnessOfName: (index: number) => Promise<number>,
): Promise<Set<number>> {
  const all = [...skills.keys()];
  if (all.length <= SIZE) return new Set(all);
  const byKeywords = bestFirst(all, keywords).filter((index) => (keywords[index] ?? 0) > 0);
  const byName = byKeywords.length < SIZE ? bestFirst(all, await Promise.all(all.map(nearnessOfName))) : [];
  const asked = all.filter((index) => skills[index]?.name === always);
  return new Set([...[...new Set([...byKeywords, ...byName])].slice(0, SIZE), ...asked]);
}

function bestFirst(indexes: readonly number[], values: readonly number[]): number[] {
  return indexes.toSorted((a, b) => (values[b] ?? 0) - (values[a] ?? 0));
}
