// Builds descriptions greedily, from the present one and from sentences of the body.
import { isExclusion } from "../../core/skills/exclusions.js";
import { stemsOf } from "../../util/bm25.js";
import { codePoints, sentences, words } from "../../util/text.js";
import type { BodySentence, SentenceRole } from "./body-sentences.js";
import type { Fitness } from "./fitness.js";
import { joinSentences, sentenceOf, wordingOf } from "./join-sentences.js";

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

type MinGains = Record<SentenceRole, number>;

/**
 * The gain in fitness that a sentence must bring to be added: in a broad draft, and in a tight one.
 * A few train cases cannot show all that a skill is for, so a broad draft takes what does no harm.
 */
const TO_EXTEND: readonly MinGains[] = [
  { summary: -0.005, use: -0.01, exclusion: 0.005, detail: 0.05 },
  { summary: 0.01, use: 0.01, exclusion: 0.02, detail: 0.03 },
];
/**
 * A real agent takes a list of uses for the whole scope. So a new description names every use that the body
 * lists, unless one takes a sibling's request, which costs 1. Prose after the opening must help.
 */
const TO_REPLACE: readonly MinGains[] = [
  { summary: 0.01, use: -0.5, exclusion: -0.02, detail: 0.05 },
  { summary: 0.02, use: -0.5, exclusion: 0.005, detail: 0.05 },
];
const SOFT_MAX_LENGTH = 700;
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
/** A sentence with a smaller share of new words says what the draft has said already. List items often share a topic. */
const MIN_NEW_WORDS = { listItem: 0.4, prose: 0.6 };

/** Descriptions made of whole sentences, the most promising first. There may be repeats. */
export async function* compose(input: ComposeInput): AsyncGenerator<string> {
  const { present, pool, keep, errorShare, maxLength } = input;
  const presentSentences = splitPresent(present, pool);
  const opening = findOpening(pool);
  const fromScratch: SentenceList = opening
    ? [{ ...opening, role: "summary", order: -Infinity }]
    : presentSentences.slice(0, 1);
  const vague = words(present).length < VAGUE_WORDS;
  const replaceable = errorShare >= REPLACE_AT_ERROR_SHARE || codePoints(present) > maxLength;
  const extended = { draft: presentSentences, minGains: TO_EXTEND };
  const replaced = { draft: fromScratch, minGains: TO_REPLACE };
  const starts = vague ? [replaced] : replaceable ? [extended, replaced] : [extended];

  // A description has one opening. A second would say the same in other words.
  const additions = pool.filter((sentence) => sentence !== opening);
  const sources = vague ? additions : [...new Set([...additions, ...presentSentences.slice(1)])];
  const variations: (() => Promise<SentenceList>)[] = [];
  for (const { draft, minGains } of starts) {
    const start = addKeptTexts(keep, draft, [...presentSentences, ...pool]);
    for (const [index, minGain] of minGains.entries()) {
      const built = await addGreedily(start, sources, minGain, input);
      yield joinSentences(built);
      // For variety, build the broad draft again without each sentence that it chose, the least helpful first.
      for (const pick of index === 0 ? built.slice(start.length).reverse() : []) {
        const others = sources.filter((sentence) => sentence !== pick);
        variations.push(() => addGreedily(start, others, minGain, input));
      }
    }
  }
  for (const build of variations) yield joinSentences(await build());
}

/** The first sentence that says what the skill does. "Use this skill to ..." says that too. */
function findOpening(pool: SentenceList): BodySentence | undefined {
  return pool.find(({ role, text }) => role === "summary" || /^Use this skill to /.test(text));
}

/** Recognises sentences that an earlier round took from the body. The author's own are ordered before those. */
function splitPresent(present: string, pool: SentenceList): SentenceList {
  return sentences(present).flatMap((text, index, all) => {
    const parts = pool.filter((sentence) => text.includes(wordingOf(sentence)));
    const conditions = parts.flatMap(({ condition }) => condition ?? []);
    if (index > 0 && [joinSentences(parts), sentenceOf(conditions, "use", true)].includes(text)) return parts;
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
  minGain: MinGains,
  { fitness, maxLength }: ComposeInput,
): Promise<SentenceList> {
  const limit = Math.min(maxLength, Math.max(SOFT_MAX_LENGTH, codePoints(joinSentences(start)) + MAX_GROWTH));
  let draft = start;
  for (;;) {
    const current = await fitness(joinSentences(draft));
    const fitting = sources.filter(
      (sentence) => !isRedundant(draft, sentence) && codePoints(joinSentences([...draft, sentence])) <= limit,
    );
    // A description must say when to use the skill, whatever the train cases show.
    const required = draft.some(saysWhen) ? [] : fitting.filter(saysWhen);
    let best = { surplus: required.length > 0 ? -Infinity : 0, draft };
    for (const sentence of required.length > 0 ? required : fitting) {
      const longer = [...draft, sentence];
      const surplus = (await fitness(joinSentences(longer))) - current - minGain[sentence.role];
      if (surplus > best.surplus) best = { surplus, draft: longer };
    }
    if (best.draft === draft) return draft;
    draft = best.draft;
  }
}

function saysWhen({ role, text }: BodySentence): boolean {
  return role === "use" || (role !== "exclusion" && /\buse\b.*\bwhen/i.test(text));
}

/** Whether the draft has most of the sentence's words already. An exclusion is compared only with other exclusions. */
function isRedundant(draft: SentenceList, sentence: BodySentence): boolean {
  const alike = draft.filter(({ role }) => (role === "exclusion") === (sentence.role === "exclusion"));
  const said = stemsOf(alike.map(({ text }) => text).join(" "));
  const stems = [...stemsOf(sentence.text)];
  const added = stems.filter((stem) => !said.has(stem)).length;
  return added === 0 || added < MIN_NEW_WORDS[sentence.condition ? "listItem" : "prose"] * stems.length;
}

function roleOf(sentence: string, index: number): SentenceRole {
  if (index === 0) return "summary";
  if (isExclusion(sentence)) return "exclusion";
  return /^(?:use|triggers?)\b/i.test(sentence) ? "use" : "summary";
}

function ensureFullStop(text: string): string {
  return /\p{Sentence_Terminal}["')”]?$/u.test(text) ? text : `${text}.`;
}
