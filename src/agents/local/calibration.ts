// The settings of each routing. Saved runs and caches rely on them, so a change needs a new routing.
import type { RoutingName } from "../../core/routings.js";
import { type Splitter, splitAtCommas, splitAtSemicolons } from "./statements.js";

/** How a skill is matched with a request. */
export interface Matching {
  split: Splitter;
  /** The share of the similarity that comes from the nearest claim. The whole description has the rest. */
  nearestClaimWeight: number;
  /** How much a word that the description has only in "Not for ..." counts against it. */
  excludedWordWeight: number;
}

/** How the matches decide what loads. */
export interface Thresholds {
  /** The keywords' share of a skill's score. The embeddings' similarity has the rest. */
  keywordWeight: number;
  /** Below this score a skill never loads, so a request may load none. */
  floor: number;
  /** A skill must also have this share of the best other score, plus `lead`. */
  shareOfBest: number;
  lead: number;
}

interface Calibration {
  matching: Matching;
  withEmbeddings: Thresholds;
  keywordsAlone: Thresholds;
  /** Of skills that tie, the first in the listing load. */
  mostLoaded: number;
}

export const CALIBRATIONS: Record<RoutingName, Calibration> = {
  // Chosen for F1 against authors' labels. It loads skills far more readily than a real agent does.
  v1: {
    matching: { split: splitAtSemicolons, nearestClaimWeight: 0.5, excludedWordWeight: 1 },
    withEmbeddings: { keywordWeight: 0.5, floor: 0.1, shareOfBest: 0.8, lead: 0 },
    keywordsAlone: { keywordWeight: 1, floor: 0.1, shareOfBest: 0.75, lead: 0 },
    mostLoaded: Infinity,
  },
  // Chosen to err as real agents do: it loads one skill or none. `npm run bench:calibrate` shows the settings nearby.
  v2: {
    matching: { split: splitAtCommas, nearestClaimWeight: 0.25, excludedWordWeight: 2 },
    withEmbeddings: { keywordWeight: 0.35, floor: 0.285, shareOfBest: 1, lead: 0.02 },
    keywordsAlone: { keywordWeight: 1, floor: 0.2, shareOfBest: 1, lead: 0 },
    mostLoaded: 1,
  },
};
