// The local agent's model and stop words are English. On other languages its scores mean little.
import { francAll } from "franc-min";
import { words } from "../../util/text.js";

/** A smaller share of words in another script is a name or a quotation. */
const OTHER_SCRIPT_SHARE = 1 / 3;
const OTHER_SCRIPT = /(?!\p{sc=Latin})\p{L}/u;
/** The language of a shorter text cannot be told from its letters. */
const MIN_WORDS = 8;
/** Technical English often has the letters of French. But it has these words too, or fits English nearly as well. */
const ENGLISH_WORDS = new Set("the and with when or from that this your into it you how what".split(" "));
const ENGLISH_SHARE = 0.04;
const ENGLISH_FIT = 0.85;

export function seemsEnglish(text: string): boolean {
  const all = words(text);
  const shareOf = (test: (word: string) => boolean): number => all.filter(test).length / all.length;
  if (shareOf((word) => OTHER_SCRIPT.test(word)) >= OTHER_SCRIPT_SHARE) return false;
  if (all.length < MIN_WORDS || shareOf((word) => ENGLISH_WORDS.has(word)) >= ENGLISH_SHARE) return true;
  return francAll(text).some(([language, fit]) => ["eng", "und"].includes(language) && fit >= ENGLISH_FIT);
}
