// Lists the parts of an English description that can be removed while leaving whole sentences.
import { sentences, words } from "../../util/text.js";

/** The start of a trailing clause. The sentence is still complete without it. */
const TRAILING_CLAUSE =
  /; | [-–—] |—|,? (?=(?:including|covering|such as|rather than|even (?:if|when)) )|, (?=(?:with|without|which|then|plus|not|before|after) |e\.g\.)|(?<=^[^,]+|, (?:and|or) [^,]+), (?=\p{Ll}+ing [^,]+$)/gu;
const PARENTHETICAL = / \([^()]+\)/g;
/** The last two items of "Use when doing A, doing B, or doing C". In other lists the last item may carry the predicate. */
const LAST_ITEMS =
  /(?<=^Use .+), (\p{Ll}+ing (?:(?! or )[^,;:()"])+), (or|and) \p{Ll}+ing [^,;:()"]+(?=\.$)/u;
/** A sentence that opens with one of these depends on the one before it. */
const REFERS_BACK = /^(?:also|but|each|otherwise|then|these|they|those|that)\b/i;
/** A description must go on saying when to use the skill. */
const SAYS_WHEN = /^Use (?:this skill |it )?(?:when|whenever|for|to|if|before|after)\b/;
const MIN_WORDS = 4;

export interface TextCut {
  removed: string;
  remaining: string;
}

export function findCuts(description: string): TextCut[] {
  let end = 0;
  return sentences(description).flatMap((sentence, index, all) => {
    const start = description.indexOf(sentence, end);
    end = start + sentence.length;
    const toCut = (removed: string, rest: string): TextCut => ({
      removed: removed.replace(/^[\s,;–—-]+/, ""),
      remaining: `${description.slice(0, start)}${rest}${description.slice(end)}`.replace(/ {2}/, " ").trim(),
    });
    const isRemovable =
      index > 0 &&
      sentence !== all.find((other) => SAYS_WHEN.test(other)) &&
      !REFERS_BACK.test(all[index + 1] ?? "");
    return [
      ...(isRemovable ? [toCut(sentence, "")] : []),
      ...findCutsInSentence(sentence)
        .filter(({ remaining }) => isCompleteSentence(remaining))
        .map(({ removed, remaining }) => toCut(removed, remaining)),
    ];
  });
}

function findCutsInSentence(sentence: string): TextCut[] {
  const parentheticals = [...sentence.matchAll(PARENTHETICAL)].map(
    ({ 0: removed, index }): TextCut => ({
      removed,
      remaining: sentence.slice(0, index) + sentence.slice(index + removed.length),
    }),
  );
  const tails = [...sentence.matchAll(TRAILING_CLAUSE)].map(
    ({ index }): TextCut => ({
      removed: sentence.slice(index),
      remaining: `${sentence.slice(0, index)}.`,
    }),
  );
  const list = LAST_ITEMS.exec(sentence);
  if (!list) return [...parentheticals, ...tails];
  const [whole, kept = "", conjunction] = list;
  const head = sentence.slice(0, list.index);
  const remaining = `${head}${head.includes(",") ? "," : ""} ${conjunction} ${kept}.`;
  return [...parentheticals, ...tails, { removed: whole.slice(kept.length + 2), remaining }];
}

function isCompleteSentence(sentence: string): boolean {
  const count = (mark: RegExp): number => sentence.match(mark)?.length ?? 0;
  const balanced = count(/[(“]/g) === count(/[)”]/g) && count(/"/g) % 2 === 0 && count(/`/g) % 2 === 0;
  // "For X, use y" and "If X, do y" make no sense without their second half.
  const isIncomplete = /^(?:for|if|to|when)\b/i.test(sentence) && !/\b(?:use|see)\b/i.test(sentence);
  return (
    balanced &&
    !isIncomplete &&
    words(sentence).length >= MIN_WORDS &&
    !/\b(?:and|or|of|is|are)\.$/.test(sentence)
  );
}
