// Embedding a description takes a tenth of a second. For a single request, only the likeliest skills are worth that.
import type { ListedSkill } from "../../core/ports.js";

/** With fewer, `route` would more often disagree with `eval`, which scores every skill. */
const SIZE = { least: 6, most: 16 };
/** A skill whose keywords score this much less than the best one's hardly ever catches up. */
const MAX_KEYWORD_GAP = 0.35;

export interface Shortlist {
  /** A skill that is scored however unlikely it is. */
  always: string | null;
}

/** The indexes of the skills that share most keywords with the request. If too few share any, the nearest names are added. */
export async function pickShortlist(
  { always }: Shortlist,
  skills: readonly ListedSkill[],
  keywords: readonly number[],
  nearnessOfName: (index: number) => Promise<number>,
): Promise<Set<number>> {
  const all = [...skills.keys()];
  if (all.length <= SIZE.most) return new Set(all);
  const best = Math.max(...keywords);
  const byKeywords = bestFirst(all, keywords).filter((index, place) => {
    const own = keywords[index] ?? 0;
    return own > 0 && place < (best - own < MAX_KEYWORD_GAP ? SIZE.most : SIZE.least);
  });
  const picked = new Set(byKeywords);
  if (picked.size < SIZE.least) {
    for (const index of bestFirst(all, await Promise.all(all.map(nearnessOfName))))
      if (picked.size < SIZE.least) picked.add(index);
  }
  return new Set([...picked, ...all.filter((index) => skills[index]?.name === always)]);
}

function bestFirst(indexes: readonly number[], values: readonly number[]): number[] {
  return indexes.toSorted((a, b) => (values[b] ?? 0) - (values[a] ?? 0));
}
