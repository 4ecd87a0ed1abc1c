// Decides whether a sentence near the start of a body can open a description.
import { stemsOf } from "../../util/bm25.js";
import { formOf, headNounOf, lowerFirstWord, startsWithVerb } from "./english.js";

/** Matches the "You" of an opening such as "You size markets.", which is dropped. */
const LEADING_YOU = /^You (?!(?:are|can|do|have|may|must|need|should|will)\b)(\p{Ll})/u;
const ARTICLE = /^(?:an?|the) /i;
/** These open a remark, and not a task: "Most CRMs are empty", "Without MCP, ...", "Day 1 of the sprint". */
const REMARK =
  /^(?:(?:one|most|many|some|no|not|don't|without|in|built|based)\b|\S+ \d|\S+-\S+ |\p{L}+(?:ful|ous|able) )/iu;
const NOTICE =
  /^(?:welcome|last updated|updated|version|requires|needs|deprecated|maintained|written|licensed)\b/i;
const HAS_SUBJECT = /^(?:(?!that |which )[^\s,]+ ){1,8}(?:is|are) /;
const HAS_VERB = /^(?:(?!with |of |for )\S+ ){2,8}\p{Ll}+s /u;
/** Fewer words after "A" or "The" are a tag line, such as "The first step in the pipeline." */
const MIN_WORDS_AFTER_ARTICLE = 9;
const SUBJECT_WORDS = 5;

/**
 * The sentence as an opening, with a verb if it had none, or null if it does not say what the skill does.
 * "A launch checklist is ..." can open a skill with that `title`, and "Friday is the last day" cannot.
 */
export function toOpening(text: string, title: string, body: string): string | null {
  if (NOTICE.test(text)) return null;
  if (formOf(text) === "gerund" && !HAS_SUBJECT.test(text)) return `Helps with ${lowerFirstWord(text, body)}`;
  if (LEADING_YOU.test(text))
    return /\byour\b/.test(text)
      ? null
      : text.replace(LEADING_YOU, (_, first: string) => first.toUpperCase());
  if (/^It \p{Ll}+s /u.test(text)) return text.replace("It", "This skill");
  if (text.startsWith("A skill for ")) return text.replace("A skill", "This skill is");
  if (/^(?:this|the) skill /i.test(text) || formOf(text) === "imperative" || startsWithVerb(text))
    return text;

  const allWords = text.split(" ");
  if (ARTICLE.test(text) && allWords.length < MIN_WORDS_AFTER_ARTICLE) return null;
  const head = headNounOf(text);
  const phrase = lowerFirstWord(text, body);
  if (head === "uncountable") return `Provides ${phrase}`;
  if (head === "countable") return withArticle(phrase)?.replace(/^/, "This skill is ") ?? null;
  if (!ARTICLE.test(text) && !HAS_SUBJECT.test(text)) return REMARK.test(text) ? null : text;
  if (!HAS_SUBJECT.test(text) && !HAS_VERB.test(text)) return null;
  const titled = stemsOf(title);
  return [...stemsOf(allWords.slice(0, SUBJECT_WORDS).join(" "))].some((stem) => titled.has(stem))
    ? text
    : null;
}

/** Null where the spelling does not tell "a" from "an". */
function withArticle(phrase: string): string | null {
  if (ARTICLE.test(phrase)) return phrase;
  if (/^(?:[^a-z]|[uh]|one|eu)/.test(phrase)) return null;
  return `${/^[aeio]/.test(phrase) ? "an" : "a"} ${phrase}`;
}
