import { lexer, type Token, type Tokens } from "marked";
import { isExclusion } from "../../core/exclusions.js";
import { oneLine, sentences, words } from "../../core/text.js";
import { sentenceFromItem } from "./list-items.js";

/** `summary` says what the skill does, `use` when to use it, `exclusion` when not to; `detail` is other prose. */
export type Role = "summary" | "use" | "exclusion" | "detail";

export interface BodySentence {
  text: string;
  role: Role;
}

const EXCLUSION_HEADING =
  /\bwhen not\b|\b(?:not|don't|never) (?:to )?(?:use|invoke|trigger|for)\b|out of scope|non-goals/i;
const USE_HEADING =
  /^when\b.*\b(?:use|invoke|apply|applies|trigger|activate|run|reach)|\buse (?:this|it|when|cases|for)\b|\btrigger(?:s| this)\b|\bthis skill when\b/i;
const SUMMARY_HEADING =
  /^(?:overview|purpose|about|summary|goal|introduction|description|scope|what (?:it|this)\b.*)$/i;
/** Openings that lean on a sentence which the description will not have. */
const DANGLING =
  /^(?:also|and|both|but|each|else|finally|here|however|it is|its|next|now|otherwise|see|so|such|that|then|these|they|this(?! skill)|those|you are (?:an?|the))\b/i;
const NOT_PROSE = /[<>{}|=$*#\\→←]|---|https?:|\b(?:above|below|the following)\b|\w\/\w+\.\w|\.md\b|^\S+:\s/;
const MIN_WORDS = 5;
const MAX_WORDS = 60;

/** The sentences of a SKILL.md body that can stand in a description, in the body's order. */
export function bodySentences(body: string): BodySentence[] {
  const found = new Map<string, Role>();
  const add = (text: string, role: Role): void => {
    if (found.has(text) || !standsAlone(text)) return;
    if (isExclusion(text)) found.set(text, role === "detail" ? "detail" : "exclusion");
    // Under "When not to use", a sentence that does not say so itself would read as a claim.
    else if (role !== "exclusion") found.set(text, role);
  };

  let section: Role = "summary";
  let leadIn = "";
  let headings = 0;
  for (const token of lexer(body)) {
    if (token.type === "heading") {
      const isTitle = headings++ === 0 && (token.depth === 1 || found.size === 0);
      section = roleUnder(plainText(token)) ?? (isTitle ? "summary" : "detail");
      leadIn = "";
    } else if (token.type === "paragraph") {
      const parts = sentences(plainText(token));
      leadIn = parts.at(-1)?.endsWith(":") ? (parts.pop() ?? "") : "";
      for (const part of parts) add(part, /^use (?:this skill|it)\b/i.test(part) ? "use" : section);
    } else if (token.type === "list") {
      const role = roleUnder(leadIn) ?? section;
      for (const item of (token as Tokens.List).items) {
        const [text = ""] = sentences(plainText(item.tokens[0]));
        const listsCases = role === "use" || role === "exclusion";
        add(
          listsCases ? (sentenceFromItem(text, leadIn, role === "exclusion") ?? "") : text,
          listsCases ? role : "detail",
        );
      }
    }
  }
  return [...found]
    .map(([text, role]) => ({ text, role }))
    .filter(({ text, role }) => role !== "detail" || !isExclusion(text));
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
