// Tells the forms of English phrases apart by their words. It goes by patterns, so some fit no form.

const oneOf = (list: string): string => `(?:${list.trim().split(/\s+/).join("|")})`;

/** Verbs that skills give as tasks. Those that more often open a noun phrase, such as "test", are left out. */
const TASK_VERB =
  oneOf(`add adapt adjust analy[sz]e answer apply assess automate build calculate choose clarify
  clean collect combine compare compress configure connect convert create debug decide define delete deploy describe
  detect diagnose discover download dub edit enable enrich estimate evaluate explain explore extract fill find fix generate get handle
  identify implement improve inspect install integrate investigate keep make manage measure merge migrate modify
  optimi[sz]e organi[sz]e parse prepare prioriti[sz]e produce publish read reduce refactor remove rename repair
  replace resolve restore rewrite run send set simplify split start stream summari[sz]e track transcribe transform
  translate troubleshoot turn understand update upgrade upload validate verify write`);

/** Words that are nearly always a clause's own verb. */
const MAIN_VERB =
  oneOf(`is are was were has have had does do did can cannot could will would must should may might
  isn't aren't hasn't haven't doesn't don't didn't can't won't needs? wants? asks? exists? fails? failed happens
  happened seems? feels? keeps says mentions requires? lacks? contains? involves? appears? becomes? depends
  disagrees? conflicts hangs crashes`);

/** Nouns that are no verbs, so that a phrase which ends in one is a noun phrase. */
const NOUN = String.raw`(?:\p{L}{3,}(?:tion|sion|ment|ance|ence|ity|ysis|ure)s?|${oneOf(
  "bug concept error issue problem question request task topic workflow",
)}s?)`;
const PREPOSITION = oneOf("about across at between for from in of on such that to under where with without");

const CONDITION =
  /^(?:when|whenever|after|before|during|following|for|to|as|if|at|while|once|in|on|under|any time|anytime) /i;
const PERSON = /^(?:you|the user|a user|users|someone|we|there)(?:'\p{L}+)? /iu;
/** A main verb, where no other clause has begun. */
const CLAUSE = new RegExp(
  String.raw`^(?:(?!\b(?:that|which|who|whose|what|why|how|where|when|whether|if|to|you|we|they)\b)[^,;("])+ ${MAIN_VERB}(?: (?!for\b|of\b|and\b|or\b)|$)`,
  "i",
);
/** The stem has a vowel, which "Spring" and "String" lack. "Post-meeting notes" and "Handling of errors" are nouns. */
const GERUND =
  /^(?!(?:any|some|no|every)thing\b|(?:existing|missing|recurring|ongoing|upcoming|pending|remaining)\b)(?:re-|\p{L}+-(?=\S+ (?:an?|the) ))?\p{L}*[aeiouy]\p{L}*ing\b(?! of |-| needed| required)/iu;
/** A word before an article is mostly a verb too, as in "Scale a recipe". */
const IMPERATIVE = new RegExp(
  String.raw`^(?:(?:\p{L}+ly )?${TASK_VERB}[ ,]|(?!(?:about|from|given|into|just|like|need|not|only|over|want|with|without)\b)\p{L}+(?<!s|ed|ly) (?:an?|the|all|every|whether) )`,
  "iu",
);
const NOUN_PHRASE = new RegExp(
  String.raw`^(?:[\p{L}\d/-]+ ){0,4}${NOUN}(?: ${PREPOSITION} | \([^()]+\)$|$)`,
  "iu",
);

/** "Build errors" and "Read latency" may be orders or things. */
const NOUN_OR_VERB =
  /^(?:build|read|write|update|upgrade|install|deploy|merge) (?:errors?|failures?|issues|problems|conflicts|latency|times?)\b/i;

/** Such as "Works with scanned forms". "Tests of a module" and "Reports are filed" open with nouns. */
const THIRD_PERSON = /^(?!This )\p{Lu}\p{Ll}+[^isu\s]s,? (?!are\b|have\b|of\b|that\b|in\b|for\b)/u;
/** The last word of a phrase that opens a sentence and has no verb, as in "Search engine that ranks journals." */
const HEAD_NOUN = new RegExp(
  String.raw`^(?:(?:an?|the) )?(?:(?!(?:${PREPOSITION}|an?|the|is|are) )\S+(?<![^s]s|,) ){1,5}?(\p{L}+)(?:,|:| (?:${PREPOSITION}|covering|—) )(?![^—:]*\b(?:is|are)\b)`,
  "iu",
);
const COUNTABLE = new RegExp(
  `^${oneOf("engine framework generator guide helper layer library pipeline point reference skill system tool toolkit workflow wrapper")}$`,
);
const UNCOUNTABLE = new RegExp(
  `^(?:\\p{L}{3,}(?:tion|ment|ysis)|${oneOf("design guidance guidelines instructions knowledge patterns practices research search utilities")})$`,
  "u",
);

export type PhraseForm = "condition" | "clause" | "gerund" | "imperative" | "question" | "noun phrase";

export function formOf(phrase: string): PhraseForm | null {
  if (CONDITION.test(phrase)) return "condition";
  if (/^(?:how|what|which|why|whether) /i.test(phrase)) return "question";
  if (PERSON.test(phrase)) return "clause";
  if (GERUND.test(phrase)) return "gerund";
  if (CLAUSE.test(phrase)) return IMPERATIVE.test(phrase) ? null : "clause";
  if (NOUN_OR_VERB.test(phrase)) return null;
  if (IMPERATIVE.test(phrase)) return "imperative";
  return NOUN_PHRASE.test(phrase) ? "noun phrase" : null;
}

export function startsWithVerb(sentence: string): boolean {
  return THIRD_PERSON.test(sentence);
}

/** For a sentence that has no verb, whether its noun takes "a". Null if it seems to have a verb. */
export function headNounOf(sentence: string): "countable" | "uncountable" | null {
  const noun = HEAD_NOUN.exec(sentence)?.[1] ?? "";
  return COUNTABLE.test(noun) ? "countable" : UNCOUNTABLE.test(noun) ? "uncountable" : null;
}

/** The phrase as it reads inside a sentence. A name keeps its capital: "PDF", "GitHub", or one that `body` capitalizes. */
export function lowerFirstWord(phrase: string, body: string): string {
  return phrase.replace(/^(?!I\b)\p{Lu}\p{Ll}*(?![\p{L}\d])/u, (word) => {
    const lower = word.toLowerCase();
    const isName = new RegExp(`\\p{Ll},? ${word}\\b`, "u").test(body) && !body.includes(` ${lower} `);
    return isName && !CONDITION.test(phrase) && !GERUND.test(phrase) ? word : lower;
  });
}
