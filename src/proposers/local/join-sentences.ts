// Turns a list of sentences into the text of a description.
import type { BodySentence, SentenceRole } from "./body-sentences.js";
import { BEFORE_QUOTATION } from "./list-items.js";

const ORDER: readonly SentenceRole[] = ["summary", "detail", "use", "exclusion"];
const MAX_CONDITIONS = 5;
/** Said once for several conditions, as in "when the user wants to add a voice, or to stream it". */
const SHARED_START = new RegExp(
  `^(?:when (?:the user|a user|users|you|someone) (?:wants?|needs?|asks?) (?=to )|${BEFORE_QUOTATION})`,
);
const SAYS_WHEN = /^use\b/i;

/**
 * Orders them: what the skill does, when to use it, when not to.
 * Those that were list items become one sentence, or a few if they are many.
 */
export function joinSentences(draft: readonly BodySentence[]): string {
  const written: string[] = [];
  for (const role of ORDER) {
    const ofRole = draft.filter((sentence) => sentence.role === role).sort((a, b) => a.order - b.order);
    written.push(...ofRole.flatMap(({ text, condition }) => (condition ? [] : text)));
    for (const conditions of inEvenParts(ofRole.flatMap(({ condition }) => condition ?? []))) {
      const isFurther = written.some((text) => SAYS_WHEN.test(text));
      written.push(sentenceOf(conditions, role, isFurther));
    }
  }
  return written.join(" ");
}

/** Each condition keeps its own "when" or "to", so that any of them can follow any other. */
export function sentenceOf(conditions: readonly string[], role: SentenceRole, isFurther = false): string {
  const parts = conditions.map((condition, index) => {
    const start = SHARED_START.exec(condition)?.[0];
    return start && conditions[index - 1]?.startsWith(start) ? condition.slice(start.length) : condition;
  });
  const list = parts.length > 1 ? `${parts.slice(0, -1).join(", ")}, or ${parts.at(-1)}` : `${parts[0]}`;
  if (role === "exclusion") return `Do not use it ${list}.`;
  if (isFurther) return `Also use it ${list}.`;
  return `${list.startsWith("when ") ? "Use" : "Use it"} ${list}.`;
}

/** The part of a sentence that is the same wherever it stands in a description. */
export function wordingOf({ text, condition }: BodySentence): string {
  return condition?.replace(SHARED_START, "") ?? text;
}

function inEvenParts(conditions: readonly string[]): string[][] {
  const count = Math.ceil(conditions.length / MAX_CONDITIONS);
  const size = Math.ceil(conditions.length / count);
  return Array.from({ length: count }, (_, index) => conditions.slice(index * size, (index + 1) * size));
}
