import type { ListedSkill, Router } from "../../core/ports.js";
import { type Keywords, keywordScores, keywordsOf, stemsOf } from "../../util/bm25.js";
import { memoize } from "../../util/memoize.js";
import { statementsOf } from "./statements.js";
import { dot, type Embed, normalizedSum } from "./vectors.js";

interface Calibration {
  /** The keywords' share of a skill's score; the embeddings' similarity has the rest. */
  keywordWeight: number;
  /** Below this score a skill is never loaded, so a query may load none. */
  floor: number;
  /** A skill is loaded only if it has this share of the best score. */
  shareOfBest: number;
}

/** Raise it with any change to how a query is routed, so that cached trials are not taken for new ones. */
export const ROUTER_VERSION = 1;

// Chosen by `npm run bench:calibrate`, on other suites than those that the docs report on.
const WITH_EMBEDDINGS: Calibration = { keywordWeight: 0.5, floor: 0.1, shareOfBest: 0.8 };
const KEYWORDS_ALONE: Calibration = { keywordWeight: 1, floor: 0.1, shareOfBest: 0.75 };

/** A search asks about the same few queries thousands of times; a large eval asks about each once. */
const RECENT_QUERIES = 500;

interface Match {
  similarity: number;
  keywords: number;
}

type Matcher = (query: string, skills: readonly ListedSkill[]) => Promise<Match[]>;

interface SkillProfile {
  keywords: Keywords;
  /** Stems that the description has only in saying what the skill is not for. */
  excludedStems: ReadonlySet<string>;
  vectors: { whole: Float32Array; claims: Float32Array[]; exclusions: Float32Array[] } | null;
}

export function createRouter(embed: Embed | null): Router {
  const match = createMatcher(embed);
  return async (query, skills) =>
    margins(await match(query, skills), embed ? WITH_EMBEDDINGS : KEYWORDS_ALONE);
}

export function margins(
  matches: readonly Match[],
  { keywordWeight, floor, shareOfBest }: Calibration,
): number[] {
  const scores = matches.map(
    ({ similarity, keywords }) => (1 - keywordWeight) * similarity + keywordWeight * keywords,
  );
  const [best = 0, second = 0] = scores.toSorted((a, b) => b - a);
  return scores.map((score) => score - Math.max(floor, shareOfBest * (score === best ? second : best)));
}

/** Descriptions are embedded statement by statement, so a new mix of known ones costs no inference. */
export function createMatcher(model: Embed | null): Matcher {
  const embed = model && memoize(model);
  const cosineTo =
    embed &&
    memoize(async (query: string) => {
      const asked = await embed(query);
      return memoize((vector: Float32Array) => dot(asked, vector));
    }, RECENT_QUERIES);
  const keywordsOfQuery = memoize(keywordsOf);
  const profilesNamed = memoize((name: string) =>
    memoize((description: string) => profileOf(name, description, embed)),
  );
  return async (query, skills) => {
    const [profiles, cosine] = await Promise.all([
      Promise.all(skills.map(({ name, description }) => profilesNamed(name)(description))),
      cosineTo?.(query),
    ]);
    const asked = keywordsOfQuery(query);
    const stems = [...asked.counts.keys()];
    const scores = keywordScores(
      asked,
      profiles.map(({ keywords }) => keywords),
    );
    // A long query meets words by chance. This also brings BM25 to about the range of a cosine.
    const scale = 2 * Math.sqrt(asked.length + 1);
    return profiles.map(({ vectors, excludedStems }, index) => ({
      similarity: cosine && vectors ? similarityTo(cosine, vectors) : 0,
      keywords: ((scores[index] ?? 0) - stems.filter((stem) => excludedStems.has(stem)).length) / scale,
    }));
  };
}

async function profileOf(name: string, description: string, embed: Embed | null): Promise<SkillProfile> {
  const title = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[-_:]+/g, " ");
  const { claims, exclusions } = statementsOf(description);
  const keywords = keywordsOf([title, ...claims].join(" "));
  const excludedStems = new Set(
    [...stemsOf(exclusions.join(" "))].filter((stem) => !keywords.counts.has(stem)),
  );
  if (!embed) return { keywords, excludedStems, vectors: null };

  const embedAll = (texts: readonly string[]): Promise<Float32Array[]> => Promise.all(texts.map(embed));
  const [titled, claimed, excluded] = await Promise.all([
    embed(title),
    embedAll(claims),
    embedAll(exclusions),
  ]);
  return {
    keywords,
    excludedStems,
    vectors: { whole: normalizedSum([titled, ...claimed]), claims: claimed, exclusions: excluded },
  };
}

/** The mean of the cosines to the whole description and to its nearest claim. It is lowered if an exclusion is nearer still. */
function similarityTo(
  cosine: (vector: Float32Array) => number,
  { whole, claims, exclusions }: NonNullable<SkillProfile["vectors"]>,
): number {
  const nearest = (vectors: readonly Float32Array[]): number => Math.max(0, ...vectors.map(cosine));
  const claim = nearest(claims);
  return (cosine(whole) + claim) / 2 - Math.max(0, nearest(exclusions) - claim);
}
