// Turns an English list item under "When to use" into the words that can follow "Use it".
import { words } from "../../util/text.js";
import { formOf, lowerFirstWord, type PhraseForm } from "./english.js";

const CONNECTIVES: Record<PhraseForm, string> = {
  condition: "",
  clause: "when ",
  gerund: "when ",
  imperative: "to ",
  "noun phrase": "for ",
};

/** A lead-in that its items complete, as in "Use this skill when the user:". */
const OPEN_LEAD_IN =
  /\b(?:when|whenever|if) (?:the user|a user|users|you|someone)(?: (?:wants?|needs?|asks?) to)?:$/i;
/** Where an item turns from the situation to advice or a reason. */
const ADVICE = /(?:\s+(?:->|→|—|–|--?)\s|—|[:;] |,? \((?:use|see|link|that is|Claude)\b|, (?:use|see) ).*$/i;
/** Fewer words are a keyword, not a situation. */
const MIN_WORDS = 3;

/** Such as "when feeding a starter" or "to scale a recipe". Null if the item would not read as part of a sentence. */
export function toCondition(item: string, leadIn: string, body: string): string | null {
  const text = item.replace(ADVICE, "").replace(/(?:[.;,]|,? (?:or|and))$/i, "");
  if (!/^[a-z]/i.test(text) || words(text).length < MIN_WORDS || /[:?!]$/.test(text)) return null;
  if (/^(?:not|never|avoid|skip|do not|don't)\b/i.test(text)) return null;

  const phrase = lowerFirstWord(text, body).replace(/^user(?= \p{Ll}+s\b)/u, "the user");
  const form = formOf(phrase);
  const opening = OPEN_LEAD_IN.exec(leadIn)?.[0].slice(0, -1).toLowerCase();
  if (opening) return form === null || form === "imperative" ? `${opening} ${phrase}` : null;
  if (form === null) return /\bfor:$/i.test(leadIn) ? `for ${phrase}` : null;
  return CONNECTIVES[form] + phrase;
}
