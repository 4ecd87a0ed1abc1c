// Merges repeated candidates and keeps a bounded number of them, however many there are.
import { keywordScores, keywordsOf } from "../../util/bm25.js";
import { digest } from "../../util/digest.js";
import { memoize } from "../../util/memoize.js";
import { queryKey } from "./case.js";
import type { ImportCandidate, ImportSkill } from "./imported.js";

export const MOST_CANDIDATES = { invoked: 1000, loaded: 500, none: 200 } as const;

/** Past so many different candidates, a repeat of one that was not kept is counted again. */
const MOST_REMEMBERED = 100_000;

type Seen = ImportCandidate["seen"];
/** "outranked" means that the user called a skill for the same request. */
type Status = "new" | "known" | "outranked";

/** Of the invoked and the loaded it keeps the first, and of the others those nearest in words to some skill. */
export class CandidateSelection {
  readonly #isKnown: (candidate: ImportCandidate) => boolean;
  readonly #nearness: (query: string) => number;
  readonly #kept: Record<Seen, Map<number, { candidate: ImportCandidate; nearness: number }>> = {
    invoked: new Map(),
    loaded: new Map(),
    none: new Map(),
  };
  readonly #statuses = new Map<number, Status>();
  readonly #counts: Record<Status, number> = { new: 0, known: 0, outranked: 0 };
  /** A request that is no nearer than this can no longer be among the nearest. */
  #leastNearness = -1;

  constructor(skills: readonly ImportSkill[], isKnown: (candidate: ImportCandidate) => boolean) {
    this.#isKnown = isKnown;
    this.#nearness = createNearness(skills.filter(({ isManualOnly }) => !isManualOnly));
  }

  add(candidate: ImportCandidate): void {
    const { query, skill, seen } = candidate;
    const key = keyOf(seen, skill, query);
    if (this.#statusOf(seen, key)) return;
    const status = this.#isKnown(candidate) ? "known" : "new";
    this.#counts[status]++;
    this.#remember(key, status, seen === "invoked");
    if (seen === "invoked") {
      this.#outrank("loaded", keyOf("loaded", skill, query));
      this.#outrank("none", keyOf("none", null, query));
    }
    if (status === "new") this.#keep(key, candidate);
  }

  result(): { candidates: ImportCandidate[]; known: number; leftOut: number } {
    this.#keepNearest(MOST_CANDIDATES.none);
    const candidates = Object.values(this.#kept).flatMap((kept) =>
      Array.from(kept.values(), ({ candidate }) => candidate),
    );
    return { candidates, known: this.#counts.known, leftOut: this.#counts.new - candidates.length };
  }

  #statusOf(seen: Seen, key: number): Status | undefined {
    return this.#kept[seen].has(key) ? "new" : this.#statuses.get(key);
  }

  /** Calls have room of their own, since they decide what else is kept. */
  #remember(key: number, status: Status, isOfCall: boolean): void {
    if (this.#statuses.has(key) || this.#statuses.size < MOST_REMEMBERED * (isOfCall ? 2 : 1))
      this.#statuses.set(key, status);
  }

  #outrank(seen: Seen, key: number): void {
    const status = this.#statusOf(seen, key);
    if (status) this.#counts[status]--;
    this.#kept[seen].delete(key);
    this.#remember(key, "outranked", true);
  }

  #keep(key: number, candidate: ImportCandidate): void {
    const { seen, query } = candidate;
    const [kept, most] = [this.#kept[seen], MOST_CANDIDATES[seen]];
    const nearness = seen === "none" ? this.#nearness(query) : 0;
    if (seen === "none" ? nearness <= this.#leastNearness : kept.size >= most) return;
    // A copy, since a string that was cut from a longer one keeps all of that in memory.
    kept.set(key, { candidate: structuredClone(candidate), nearness });
    // Twice as many as will be listed, since a later call may outrank some.
    if (kept.size >= 4 * most) this.#keepNearest(2 * most);
  }

  #keepNearest(count: number): void {
    const nearest = [...this.#kept.none].sort(([, a], [, b]) => b.nearness - a.nearness).slice(0, count);
    this.#kept.none = new Map(nearest);
    this.#leastNearness = nearest[count - 1]?.[1].nearness ?? -1;
  }
}

/** 52 bits of a digest, since a number takes a third of the memory of a string. */
function keyOf(seen: Seen, skill: string | null, query: string): number {
  return Number.parseInt(digest(`${seen}\0${skill}\0${queryKey(query)}`, 13), 16);
}

/** A request's BM25 score for the skill that fits it best. */
function createNearness(skills: readonly ImportSkill[]): (query: string) => number {
  const documents = skills.map(({ name, description }) => keywordsOf(`${name} ${description}`));
  const vocabulary = new Set(documents.flatMap(({ counts }) => [...counts.keys()]));
  // The score is a sum over the request's words, so each word is scored only once.
  const scoresOf = memoize((stem: string) =>
    [...keywordScores({ counts: new Map([[stem, 1]]), length: 1 }, documents).entries()].filter(
      ([, score]) => score > 0,
    ),
  );
  return (query) => {
    const sums = new Map<number, number>();
    for (const stem of keywordsOf(query).counts.keys()) {
      if (!vocabulary.has(stem)) continue;
      for (const [skill, score] of scoresOf(stem)) sums.set(skill, (sums.get(skill) ?? 0) + score);
    }
    return Math.max(0, ...sums.values());
  };
}
