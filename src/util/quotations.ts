// Finds where one text quotes another, whatever the markup, line breaks and letter case.
import { sentences } from "./text.js";

/** Fewer words in a row are shared by chance, unless they are a whole sentence. */
const LEAST_WORDS = 5;
/** A shorter sentence, such as "Use it.", may stand anywhere. */
const SHORTEST_SENTENCE = 12;
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const TOKEN = new RegExp(`([${UNSPACED}])|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");

interface Token {
  text: string;
  start: number;
  end: number;
  /** In a script without spaces, a character counts as half a word. */
  words: number;
}

/** A function that cuts the passages of `source` out of a text. With `wholeOnly`, it cuts only a copy of all of it. */
export function createQuotationRemover(source: string, wholeOnly = false): (text: string) => string {
  const passages = wholeOnly ? [tokensOf(source)] : passagesOf(source);
  const keys = new Set(passages.map(keyOf));
  const firsts = new Set(passages.map(([first]) => first?.text));
  const lengths = [...new Set(passages.map(({ length }) => length))].sort((a, b) => b - a);
  return (text) => {
    const tokens = tokensOf(text);
    const kept: string[] = [];
    let [cutTo, nextToken] = [0, -1];
    for (const [index, { text: word, start }] of tokens.entries()) {
      if (!firsts.has(word)) continue;
      const passage = lengths
        .map((length) => tokens.slice(index, index + length))
        .find((one) => keys.has(keyOf(one)));
      if (!passage) continue;
      if (index > nextToken) kept.push(text.slice(cutTo, start));
      nextToken = Math.max(nextToken, index + passage.length);
      cutTo = (tokens[nextToken - 1] as Token).end;
    }
    return [...kept, text.slice(cutTo)].join("");
  };
}

/** The shortest passages that count as a quotation. */
function passagesOf(source: string): Token[][] {
  const tokens = tokensOf(source);
  const windows = tokens.flatMap((_, start) => {
    const passage: Token[] = [];
    for (const token of tokens.slice(start, start + 2 * LEAST_WORDS)) {
      passage.push(token);
      if (wordsIn(passage) >= LEAST_WORDS) return [passage];
    }
    return [];
  });
  const whole = [source, ...sentences(source).filter(({ length }) => length >= SHORTEST_SENTENCE)];
  return [
    ...windows,
    ...whole.map(tokensOf).filter((passage) => passage.length > 0 && wordsIn(passage) < LEAST_WORDS),
  ];
}

function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: found, 1: unspaced, index }) => ({
    text: found.normalize("NFKC").toLowerCase(),
    start: index,
    end: index + found.length,
    words: unspaced ? 0.5 : 1,
  }));
}

function wordsIn(passage: readonly Token[]): number {
  return passage.reduce((sum, { words }) => sum + words, 0);
}

function keyOf(passage: readonly Token[]): string {
  return passage.map(({ text }) => text).join(" ");
}
