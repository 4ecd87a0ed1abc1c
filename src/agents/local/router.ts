import type { ListedSkill } from "../../core/ports.js";
import type { RoutingName } from "../../core/routings.js";
import { type Keywords, keywordScores, keywordsOf, stemsOf } from "../../util/bm25.js";
import { memoize } from "../../util/memoize.js";
import { CALIBRATIONS, type Matching, type Thresholds } from "./calibration.js";
import { pickShortlist, type Shortlist } from "./shortlist.js";
import { type Splitter, type Statements, statementsOf } from "./statements.js";
import { dot, type Embed, normalizedSum } from "./vectors.js";

/** A search asks about the same few queries thousands of times; a large eval asks about each once. */
const RECENT_QUERIES = 500;

interface Match {
  similarity: number;
  keywords: number;
}

/** Gives a `Result` for each skill, in their order. */
type Judge<Result> = (
  query: string,
  skills: readonly ListedSkill[],
  shortlist?: Shortlist,
) => Promise<Result[]>;

/** `margin` is how far the score lies above the bar for loading. Both are -Infinity off the shortlist. */
export type Ranker = Judge<{ score: number; margin: number }>;

interface Vectors {
  whole: Float32Array;
  claims: Float32Array[];
  exclusions: Float32Array[];
}

interface SkillProfile {
  title: string;
  keywords: Keywords;
  /** Stems that the description has only in saying what the skill is not for. */
  excludedStems: ReadonlySet<string>;
  /** Nothing is embedded until this is first called. */
  vectors(embed: Embed): Promise<Vectors>;
}

export function createRanker(embed: Embed | null, routing: RoutingName): Ranker {
  const { matching, withEmbeddings, keywordsAlone } = CALIBRATIONS[routing];
  const match = createMatcher(embed, matching);
  const thresholds = embed ? withEmbeddings : keywordsAlone;
  return async (query, skills, shortlist) => {
    const matches = await match(query, skills, shortlist);
    const scores = scoresOf(matches, thresholds);
    return margins(matches, thresholds).map((margin, index) => ({ score: scores[index] ?? 0, margin }));
  };
}

function scoresOf(matches: readonly Match[], { keywordWeight }: Thresholds): number[] {
  return matches.map(
    ({ similarity, keywords }) => (1 - keywordWeight) * similarity + keywordWeight * keywords,
  );
}

export function margins(matches: readonly Match[], thresholds: Thresholds): number[] {
  const { floor, shareOfBest, lead } = thresholds;
  const scores = scoresOf(matches, thresholds);
  const [best = 0, second = 0] = scores.toSorted((a, b) => b - a);
  return scores.map(
    (score) => score - Math.max(floor, shareOfBest * (score === best ? second : best) + lead),
  );
}

/** Descriptions are embedded statement by statement, so a new mix of known ones costs no inference. */
export function createMatcher(
  model: Embed | null,
  { split, nearestClaimWeight, excludedWordWeight }: Matching,
): Judge<Match> {
  const embed = model && memoize(model);
  const cosineTo =
    embed &&
    memoize(async (query: string) => {
      const asked = await embed(query);
      return memoize((vector: Float32Array) => dot(asked, vector));
    }, RECENT_QUERIES);
  const keywordsOfQuery = memoize(keywordsOf);
  const profilesNamed = memoize((name: string) =>
    memoize((description: string) => profileOf({ name, description }, split)),
  );
  return async (query, skills, shortlist) => {
    const profiles = skills.map(({ name, description }) => profilesNamed(name)(description));
    const asked = keywordsOfQuery(query);
    const stems = [...asked.counts.keys()];
    const scores = keywordScores(
      asked,
      profiles.map(({ keywords }) => keywords),
    );
    // A long query meets words by chance. This also brings BM25 to about the range of a cosine.
    const scale = 2 * Math.sqrt(asked.length + 1);
    const byKeywords = profiles.map(({ excludedStems }, index) => {
      const excluded = stems.filter((stem) => excludedStems.has(stem)).length;
      return ((scores[index] ?? 0) - excludedWordWeight * excluded) / scale;
    });
    if (!embed || !cosineTo) return byKeywords.map((keywords) => ({ similarity: 0, keywords }));

    const nearnessOfName = async (index: number): Promise<number> => {
      const [cosine, title] = await Promise.all([cosineTo(query), embed(profiles[index]?.title ?? "")]);
      return cosine(title);
    };
    const picked = shortlist && (await pickShortlist(shortlist, skills, byKeywords, nearnessOfName));
    const [vectors, cosine] = await Promise.all([
      Promise.all(profiles.map((one, index) => (!picked || picked.has(index) ? one.vectors(embed) : null))),
      cosineTo(query),
    ]);
    return vectors.map((own, index) => ({
      similarity: own ? similarityTo(cosine, own, nearestClaimWeight) : -Infinity,
      keywords: byKeywords[index] ?? 0,
    }));
  };
}

function profileOf({ name, description }: ListedSkill, split: Splitter): SkillProfile {
  const title = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[-_:]+/g, " ");
  const { claims, exclusions } = statementsOf(description, split);
  const keywords = keywordsOf([title, ...claims.clauses].join(" "));
  const excludedStems = new Set(
    [...stemsOf(exclusions.clauses.join(" "))].filter((stem) => !keywords.counts.has(stem)),
  );
  const vectors = memoize(async (embed: Embed): Promise<Vectors> => {
    const embedAll = ({ clauses, phrases }: Statements): Promise<Float32Array[]> =>
      Promise.all([...clauses, ...phrases].map(embed));
    const [titled, claimed, excluded] = await Promise.all([
      embed(title),
      embedAll(claims),
      embedAll(exclusions),
    ]);
    return { whole: normalizedSum([titled, ...claimed]), claims: claimed, exclusions: excluded };
  });
  return { title, keywords, excludedStems, vectors };
}

/** A weighted mean of the cosines to the whole description and to its nearest claim. It is lowered if an exclusion is nearer still. */
function similarityTo(
  cosine: (vector: Float32Array) => number,
  { whole, claims, exclusions }: Vectors,
  claimWeight: number,
): number {
  const nearest = (vectors: readonly Float32Array[]): number => Math.max(0, ...vectors.map(cosine));
  const claim = nearest(claims);
  return (1 - claimWeight) * cosine(whole) + claimWeight * claim - Math.max(0, nearest(exclusions) - claim);
}
