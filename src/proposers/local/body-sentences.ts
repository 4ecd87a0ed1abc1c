import { lexer, type Token, type Tokens } from "marked";
import { isExclusion } from "../../core/exclusions.js";
import { oneLine, sentences, words } from "../../core/text.js";
import { sentenceFromItem } from "./list-items.js";

/** `summary` says what the skill does, `use` when to use it, `exclusion` when not to; `detail` is other prose. */
export type Role = "summary" | "use" | "exclusion" | "detail";

export interface BodySentence {
  text: string;
  role: Role;
  /** Orders sentences of one role. */
  place: number;
}

const EXCLUSION_HEADING =
  /^when not\b|^(?:do not|don't|never|not) (?:use|invoke|trigger|for)\b|^out of scope|^non-goals/i;
const USE_HEADING =
  /^when (?:to|should \w+) (?:use|invoke|apply|trigger|activate|reach)|^when this (?:skill )?applies|^use cases|^(?:use|invoke|trigger) (?:(?:this skill|this|it) )?(?:when|whenever|for|if|to)\b/i;
const SUMMARY_HEADING =
  /^(?:overview|purpose|about|summary|goal|introduction|description|scope|what (?:it|this)\b.*)$/i;
const USE_SENTENCE =
  /^(?:(?:use|reach for|invoke|apply) (?:this skill|it) (?:only )?|use )(?:when|whenever|for|to|if|before|after)\b/i;
const ABOUT_THE_SKILL = /^this skill (?!exists|is not|does not)/i;
/** Openings that lean on a sentence which the description will not have. */
const DANGLING =
  /^(?:also|and|both|but|each|else|even|finally|here|however|it is|its|next|now|otherwise|see|so|such|that|then|these|they|this(?! skill)|those|you are (?:an?|the))\b/i;
/** Orders for the agent that has loaded the skill. They say nothing of when to load it. */
const INSTRUCTION =
  /^(?:always|ask|call|confirm|ensure|follow|if|keep|make sure|note|prefer|read|remember|report|run|start|stop|tell|treat|we|you|your)\b|\b(?:must|should|never)\b/i;
const NOT_PROSE =
  /[<>{}|=$*#\\→←]|---|https?:|\b(?:above|below|the following)\b|\w\/\w+\.\w|\.md\b|^\S+:\s|\.\s\p{Ll}/u;
const MIN_WORDS = 5;
const MAX_WORDS = 60;
/** The sentences that open a body or its overview. Later ones drift into how the work is done. */
const OPENING_SENTENCES = 2;

/** The sentences of a SKILL.md body that can stand in a description, in the body's order. */
export function bodySentences(body: string): BodySentence[] {
  const found = new Map<string, Role>();
  const add = (text: string | null, role: Role | null): void => {
    if (text && role && !found.has(text) && standsAlone(text)) found.set(text, role);
  };

  let section: Role = "summary";
  let position = 0;
  let leadIn = "";
  let headings = 0;
  for (const token of lexer(body)) {
    if (token.type === "heading") {
      const isTitle = headings++ === 0 && (token.depth === 1 || found.size === 0);
      section = roleUnder(plainText(token)) ?? (isTitle ? "summary" : "detail");
      position = 0;
      leadIn = "";
    } else if (token.type === "paragraph") {
      const parts = sentences(plainText(token));
      leadIn = parts.at(-1)?.endsWith(":") ? (parts.pop() ?? "") : "";
      for (const part of parts) add(part, roleOfProse(part, section, position++));
    } else if (token.type === "list") {
      const role = roleUnder(leadIn) ?? section;
      for (const item of (token as Tokens.List).items) {
        const [text = ""] = sentences(plainText(item.tokens[0]));
        if (role === "use" || role === "exclusion")
          add(sentenceFromItem(text, leadIn, role === "exclusion"), role);
        else add(text, roleOfProse(text, "detail", position));
      }
    }
  }
  return [...found].map(([text, role], place) => ({ text, role, place }));
}

function roleOfProse(text: string, section: Role, position: number): Role | null {
  if (isExclusion(text)) return section !== "detail" && statesScope(text) ? "exclusion" : null;
  // Under "When not to use", a sentence that does not say so itself would read as a claim.
  if (section === "exclusion") return null;
  if (USE_SENTENCE.test(text) && section !== "detail") return "use";
  if (section === "summary" && position === 0) return "summary";
  if (INSTRUCTION.test(text)) return null;
  const opens = position < OPENING_SENTENCES || ABOUT_THE_SKILL.test(text);
  return section === "summary" && opens ? "summary" : "detail";
}

/** "Do not use it for X" is about scope; "Do not run the user's code" is not. */
function statesScope(exclusion: string): boolean {
  return /\b(?:use|invoke|trigger|not for|not meant|not intended)\b/i.test(exclusion);
}

function roleUnder(heading: string): Role | null {
  if (EXCLUSION_HEADING.test(heading)) return "exclusion";
  if (USE_HEADING.test(heading)) return "use";
  return SUMMARY_HEADING.test(heading) ? "summary" : null;
}

function standsAlone(text: string): boolean {
  const { length } = words(text);
  const balanced = text.split("(").length === text.split(")").length && text.split('"').length % 2 === 1;
  return (
    length >= MIN_WORDS &&
    length <= MAX_WORDS &&
    balanced &&
    /^[\p{Lu}\p{Lo}].*[.。]$/u.test(text) &&
    !DANGLING.test(text) &&
    !NOT_PROSE.test(text)
  );
}

function plainText(token: Token | undefined): string {
  const inner = (part: Token): string => {
    if (part.type === "br") return " ";
    if (part.type === "image") return "";
    if ("tokens" in part && part.tokens) return part.tokens.map(inner).join("");
    return "text" in part ? part.text : "";
  };
  return token && token.type !== "code" ? oneLine(inner(token)) : "";
}
