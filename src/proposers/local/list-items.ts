// Turns an English list item under "When to use" into the words that can follow "Use it".
import { words } from "../../util/text.js";
import { formOf, lowerFirstWord, type PhraseForm } from "./english.js";

const CONNECTIVES: Record<Exclude<PhraseForm, "condition">, string> = {
  clause: "when ",
  gerund: "when ",
  imperative: "to ",
  question: "when asked ",
  "noun phrase": "for ",
};

/** A lead-in that its items complete, as in "Use this skill when the user:". */
const OPEN_LEAD_IN =
  /\b(?:when|whenever|if) (?:the user|a user|users|you|someone)(?: (?:wants?|needs?|asks?) to)?:$/i;
/** Where an item turns from the situation to advice or a reason. */
const ADVICE = /(?:\s+(?:->|→|—|–|--?)\s|—|[:;] |,? \((?:use|see|link|that is|Claude)\b|, (?:use|see) ).*$/i;
/** Fewer words are a keyword, not a situation. */
const MIN_WORDS = 2;
/** A longer item is an explanation, and reads badly in quotation marks. */
const MAX_QUOTED_WORDS = 10;
export const BEFORE_QUOTATION = "for cases such as ";

/** Such as "when feeding a starter" or "to scale a recipe". Null if the item would not read as part of a sentence. */
export function toCondition(item: string, leadIn: string, body: string): string | null {
  const [, request] = /^["“]([^"“”]+)["”]\.?$/.exec(item) ?? [];
  if (request) return quote(request.replace(/\.$/, ""));
  const text = item.replace(ADVICE, "").replace(/(?:[.;,]|,? (?:or|and))$/i, "");
  if (!/^[a-z]/i.test(text) || words(text).length < MIN_WORDS || /[:?!]$/.test(text)) return null;
  if (/^(?:not|never|avoid|skip|do not|don't)\b/i.test(text)) return null;

  const phrase = lowerFirstWord(text, body).replace(/^user(?= \p{Ll}+s\b)/u, "the user");
  const form = formOf(phrase);
  const opening = OPEN_LEAD_IN.exec(leadIn)?.[0].slice(0, -1).toLowerCase();
  if (opening) return form === null || form === "imperative" ? `${opening} ${phrase}` : null;
  if (form === "condition") return /^for example/i.test(phrase) ? null : withoutOrder(phrase);
  if (form !== null) return CONNECTIVES[form] + phrase;
  // What stands before a colon or a dash may be only a label.
  return /(?::|—|–| --?) /.test(item) ? null : quote(phrase);
}

/** Whether an item under "When to use" goes on to say that this is no use, as in "Managing DNS (use dns-tools)". */
export function isDisowned(item: string): boolean {
  return (
    /\b(?:instead|unsupported|not supported|out of scope)\b/i.test(item) ||
    /\b(?:not|use|see)\b/i.test(ADVICE.exec(item)?.[0] ?? "")
  );
}

/** "Before sending, check the totals" is a use only as far as its comma. */
function withoutOrder(condition: string): string {
  const [first = "", ...rest] = condition.split(", ");
  const isOrder = (part: string): boolean =>
    /^(?:always|never|then|ask)\b/.test(part) || formOf(part) === "imperative";
  return rest[0] && isOrder(rest[0]) && !/^to /.test(first) ? first : condition;
}

/** In quotation marks, words of any form fit a sentence. */
function quote(text: string): string | null {
  const { length } = words(text);
  const fits = length >= MIN_WORDS && length <= MAX_QUOTED_WORDS && !/["“”()]/.test(text);
  return fits ? `${BEFORE_QUOTATION}"${text}"` : null;
}
