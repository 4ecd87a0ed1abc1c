// Builds descriptions greedily, from the present one and from sentences of the body.
import { isExclusion } from "../../core/skills/exclusions.js";
import { codePoints, sentences, words } from "../../util/text.js";
import type { BodySentence, SentenceRole } from "./body-sentences.js";
import type { Fitness } from "./fitness.js";
import { clauseOf, joinSentences } from "./join-sentences.js";

interface ComposeInput {
  present: string;
  /** The share of the train cases that the present description gets wrong. */
  errorShare: number;
  pool: readonly BodySentence[];
  keep: readonly string[];
  maxLength: number;
  fitness: Fitness;
}

type SentenceList = readonly BodySentence[];

/**
 * The gain in fitness that a sentence must bring to be added.
 * A few train cases cannot show all that a skill is for.
 * So in a broad draft, the author's summary and "use when" sentences go in unless they do harm.
 * Other prose must help.
 */
const MIN_GAIN: Record<"broad" | "tight", Record<SentenceRole, number>> = {
  broad: { summary: -0.005, use: -0.01, exclusion: 0.005, detail: 0.05 },
  tight: { summary: 0.01, use: 0.01, exclusion: 0.02, detail: 0.03 },
};
const SOFT_MAX_LENGTH = 600;
const MAX_GROWTH = 250;
/** A description of fewer words says nothing that the body's summary does not. */
const VAGUE_WORDS = 10;
/**
 * The present description is replaced only if it gets this share of the train cases wrong.
 * Otherwise it is extended, since it also serves requests that no case shows.
 * On the calibration data, replacing a sound description did harm twice as often as good.
 */
const REPLACE_AT_ERROR_SHARE = 0.5;
/** A text to keep with fewer words than this is a term, and gets a sentence around it. */
const MIN_SENTENCE_WORDS = 3;
/** Two sentences that share this much of their words say the same thing. */
const REDUNDANT_OVERLAP = 0.7;

/** Descriptions made of whole sentences, the most promising first. There may be repeats. */
export async function* compose(input: ComposeInput): AsyncGenerator<string> {
  const { present, pool, keep, errorShare, maxLength } = input;
  const presentSentences = splitPresent(present, pool);
  const opening = pool.find(({ role }) => role === "summary");
  const fromScratch = opening ? [{ ...opening, order: -Infinity }] : presentSentences.slice(0, 1);
  const vague = words(present).length < VAGUE_WORDS;
  const replaceable = errorShare >= REPLACE_AT_ERROR_SHARE || codePoints(present) > maxLength;
  const starts = (
    vague ? [fromScratch] : replaceable ? [presentSentences, fromScratch] : [presentSentences]
  ).map((draft) => addKeptTexts(keep, draft, [...presentSentences, ...pool]));

  const sources = vague ? pool : [...new Set([...pool, ...presentSentences])];
  const firstPicks: { start: SentenceList; pick: BodySentence }[] = [];
  for (const start of starts) {
    for (const minGain of [MIN_GAIN.broad, MIN_GAIN.tight]) {
      const draft = await addGreedily(start, sources, minGain, input);
      yield joinSentences(draft);
      if (minGain === MIN_GAIN.broad)
        firstPicks.push(...draft.slice(start.length).map((pick) => ({ start, pick })));
    }
  }
  // For variety, build each draft again without one of the sentences that it chose.
  for (const { start, pick } of firstPicks) {
    yield joinSentences(
      await addGreedily(
        start,
        sources.filter((sentence) => sentence !== pick),
        MIN_GAIN.broad,
        input,
      ),
    );
  }
}

/** Recognises sentences that an earlier round took from the body. The author's own are ordered before those. */
function splitPresent(present: string, pool: SentenceList): SentenceList {
  return sentences(present).flatMap((text, index, all) => {
    const parts = pool.filter((sentence) => text.includes(clauseOf(sentence.text)));
    if (index > 0 && joinSentences(parts) === text) return parts;
    return { text: ensureFullStop(text), role: roleOf(text, index), order: index - all.length };
  });
}

/** Adds each text to keep that the draft lacks. It uses a known sentence that holds the text, if there is one. */
function addKeptTexts(keep: readonly string[], start: SentenceList, known: SentenceList): SentenceList {
  const draft = [...start];
  for (const wanted of keep) {
    if (joinSentences(draft).includes(wanted)) continue;
    draft.push(
      known.find(({ text }) => text.includes(wanted)) ?? {
        text: ensureFullStop(words(wanted).length < MIN_SENTENCE_WORDS ? `Relates to ${wanted}` : wanted),
        role: "use",
        order: Infinity,
      },
    );
  }
  return draft;
}

/** Keeps adding the sentence whose gain is furthest above its threshold, until none is above it. */
async function addGreedily(
  start: SentenceList,
  sources: SentenceList,
  minGain: Record<SentenceRole, number>,
  { fitness, maxLength }: ComposeInput,
): Promise<SentenceList> {
  const limit = Math.min(maxLength, Math.max(SOFT_MAX_LENGTH, codePoints(joinSentences(start)) + MAX_GROWTH));
  let draft = start;
  for (;;) {
    const current = await fitness(joinSentences(draft));
    let best = { surplus: 0, draft };
    for (const sentence of sources) {
      const longer = [...draft, sentence];
      if (isRedundant(draft, sentence) || codePoints(joinSentences(longer)) > limit) continue;
      const surplus = (await fitness(joinSentences(longer))) - current - minGain[sentence.role];
      if (surplus > best.surplus) best = { surplus, draft: longer };
    }
    if (best.draft === draft) return draft;
    draft = best.draft;
  }
}

/** Whether the sentence mostly says the same as one that the draft already has. */
function isRedundant(draft: SentenceList, { text }: BodySentence): boolean {
  const added = [...new Set(words(clauseOf(text)))];
  return draft.some((sentence) => {
    const present = new Set(words(clauseOf(sentence.text)));
    return (
      added.filter((word) => present.has(word)).length >=
      REDUNDANT_OVERLAP * Math.min(added.length, present.size)
    );
  });
}

function roleOf(sentence: string, index: number): SentenceRole {
  if (index === 0) return "summary";
  if (isExclusion(sentence)) return "exclusion";
  return /^(?:use|triggers?)\b/i.test(sentence) ? "use" : "summary";
}

function ensureFullStop(text: string): string {
  return /\p{Sentence_Terminal}["')”]?$/u.test(text) ? text : `${text}.`;
}
