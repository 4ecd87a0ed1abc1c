// Picks the sentences of a skill's body that could go in its description.
import { isExclusion } from "../../core/skills/exclusions.js";
import { words } from "../../util/text.js";
import { startsWithVerb } from "./english.js";
import { sentenceOf } from "./join-sentences.js";
import { BEFORE_QUOTATION, isDisowned, toCondition } from "./list-items.js";
import { toOpening } from "./opening.js";
import { splitPassages, type Topic } from "./passages.js";

/** `summary` says what the skill does, `use` when to use it, `exclusion` when not to. `detail` is from a later section. */
export type SentenceRole = "summary" | "use" | "exclusion" | "detail";

export interface BodySentence {
  text: string;
  role: SentenceRole;
  /** For a list item, what follows "Use it", such as "when feeding a starter". Several make one sentence. */
  condition?: string;
  /** Orders sentences of one role. */
  order: number;
}

type Found = Omit<BodySentence, "order">;

const USE_SENTENCE =
  /^(?:(?:use|reach for|invoke|apply) (?:this skill|this|it) (?:only )?|use )(?:when|whenever|for|to|if|before|after)\b/i;
/** "When asked to write a brief, follow these steps:" names the skill's task. */
const TASK = /^(When (?:asked|the user asks(?: you)?) to [^,:]+), (?:follow|do|use|work)\b/;
/** "Do not use it for X" is about scope; "Do not run the user's code" is not. */
const ABOUT_SCOPE = /\b(?:use|invoke|trigger|not for|not meant|not intended)\b/i;
const ABOUT_THE_SKILL = /^(?:(?:this|the) skill |(?:covers|handles|produces|supports) )/i;
/** These say what the skill is or how it runs, and not what it does for a user. */
const ABOUT_ITS_WORKINGS =
  /^(?:this skill|the skill|it) (?:is|has|does|exists|belongs|conforms|executes|invokes|follows|runs in|works best)\b/i;
/** A sentence that opens with one of these depends on an earlier one, or addresses the reader. */
const DANGLING =
  /^(?:also|and|both|but|copyright|each|else|even|finally|here|however|it is|its|licensed|next|now|otherwise|see|so|such|that|then|these|they|this(?! skill)|those|we|you|your)\b/i;
/** Instructions for the agent that has loaded the skill. They do not say when to load it. */
const INSTRUCTION =
  /^(?:always|ask|call|confirm|ensure|follow|if|keep|make sure|note|prefer|read|remember|report|run|start|stop|tell|treat)\b|\b(?:must|should|never)\b/i;
/** Such as "Inputs (declared): a journey map." */
const LABELLED = /^(?:\S+ ){0,3}\S+:\s/;
const NOT_PROSE =
  /[<>{}|=$*#\\→←↔©]|---|https?:|\b(?:above|below|the following)\b|\w\/\w+\.\w|\.md\b|\p{L}{3}\.\s\p{Ll}|[\p{Ll})]\.\p{Ll}{5}/u;
/** A full stop with no space after it, where a dash was meant. What comes before it is whole. */
const GLUED_CLAUSE = /(?<=^[^.]+\.)(?:an?|the|what|who|how|and|not|it|from|to) [^.]+\.$/;
const LAST_PART = /(?<=^[^—:]{40,})(?: — |: )[^—]+$/;
const MIN_WORDS = 5;
const MAX_WORDS = 60;
/** The opening is among the first sentences of a body or its overview. Later ones are about method. */
const MAX_PASSED_OVER = 2;

/** The sentences of a SKILL.md body that can stand in a description, mostly in the body's order. */
export function extractBodySentences(body: string): BodySentence[] {
  const found = new Map<string, Found>();
  // For each section, how many of its sentences were passed over before its opening, or null once it has one.
  const passedOver = new Map<number, number | null>();
  const add = (sentence: Found | null): void => {
    if (sentence && isSelfContained(sentence.text)) found.set(sentence.text, sentence);
  };
  const passages = [...splitPassages(body)];
  // The task comes first among the uses, wherever the body names it.
  for (const { topic, leadIn } of passages) {
    const task = topic !== "unsafe" && topic !== "exclusion" && TASK.exec(leadIn)?.[1];
    if (task) add(fromItem(task, "use", "", body));
  }
  for (const { text, topic, isItem, leadIn, section, title } of passages) {
    if (isItem && (topic === "use" || topic === "exclusion")) add(fromItem(text, topic, leadIn, body));
    if (isItem) continue;
    const sentence = text.replace(GLUED_CLAUSE, "");
    const role = classifyProse(sentence, topic);
    const count = passedOver.has(section) ? passedOver.get(section) : 0;
    if (role === "use" || role === "exclusion" || topic !== "summary" || typeof count !== "number") {
      add(role && { text: sentence, role });
      continue;
    }
    const mayOpen =
      count === 0
        ? !isExclusion(sentence) && !ABOUT_ITS_WORKINGS.test(sentence)
        : count < MAX_PASSED_OVER && role !== null;
    const opening = mayOpen ? toOpening(sentence, title, body) : null;
    // A sentence that is too long, or names a file, may be whole without its last part.
    const whole = opening && [opening, opening.replace(LAST_PART, ".")].find(isSelfContained);
    if (whole) add({ text: whole, role: "summary" });
    passedOver.set(section, whole ? null : count + 1);
  }
  // Quotations come last, so that they share their introduction.
  const isQuoted = ({ condition }: Found): number => Number(condition?.startsWith(BEFORE_QUOTATION) ?? false);
  return [...found.values()]
    .sort((a, b) => isQuoted(a) - isQuoted(b))
    .map((sentence, order) => ({ ...sentence, order }));
}

function fromItem(item: string, role: "use" | "exclusion", leadIn: string, body: string): Found | null {
  const text = item.replace(/[.;,]?$/, ".");
  if (/^(?:do not use|don't use|not for|not when)\b/i.test(item)) return { text, role: "exclusion" };
  if (/^use\b/i.test(item)) return role === "use" && USE_SENTENCE.test(item) ? { text, role } : null;
  if (role === "use" && isDisowned(item)) return null;
  const condition = toCondition(item, leadIn, body);
  return condition === null ? null : { text: sentenceOf([condition], role), role, condition };
}

function classifyProse(text: string, topic: Topic): SentenceRole | null {
  if (isExclusion(text)) return topic !== "other" && ABOUT_SCOPE.test(text) ? "exclusion" : null;
  // Under "When not to use", a sentence with no negation of its own would read as something the skill does.
  if (topic === "exclusion" || topic === "unsafe") return null;
  if (USE_SENTENCE.test(text)) return topic === "other" ? null : "use";
  if (INSTRUCTION.test(text) || ABOUT_ITS_WORKINGS.test(text)) return null;
  if (topic !== "summary") return ABOUT_THE_SKILL.test(text) ? "detail" : null;
  const saysWhatItDoes = ABOUT_THE_SKILL.test(text) || /^It \p{Ll}+s /u.test(text) || startsWithVerb(text);
  return saysWhatItDoes ? "summary" : null;
}

function isSelfContained(text: string): boolean {
  const { length } = words(text);
  const balanced = text.split("(").length === text.split(")").length && text.split('"').length % 2 === 1;
  return (
    length >= MIN_WORDS &&
    length <= MAX_WORDS &&
    balanced &&
    /^[\p{Lu}\p{Lo}].*[.。।]$/u.test(text) &&
    ![DANGLING, NOT_PROSE, LABELLED].some((pattern) => pattern.test(text))
  );
}
