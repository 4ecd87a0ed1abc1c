// Picks the sentences of a skill's body that could go in its description.
import { isExclusion } from "../../core/skills/exclusions.js";
import { words } from "../../util/text.js";
import { itemToSentence } from "./list-items.js";
import { splitPassages, type Topic } from "./passages.js";

/** `summary` says what the skill does, `use` when to use it, `exclusion` when not to; `detail` is other prose. */
export type SentenceRole = "summary" | "use" | "exclusion" | "detail";

export interface BodySentence {
  text: string;
  role: SentenceRole;
  /** Orders sentences of one role. */
  order: number;
}

const USE_SENTENCE =
  /^(?:(?:use|reach for|invoke|apply) (?:this skill|it) (?:only )?|use )(?:when|whenever|for|to|if|before|after)\b/i;
/** "Do not use it for X" is about scope; "Do not run the user's code" is not. */
const ABOUT_SCOPE = /\b(?:use|invoke|trigger|not for|not meant|not intended)\b/i;
const ABOUT_THE_SKILL =
  /^(?:(?:this|the) skill (?!exists|is not|does not)|(?:covers|handles|produces|supports) )/i;
/** A sentence that opens with one of these depends on an earlier one, or addresses the reader. */
const DANGLING =
  /^(?:also|and|both|but|copyright|each|else|even|finally|here|however|it is|its|licensed|next|now|otherwise|see|so|such|that|then|these|they|this(?! skill)|those|we|you|your)\b/i;
/** Instructions for the agent that has loaded the skill. They do not say when to load it. */
const INSTRUCTION =
  /^(?:always|ask|call|confirm|ensure|follow|if|keep|make sure|note|prefer|read|remember|report|run|start|stop|tell|treat)\b|\b(?:must|should|never)\b/i;
/** Matches the "You" of an opening such as "You size markets.", which is dropped. */
const LEADING_YOU = /^You (?!(?:are|can|do|have|may|must|need|should|will)\b)(\p{Ll})/u;
/** Mostly a tag line without a verb, such as "The first step in the pipeline." */
const TAG_LINE = /^(?:an?|the)(?: \S+){1,7}$/i;
const NOT_PROSE =
  /[<>{}|=$*#\\→←©]|---|https?:|\b(?:above|below|the following)\b|\w\/\w+\.\w|\.md\b|^\S+:\s|\p{L}{3}\.\s\p{Ll}/u;
const MIN_WORDS = 5;
const MAX_WORDS = 60;
/** How many sentences at the start of a body or its overview count as a summary. Later ones are about method. */
const OPENING_SENTENCES = 2;

/** The sentences of a SKILL.md body that can stand in a description, in the body's order. */
export function extractBodySentences(body: string): BodySentence[] {
  const found = new Map<string, SentenceRole>();
  const proseSoFar = new Map<number, number>();
  for (const { text, topic, isItem, leadIn, section } of splitPassages(body)) {
    if (isItem && (topic === "use" || topic === "exclusion")) {
      const sentence = itemToSentence(text, leadIn, topic === "exclusion");
      if (sentence && isSelfContained(sentence))
        found.set(sentence, isExclusion(sentence) ? "exclusion" : "use");
    } else if (!isItem) {
      const position = proseSoFar.get(section) ?? 0;
      const sentence =
        position === 0 ? text.replace(LEADING_YOU, (_, first: string) => first.toUpperCase()) : text;
      if (!isSelfContained(sentence)) continue;
      proseSoFar.set(section, position + 1);
      const role = classifyProse(sentence, topic, position);
      if (role) found.set(sentence, role);
    }
  }
  return [...found].map(([text, role], order) => ({ text, role, order }));
}

function classifyProse(text: string, topic: Topic, position: number): SentenceRole | null {
  if (isExclusion(text)) return topic !== "other" && ABOUT_SCOPE.test(text) ? "exclusion" : null;
  // Under "When not to use", a sentence with no negation of its own would read as something the skill does.
  if (topic === "exclusion" || topic === "unsafe") return null;
  if (USE_SENTENCE.test(text)) return topic === "other" ? null : "use";
  if (topic === "summary" && position === 0) return "summary";
  if (INSTRUCTION.test(text)) return null;
  if (topic !== "summary") return ABOUT_THE_SKILL.test(text) ? "detail" : null;
  return position < OPENING_SENTENCES || ABOUT_THE_SKILL.test(text) ? "summary" : "detail";
}

function isSelfContained(text: string): boolean {
  const { length } = words(text);
  const balanced = text.split("(").length === text.split(")").length && text.split('"').length % 2 === 1;
  return (
    length >= MIN_WORDS &&
    length <= MAX_WORDS &&
    balanced &&
    /^[\p{Lu}\p{Lo}].*[.。।]$/u.test(text) &&
    ![DANGLING, NOT_PROSE, TAG_LINE].some((pattern) => pattern.test(text))
  );
}
