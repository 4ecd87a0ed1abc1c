import type { ListedSkill, Router } from "../../core/ports.js";
import { CURRENT_ROUTING, type RoutingName } from "../../core/routings.js";
import { type Keywords, keywordScores, keywordsOf, stemsOf } from "../../util/bm25.js";
import { memoize } from "../../util/memoize.js";
import { CALIBRATIONS, type Matching, type Thresholds } from "./calibration.js";
import { type Splitter, type Statements, statementsOf } from "./statements.js";
import { dot, type Embed, normalizedSum } from "./vectors.js";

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

export function createRouter(embed: Embed | null, routing: RoutingName = CURRENT_ROUTING): Router {
  const { matching, withEmbeddings, keywordsAlone } = CALIBRATIONS[routing];
  const match = createMatcher(embed, matching);
  return async (query, skills) => margins(await match(query, skills), embed ? withEmbeddings : keywordsAlone);
}

export function margins(
  matches: readonly Match[],
  { keywordWeight, floor, shareOfBest, lead }: Thresholds,
): number[] {
  const scores = matches.map(
    ({ similarity, keywords }) => (1 - keywordWeight) * similarity + keywordWeight * keywords,
  );
  const [best = 0, second = 0] = scores.toSorted((a, b) => b - a);
  return scores.map(
    (score) => score - Math.max(floor, shareOfBest * (score === best ? second : best) + lead),
  );
}

/** Descriptions are embedded statement by statement, so a new mix of known ones costs no inference. */
export function createMatcher(
  model: Embed | null,
  { split, nearestClaimWeight, excludedWordWeight }: Matching,
): Matcher {
  const embed = model && memoize(model);
  const cosineTo =
    embed &&
    memoize(async (query: string) => {
      const asked = await embed(query);
      return memoize((vector: Float32Array) => dot(asked, vector));
    }, RECENT_QUERIES);
  const keywordsOfQuery = memoize(keywordsOf);
  const profilesNamed = memoize((name: string) =>
    memoize((description: string) => profileOf({ name, description }, split, embed)),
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
    return profiles.map(({ vectors, excludedStems }, index) => {
      const excluded = stems.filter((stem) => excludedStems.has(stem)).length;
      return {
        similarity: cosine && vectors ? similarityTo(cosine, vectors, nearestClaimWeight) : 0,
        keywords: ((scores[index] ?? 0) - excludedWordWeight * excluded) / scale,
      };
    });
  };
}

async function profileOf(
  { name, description }: ListedSkill,
  split: Splitter,
  embed: Embed | null,
): Promise<SkillProfile> {
  const title = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[-_:]+/g, " ");
  const { claims, exclusions } = statementsOf(description, split);
  const keywords = keywordsOf([title, ...claims.clauses].join(" "));
  const excludedStems = new Set(
    [...stemsOf(exclusions.clauses.join(" "))].filter((stem) => !keywords.counts.has(stem)),
  );
  if (!embed) return { keywords, excludedStems, vectors: null };

  const embedAll = ({ clauses, phrases }: Statements): Promise<Float32Array[]> =>
    Promise.all([...clauses, ...phrases].map(embed));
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

/** A weighted mean of the cosines to the whole description and to its nearest claim. It is lowered if an exclusion is nearer still. */
function similarityTo(
  cosine: (vector: Float32Array) => number,
  { whole, claims, exclusions }: NonNullable<SkillProfile["vectors"]>,
  claimWeight: number,
): number {
  const nearest = (vectors: readonly Float32Array[]): number => Math.max(0, ...vectors.map(cosine));
  const claim = nearest(claims);
  return (1 - claimWeight) * cosine(whole) + claimWeight * claim - Math.max(0, nearest(exclusions) - claim);
}
