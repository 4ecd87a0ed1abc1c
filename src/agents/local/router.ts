import { isExclusion } from "../../core/exclusions.js";
import type { ListedSkill, Router } from "../../core/ports.js";
import { sentences } from "../../core/text.js";
import { type Keywords, keywordScores, keywordsOf } from "./keywords.js";
import { dot, type Embed, unit } from "./vectors.js";

export interface Calibration {
  /** The keywords' share of a skill's score; meaning has the rest. */
  keywordWeight: number;
  /** Below this score a skill is never loaded, so a query may load none. */
  floor: number;
  /** A skill is loaded only if it has this share of the best score. */
  shareOfBest: number;
}

// Chosen by `npm run bench:calibrate`, on other suites than those that the docs report on.
export const WITH_EMBEDDINGS: Calibration = { keywordWeight: 0.4, floor: 0.1, shareOfBest: 0.85 };
export const KEYWORDS_ALONE: Calibration = { keywordWeight: 1, floor: 0.12, shareOfBest: 0.7 };

export interface Match {
  meaning: number;
  keywords: number;
}

type Matcher = (query: string, skills: readonly ListedSkill[]) => Promise<Match[]>;

interface Profile {
  keywords: Keywords;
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
    ({ meaning, keywords }) => (1 - keywordWeight) * meaning + keywordWeight * keywords,
  );
  const [best = 0, second = 0] = scores.toSorted((a, b) => b - a);
  return scores.map((score) => score - Math.max(floor, shareOfBest * (score === best ? second : best)));
}

/** Descriptions are embedded sentence by sentence, so a new mix of known sentences costs no inference. */
export function createMatcher(model: Embed | null): Matcher {
  const embed = model && remembering(model);
  const keywordsOfQuery = remembering(keywordsOf);
  const profilesNamed = remembering((name) =>
    remembering((description) => profileOf(name, description, embed)),
  );
  return async (query, skills) => {
    const profiles: Profile[] = [];
    for (const { name, description } of skills) profiles.push(await profilesNamed(name)(description));
    const vector = await embed?.(query);
    const asked = keywordsOfQuery(query);
    const scores = keywordScores(
      asked,
      profiles.map(({ keywords }) => keywords),
    );
    // A long query meets words by chance. This also brings BM25 to about the range of a cosine.
    const scale = 2 * Math.sqrt(asked.length + 1);
    return profiles.map(({ vectors }, index) => ({
      meaning: vector && vectors ? closeness(vector, vectors) : 0,
      keywords: (scores[index] ?? 0) / scale,
    }));
  };
}

async function profileOf(name: string, description: string, embed: Embed | null): Promise<Profile> {
  const title = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[-_:]+/g, " ");
  const all = sentences(description);
  const claimed = all.filter((sentence, index) => index === 0 || !isExclusion(sentence));
  const keywords = keywordsOf([title, ...claimed].join(" "));
  if (!embed) return { keywords, vectors: null };

  const claims: Float32Array[] = [];
  const exclusions: Float32Array[] = [];
  for (const sentence of all) (claimed.includes(sentence) ? claims : exclusions).push(await embed(sentence));
  return { keywords, vectors: { whole: unit([await embed(title), ...claims]), claims, exclusions } };
}

/** The mean of the whole and the best sentence, less whatever an exclusion is closer by. */
function closeness(
  query: Float32Array,
  { whole, claims, exclusions }: NonNullable<Profile["vectors"]>,
): number {
  const nearest = (vectors: readonly Float32Array[]): number =>
    Math.max(0, ...vectors.map((v) => dot(query, v)));
  const claim = nearest(claims);
  return (dot(query, whole) + claim) / 2 - Math.max(0, nearest(exclusions) - claim);
}

function remembering<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
