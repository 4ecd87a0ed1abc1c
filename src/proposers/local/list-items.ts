// Turns an English list item under "When to use" into a sentence. An item of no known form is left out.

const CONDITION = /^(?:when|whenever|after|before|during|for|to|as|if|at|while|once|in|on)\b/i;
const SUBJECT = /^(?:you|your|the user|a user|users|someone|we|there)\b/i;
const CLAUSE = /^(?:the|a|an)\b[^,;(]*\b(?:is|are|has|have|needs?|wants?|asks?)\b/i;
const GERUND = /^(?!(?:string|bring|anything|something|nothing|everything)\b)\p{L}{2,}ing\b/iu;
const NOUN_PHRASE = /^(?:a|an|the|any|all|every)\b/i;
const IMPERATIVE =
  /^(?:add|analy[sz]e|assess|audit|build|check|choose|compare|configure|convert|create|debug|decide|define|deploy|design|diagnose|draft|edit|evaluate|explain|extract|fill|find|fix|generate|identify|implement|improve|inspect|install|make|measure|merge|migrate|optimi[sz]e|plan|prepare|read|remove|review|run|set up|summari[sz]e|test|translate|turn|update|validate|verify|write)\b/i;
/** A word before an article is mostly a verb, as in "Scale a recipe". */
const VERB_AND_OBJECT =
  /^(?!(?:about|from|given|into|just|like|need|not|only|over|under|want|with|without)\b)\p{L}+(?<!s|ed|ly) (?:an?|the) /iu;
/** A lead-in that its items complete, as in "Use this skill when the user:". */
const OPEN_LEAD_IN =
  /\b(?:when|whenever|if) (?:the user|a user|users|you|someone)(?: (?:wants?|needs?|asks?) to)?:$/i;
/** Where an item turns from the situation to the advice. */
const ADVICE = /\s+(?:->|→|—|–|--?)\s.*$/;

export function sentenceFromItem(item: string, leadIn: string, negative: boolean): string | null {
  const text = item.replace(ADVICE, "").replace(/[.;,]$/, "");
  if (/^[\p{Lo}].*。$/u.test(item)) return item;
  if (/^(?:use|do not use|don't use)\b/i.test(text)) return `${text}.`;

  const link = OPEN_LEAD_IN.exec(leadIn)?.[0].slice(0, -1) ?? linkFor(text);
  if (link === null) return null;
  // Only an ordinary word loses its capital: not "PDF" or "GitHub".
  const continued = text.replace(/^\p{Lu}\p{Ll}*(?![\p{L}\d])(?<!^I)/u, (word) => word.toLowerCase());
  return `${[negative ? "Do not use" : "Use", link, continued].filter(Boolean).join(" ")}.`;
}

function linkFor(text: string): string | null {
  if (CONDITION.test(text)) return "";
  if (/^user\b/i.test(text)) return "when the";
  if (SUBJECT.test(text) || CLAUSE.test(text) || GERUND.test(text)) return "when";
  if (NOUN_PHRASE.test(text)) return "for";
  return IMPERATIVE.test(text) || VERB_AND_OBJECT.test(text) ? "it to" : null;
}
