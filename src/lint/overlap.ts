// Finds descriptions that are alike, by TF-IDF.
import { groupedBy } from "../core/grouping.js";
import { keywordsOf } from "../core/keywords.js";
import type { ListedSkill } from "../core/ports.js";
import { words } from "../core/text.js";

/** Below this, two descriptions share little more than the common words of their subject. */
const LEAST_SIMILARITY = 0.3;
const WORDS_NAMED = 5;

interface Pair<S> {
  skills: [S, S];
  /** The cosine of the two descriptions' TF-IDF vectors. */
  similarity: number;
  /** The words that add most to it. */
  shared: string[];
}

/** The pairs whose descriptions are most alike, the closest first. */
export function closestPairs<S extends ListedSkill>(skills: readonly S[], most: number): Pair<S>[] {
  const counts = skills.map(({ description }) => keywordsOf(description).counts);
  const holders = groupedBy(
    counts.flatMap((own, index) => [...own.keys()].map((stem) => ({ stem, index }))),
    ({ stem }) => stem,
  );
  const vectors = counts.map((own) => {
    const weights = [...own].map(
      ([stem, count]) =>
        [
          stem,
          (1 + Math.log(count)) * Math.log(1 + skills.length / (holders.get(stem)?.length ?? 1)),
        ] as const,
    );
    const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
    return new Map(weights.map(([stem, weight]) => [stem, weight / length]));
  });
  const product = (a: number, b: number, stem: string): number =>
    (vectors[a]?.get(stem) ?? 0) * (vectors[b]?.get(stem) ?? 0);

  let best: { a: number; b: number; similarity: number }[] = [];
  for (const [a, vector] of vectors.entries()) {
    const sums = new Float64Array(skills.length);
    for (const stem of vector.keys())
      for (const { index: b } of holders.get(stem) ?? [])
        if (b > a) sums[b] = (sums[b] as number) + product(a, b, stem);
    for (const [b, similarity] of sums.entries())
      if (similarity >= LEAST_SIMILARITY) best.push({ a, b, similarity });
    best = best.sort((x, y) => y.similarity - x.similarity).slice(0, most);
  }
  return best.map(({ a, b, similarity }) => {
    const pair = [skills[a], skills[b]] as [S, S];
    const byStem = new Map(
      words(pair[0].description).flatMap((word) =>
        [...keywordsOf(word).counts.keys()].map((stem) => [stem, word] as const),
      ),
    );
    const stems = [...byStem.keys()]
      .filter((stem) => product(a, b, stem) > 0)
      .sort((x, y) => product(a, b, y) - product(a, b, x));
    return {
      skills: pair,
      similarity,
      shared: stems.slice(0, WORDS_NAMED).map((stem) => byStem.get(stem) as string),
    };
  });
}
