import { lexer, type Token, type Tokens } from "marked";
import { OPENS_USES } from "../../core/skills/uses.js";
import { oneLine, sentences } from "../../util/text.js";

/** What a heading or a lead-in says about the text under it. Text marked `unsafe` is never used. */
export type Topic = "summary" | "use" | "exclusion" | "other" | "unsafe";

/** A sentence of a paragraph, or the first sentence of a list item. */
interface Passage {
  text: string;
  topic: Topic;
  isItem: boolean;
  leadIn: string;
  /** Counts the headings above it, to tell sections apart. */
  section: number;
  /** The body's first heading. */
  title: string;
}

const TOPICS: readonly [RegExp, Topic][] = [
  [
    /^when not\b|^(?:do not|don't|never|not) (?:use|invoke|trigger|(?:suitable |meant )?for)\b|^(?:avoid|skip) (?:it |this (?:skill )?)?(?:when|if|for)\b|^out of scope|^non-goals/i,
    "exclusion",
  ],
  // Text under any other negation may say the opposite of what it seems to.
  [
    /\b(?:not|no|never|cannot|avoid|instead|unless|except|unsuitable|unsupported)\b|n['’]t\b|anti-?pattern|limitation|\buse (?:another|other|something else)\b/i,
    "unsafe",
  ],
  [OPENS_USES, "use"],
  [/\b(?:confirm|check|verify|ensure|prerequisites?|requires?)\b.*:$/i, "unsafe"],
  [
    /^(?:overview|purpose|about|summary|goal|introduction|description|scope|what (?:it|this)\b.*):?$/i,
    "summary",
  ],
];

/** The items after "Confirm all three; if one fails, stop." are things to check, and not uses. */
const PRECONDITIONS = /^(?:confirm|check|verify|ensure)\b/i;

/** Under "When to use", a list after any other lead-in may be of inputs, or of a "Poor fit:". */
const LEADS_TO_USES =
  /^(?:good|best|ideal|typical|common|examples?)\b|^(?!use \w+-\w).*\b(?:when|whenever|if)\b/i;

/**
 * The lexer's time can grow with the square of a block's length.
 * A longer block is data, not prose, and is dropped.
 */
const MAX_BLOCK_LENGTH = 10_000;

export function* splitPassages(body: string): Generator<Passage> {
  let open: { depth: number; topic: Topic }[] = [];
  let section = 0;
  let leadIn = "";
  let title = "";
  let hasProse = false;
  for (const token of lexer(dropHugeBlocks(body))) {
    const topic = topicOf(leadIn) ?? open.at(-1)?.topic ?? "summary";
    if (token.type === "heading") {
      const isTitle = section++ === 0 && (token.depth === 1 || !hasProse);
      if (isTitle) title = toPlainText(token);
      open = open.filter(({ depth }) => depth < token.depth);
      const negated = open.some((above) => above.topic === "exclusion" || above.topic === "unsafe");
      const named = isTitle && token.depth === 1 ? null : topicOf(toPlainText(token));
      open.push({
        depth: token.depth,
        topic: negated ? "unsafe" : (named ?? (isTitle ? "summary" : "other")),
      });
      leadIn = "";
    } else if (token.type === "paragraph") {
      hasProse = true;
      const parts = sentences(toPlainText(token));
      const isLabel = token.tokens?.length === 1 && token.tokens[0]?.type === "strong";
      const next = isLabel || parts.at(-1)?.endsWith(":") ? (parts.pop() ?? "") : "";
      for (const text of parts) yield { text, topic, isItem: false, leadIn, section, title };
      leadIn = next || (PRECONDITIONS.test(parts[0] ?? "") ? "Confirm:" : "");
    } else if (token.type === "list") {
      const isAside =
        topic === "use" && leadIn !== "" && topicOf(leadIn) === null && !LEADS_TO_USES.test(leadIn);
      for (const item of (token as Tokens.List).items) {
        const [text = ""] = sentences(toPlainText(item.tokens[0]));
        yield { text, topic: isAside ? "other" : topic, isItem: true, leadIn, section, title };
      }
      leadIn = "";
    }
  }
}

function dropHugeBlocks(body: string): string {
  const blocks = body.split(/\r?\n\r?\n/);
  // A fence must stay, or the code after it would pass for prose.
  const fencesIn = (block: string): string => block.match(/^ {0,3}(?:```+|~~~+)/gm)?.join("\n") ?? "";
  return blocks.map((block) => (block.length > MAX_BLOCK_LENGTH ? fencesIn(block) : block)).join("\n\n");
}

function topicOf(heading: string): Topic | null {
  return TOPICS.find(([pattern]) => pattern.test(heading))?.[1] ?? null;
}

function toPlainText(token: Token | undefined): string {
  const inner = (part: Token, index: number, all: readonly Token[]): string => {
    if (part.type === "br") return " ";
    if (part.type === "image" || part.type === "del") return "";
    const text =
      "tokens" in part && part.tokens ? part.tokens.map(inner).join("") : "text" in part ? part.text : "";
    // A bold label is not the start of the sentence that follows it.
    const isLabel =
      part.type === "strong" && index === 0 && /^ *\n|^ \p{Lu}\p{Ll}+ \p{Ll}/u.test(all[1]?.raw ?? "");
    return isLabel ? text.replace(/[.:]?$/, ":") : text;
  };
  return token && token.type !== "code" ? oneLine(inner(token, 0, [])) : "";
}
