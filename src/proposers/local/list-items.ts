// Turns an English list item under "When to use" into a sentence.
import { words } from "../../util/text.js";

const CONDITION = /^(?:when|whenever|after|before|during|following|for|to|as|if|at|while|once|in|on) /i;
const SUBJECT = /^(?:you|your|the user|a user|users|someone|we|there)\b/i;
/** A main verb, where no relative clause has begun. */
const CLAUSE =
  /^(?:the|an?) (?:(?!\b(?:that|which|who|whose|where|when|to)\b)[^,;(])*\b(?:is|are|has|have|needs|wants|asks|exists)\b/i;
/** The stem has a vowel, which "Spring" and "String" lack. */
const GERUND = /^(?!(?:any|some|no|every)thing\b)\p{L}*[aeiouy]\p{L}*ing\b/iu;
/** A word before an article is mostly a verb, as in "Scale a recipe". */
const VERB_AND_OBJECT =
  /^(?!(?:about|from|given|into|just|like|need|not|only|over|under|want|with|without)\b)\p{L}+(?<!s|ed|ly) (?:an?|the) /iu;
/** A lead-in that its items complete, as in "Use this skill when the user:". */
const OPEN_LEAD_IN =
  /\b(?:when|whenever|if) (?:the user|a user|users|you|someone)(?: (?:wants?|needs?|asks?) to)?:$/i;
/** Where an item turns from the situation to the advice. */
const ADVICE = /\s+(?:->|→|—|–|--?)\s.*$/;
/** Fewer words are a keyword, not a situation. */
const MIN_WORDS = 3;

export function itemToSentence(item: string, leadIn: string, negative: boolean): string | null {
  const text = item.replace(ADVICE, "").replace(/[.;,]$/, "");
  if (/^(?:do not use|don't use|not for|not when)\b/i.test(text)) return `${text}.`;
  if (/^use\b/i.test(text)) return negative ? null : `${text}.`;
  if (!/^[a-z]/i.test(text) || words(text).length < MIN_WORDS || /[:?!]$/.test(text)) return null;

  if (!negative && /^(?:not|never|avoid|skip|do not|don't)\b/i.test(text)) return null;

  const verb = negative ? "Do not use" : "Use";
  // Only an ordinary word loses its capital: not "PDF" or "GitHub".
  const continued = text.replace(/^\p{Lu}\p{Ll}*(?![\p{L}\d])(?<!^I)/u, (word) => word.toLowerCase());
  const connective = OPEN_LEAD_IN.exec(leadIn)?.[0].slice(0, -1) ?? connectiveFor(text);
  if (connective !== null) return `${[verb, connective, continued].filter(Boolean).join(" ")}.`;
  // After a colon, a noun phrase, a clause and an order are all grammatical. The first word may be a name.
  return `${verb} in this case: ${/^(?:an?|the|any) /i.test(text) ? continued : text}.`;
}

function connectiveFor(text: string): string | null {
  if (CONDITION.test(text)) return "";
  if (/^user \p{Ll}+s\b/iu.test(text)) return "when the";
  if (SUBJECT.test(text) || CLAUSE.test(text) || GERUND.test(text)) return "when";
  return VERB_AND_OBJECT.test(text) ? "it to" : null;
}
