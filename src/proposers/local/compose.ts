// Builds descriptions greedily, from the present one and from sentences of the body.
import { isExclusion } from "../../core/exclusions.js";
import { codePoints, sentences, words } from "../../core/text.js";
import type { BodySentence, Role } from "./body-sentences.js";
import { clauseOf, textOf } from "./draft-text.js";
import type { Fitness } from "./fitness.js";

interface Material {
  present: string;
  /** The share of the train cases that the present description gets wrong. */
  errorShare: number;
  pool: readonly BodySentence[];
  keep: readonly string[];
  maxLength: number;
  fitness: Fitness;
}

type Draft = readonly BodySentence[];

/**
 * The gain in fitness that a sentence must bring to be added.
 * A few train cases cannot show all that a skill is for.
 * So in a broad draft, the author's summary and "use when" sentences go in unless they do harm.
 * Other prose must help.
 */
const PRICES: Record<"broad" | "tight", Record<Role, number>> = {
  broad: { summary: -0.005, use: -0.01, exclusion: 0.005, detail: 0.05 },
  tight: { summary: 0.01, use: 0.01, exclusion: 0.02, detail: 0.03 },
};
const COMFORTABLE_LENGTH = 600;
const ROOM_TO_GROW = 250;
/** A description of fewer words says nothing that the body's summary does not. */
const VAGUE_WORDS = 10;
/**
 * The present description is replaced only if it gets this share of the train cases wrong.
 * Otherwise it is extended, since it also serves requests that no case shows.
 * On the calibration data, replacing a sound description did harm twice as often as good.
 */
const FAILING = 0.5;
/** A text to keep with fewer words than this is a term, and gets a sentence around it. */
const SHORTEST_SENTENCE = 3;
/** Two sentences that share this much of their words say the same thing. */
const SAME_POINT = 0.7;

/** Descriptions made of whole sentences, the most promising first. There may be repeats. */
export async function* compose(material: Material): AsyncGenerator<string> {
  const { present, pool, keep, errorShare, maxLength } = material;
  const authors = sentencesOfPresent(present, pool);
  const opening = pool.find(({ role }) => role === "summary");
  const fresh = opening ? [{ ...opening, place: -Infinity }] : authors.slice(0, 1);
  const vague = words(present).length < VAGUE_WORDS;
  const replaceable = errorShare >= FAILING || codePoints(present) > maxLength;
  const starts = (vague ? [fresh] : replaceable ? [authors, fresh] : [authors]).map((draft) =>
    holding(keep, draft, [...authors, ...pool]),
  );

  const sources = vague ? pool : [...new Set([...pool, ...authors])];
  const firstPicks: { start: Draft; pick: BodySentence }[] = [];
  for (const start of starts) {
    for (const prices of [PRICES.broad, PRICES.tight]) {
      const draft = await grow(start, sources, prices, material);
      yield textOf(draft);
      if (prices === PRICES.broad)
        firstPicks.push(...draft.slice(start.length).map((pick) => ({ start, pick })));
    }
  }
  // For variety, build each draft again without one of the sentences that it chose.
  for (const { start, pick } of firstPicks) {
    yield textOf(
      await grow(
        start,
        sources.filter((sentence) => sentence !== pick),
        PRICES.broad,
        material,
      ),
    );
  }
}

/** Recognises sentences that an earlier round took from the body. The author's own are ordered before those. */
function sentencesOfPresent(present: string, pool: Draft): Draft {
  return sentences(present).flatMap((text, index, all) => {
    const parts = pool.filter((sentence) => text.includes(clauseOf(sentence.text)));
    if (index > 0 && textOf(parts) === text) return parts;
    return { text: closed(text), role: roleOf(text, index), place: index - all.length };
  });
}

/** Adds each text to keep that the draft lacks. It uses a known sentence that holds the text, if there is one. */
function holding(keep: readonly string[], start: Draft, known: Draft): Draft {
  const draft = [...start];
  for (const wanted of keep) {
    if (textOf(draft).includes(wanted)) continue;
    draft.push(
      known.find(({ text }) => text.includes(wanted)) ?? {
        text: closed(words(wanted).length < SHORTEST_SENTENCE ? `Relates to ${wanted}` : wanted),
        role: "use",
        place: Infinity,
      },
    );
  }
  return draft;
}

/** Keeps adding the sentence whose gain is furthest above its threshold, until none is above it. */
async function grow(
  start: Draft,
  sources: Draft,
  prices: Record<Role, number>,
  { fitness, maxLength }: Material,
): Promise<Draft> {
  const limit = Math.min(maxLength, Math.max(COMFORTABLE_LENGTH, codePoints(textOf(start)) + ROOM_TO_GROW));
  let draft = start;
  for (;;) {
    const reached = await fitness(textOf(draft));
    let best = { profit: 0, draft };
    for (const sentence of sources) {
      const longer = [...draft, sentence];
      if (repeats(draft, sentence) || codePoints(textOf(longer)) > limit) continue;
      const profit = (await fitness(textOf(longer))) - reached - prices[sentence.role];
      if (profit > best.profit) best = { profit, draft: longer };
    }
    if (best.draft === draft) return draft;
    draft = best.draft;
  }
}

/** Whether the sentence mostly says the same as one that the draft already has. */
function repeats(draft: Draft, { text }: BodySentence): boolean {
  const added = [...new Set(words(clauseOf(text)))];
  return draft.some((sentence) => {
    const present = new Set(words(clauseOf(sentence.text)));
    return (
      added.filter((word) => present.has(word)).length >= SAME_POINT * Math.min(added.length, present.size)
    );
  });
}

function roleOf(sentence: string, index: number): Role {
  if (index === 0) return "summary";
  if (isExclusion(sentence)) return "exclusion";
  return /^(?:use|triggers?)\b/i.test(sentence) ? "use" : "summary";
}

function closed(text: string): string {
  return /\p{Sentence_Terminal}["')”]?$/u.test(text) ? text : `${text}.`;
}
