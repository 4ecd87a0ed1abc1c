// Lists the parts of an English description that can be removed while leaving whole sentences.
import { sentences, words } from "../../core/text.js";

/** The start of a trailing clause. The sentence is still complete without it. */
const TAIL =
  /; | [-–—] |—|,? (?=(?:including|covering|such as|rather than|even (?:if|when)) )|, (?=(?:with|without|which|then|plus|not|before|after) |e\.g\.)|(?<=^[^,]+|, (?:and|or) [^,]+), (?=\p{Ll}+ing [^,]+$)/gu;
const ASIDE = / \([^()]+\)/g;
/** The last two items of "Use when doing A, doing B, or doing C". In other lists the last item may carry the predicate. */
const LAST_ITEMS =
  /(?<=^Use .+), (\p{Ll}+ing (?:(?! or )[^,;:()"])+), (or|and) \p{Ll}+ing [^,;:()"]+(?=\.$)/u;
/** A sentence that opens with one of these depends on the one before it. */
const LEANS_BACK = /^(?:also|but|each|otherwise|then|these|they|those|that)\b/i;
/** A description must go on saying when to use the skill. */
const SAYS_WHEN = /^Use (?:this skill |it )?(?:when|whenever|for|to|if|before|after)\b/;
const FEWEST_WORDS = 4;

export interface Cut {
  removed: string;
  left: string;
}

export function cutsOf(description: string): Cut[] {
  let end = 0;
  return sentences(description).flatMap((sentence, index, all) => {
    const start = description.indexOf(sentence, end);
    end = start + sentence.length;
    const replaced = (removed: string, rest: string): Cut => ({
      removed: removed.replace(/^[\s,;–—-]+/, ""),
      left: `${description.slice(0, start)}${rest}${description.slice(end)}`.replace(/ {2}/, " ").trim(),
    });
    const canGo =
      index > 0 &&
      sentence !== all.find((other) => SAYS_WHEN.test(other)) &&
      !LEANS_BACK.test(all[index + 1] ?? "");
    return [
      ...(canGo ? [replaced(sentence, "")] : []),
      ...withinSentence(sentence)
        .filter(({ left }) => standsAlone(left))
        .map(({ removed, left }) => replaced(removed, left)),
    ];
  });
}

function withinSentence(sentence: string): Cut[] {
  const asides = [...sentence.matchAll(ASIDE)].map(({ 0: removed, index }) => ({
    removed,
    left: sentence.slice(0, index) + sentence.slice(index + removed.length),
  }));
  const tails = [...sentence.matchAll(TAIL)].map(({ index }) => ({
    removed: sentence.slice(index),
    left: `${sentence.slice(0, index)}.`,
  }));
  const list = LAST_ITEMS.exec(sentence);
  if (!list) return [...asides, ...tails];
  const [whole, kept = "", joint] = list;
  const head = sentence.slice(0, list.index);
  const left = `${head}${head.includes(",") ? "," : ""} ${joint} ${kept}.`;
  return [...asides, ...tails, { removed: whole.slice(kept.length + 2), left }];
}

function standsAlone(sentence: string): boolean {
  const count = (mark: RegExp): number => sentence.match(mark)?.length ?? 0;
  const balanced = count(/[(“]/g) === count(/[)”]/g) && count(/"/g) % 2 === 0 && count(/`/g) % 2 === 0;
  // "For X, use y" and "If X, do y" make no sense without their second half.
  const hangs = /^(?:for|if|to|when)\b/i.test(sentence) && !/\b(?:use|see)\b/i.test(sentence);
  return (
    balanced &&
    !hangs &&
    words(sentence).length >= FEWEST_WORDS &&
    !/\b(?:and|or|of|is|are)\.$/.test(sentence)
  );
}
