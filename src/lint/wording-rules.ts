// Rules for a description that gives an agent nothing to choose by. The first reads only English.
import type { SkillFrontmatter } from "../files/skills/frontmatter.js";
import { isManualOnly } from "../files/skills/source.js";
import { excerpt, plural, sentences, words } from "../util/text.js";
import type { ReportFinding } from "./findings.js";

const MIN_WORDS = 3;

const REQUEST =
  "(?:(?:single|new|incoming|possible|user|user's|kinds? of|types? of|sorts? of) )*" +
  "(?:message|request|task|prompt|conversation|chat|question|turn|response|answer|reply|replies|session|query|queries|interaction|input|topic|situation|time)s?";
const THE_USER = "(?:the user|a user|users|anyone|you|they)";
const SAYS = "(?:say|ask|send|give|write|type|want|make|do|doe|get|receive|request)s?(?: for| about| you)?";
const EVERY = "(?:any and all|each and every|every|any|all|each)";
/** Each means "whatever the request", unless more words narrow it down. */
const UNIVERSAL = [
  `${EVERY} ${REQUEST}(?:(?:,| and| or|, and|, or) (?:${EVERY} )?${REQUEST})*(?: (?:that )?${THE_USER} ${SAYS}(?: anything)?| from ${THE_USER})?`,
  `(?:anything (?:and|or) everything|everything and anything|everything|anything|whatever|no matter what|regardless of what)(?: (?:that )?${THE_USER} ${SAYS})?`,
  `(?:whenever|when|if) ${THE_USER} ${SAYS} (?:anything|something|a message|${EVERY} ${REQUEST})`,
  `(?:regardless of|no matter|whatever) (?:the )?(?:${REQUEST}|subject|context|content)(?: is)?`,
  "always|all the time|unconditionally",
].join("|");
const USE =
  "(?:use[ds]?|load(?:ed)?|invoked?|activate[ds]?|trigger(?:ed|s)?|apply|applie[ds]|consult(?:ed)?|call(?:ed)?|run|active|relevant|useful|required|mandatory|helps?|assists?|handles?|(?:an? )?(?:(?:general|all)[ -]purpose |general |universal |default )?(?:helper|assistant|skill))";
/** What may stand before the verb. Any other word there may be a condition. */
const OPENING =
  "(?:(?:important|critical|note|you|claude|the agent|this|it|skill|must|should|is|be|to|can|please|and|so|always|proactively|automatically)[:!]? )";
/** And between the verb and the claim. "Use to log every request" says what the skill does, not when. */
const LINK =
  "(?:,? (?:this|the|skill|it|me|first|always|proactively|automatically|absolutely|literally|for|on|in|at|with|before|after|during|when|starting|start|beginning|of|answering|responding|replying|to))";
const END =
  "(?=\\W*$|;| [-–—] |—|,? (?:always|regardless|whatever|whatsoever|no matter|without exception|no exceptions?|at all|of any kind)\\b|, (?:even|however|including|before|big or small|(?:on|about) any)\\b| to (?:keep|make|ensure|check|decide|set|find|see)\\b)";
const CLAIM = new RegExp(
  `(?:^|; |, and | [-–—] )(?:${[
    `${OPENING}*${USE}${LINK}*,? (?:${UNIVERSAL})`,
    `${OPENING}*always[ -](?:be )?(?:${USE}|on)(?: (?:this skill|this|it|me))?(?: first)?`,
    `for (?:${UNIVERSAL})`,
    `(?:(?:for|on|before) )?(?:${UNIVERSAL}), ${OPENING}*${USE} (?:this|it|me)${LINK}*`,
    `${EVERY} ${REQUEST} (?:must|should) (?:go through|use|load|start with) this(?: skill)?(?: first)?`,
  ].join("|")})${END}`,
  "i",
);
/** Most sentences have none of these, and are spared the long search. */
const MAY_CLAIM = /\b(?:every|any|all\b|each|always|whatever|regardless|matter|uncond|something|a message)/i;
/** A longer description has an error already, and is not worth the search. */
const MAX_SEARCHED = 2000;

export function checkWording({ node, description, fields }: SkillFrontmatter, report: ReportFinding): void {
  // The model never reads it.
  if (isManualOnly(fields)) return;
  const searched = description.slice(0, MAX_SEARCHED);
  const claim = sentences(searched).find(
    (sentence) => MAY_CLAIM.test(sentence) && CLAIM.test(sentence.replaceAll("*", "")),
  );
  if (claim)
    report(
      "catch-all",
      node.line,
      `the description claims every request, so it may take those of other skills: ${excerpt(claim, 100)}`,
      "Name the requests that it is for. Instructions that always apply belong in CLAUDE.md or AGENTS.md.",
    );
  const { length } = words(searched);
  if (length < MIN_WORDS && !fields.when_to_use)
    report(
      "short-description",
      node.line,
      `the description has only ${plural(length, "word")}, which gives an agent little to choose by.`,
      "Say what the skill does, and which requests it is for.",
    );
}
