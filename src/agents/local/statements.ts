import { isExclusion } from "../../core/skills/exclusions.js";
import { sentences, words } from "../../util/text.js";

/** The texts that are embedded. The `clauses` hold each word of their sentences once. */
export interface Statements {
  clauses: string[];
  phrases: string[];
}

export type Splitter = (sentence: string) => Statements;

// Each removes the words that every description has, and that would make all of them look alike.
const FIRST_BOILERPLATE =
  /^(?:or |(?:do not )?use (?:this skill |it )?(?:when|whenever|for|to|in (?:this case|these cases):) |not for )/i;
const BOILERPLATE =
  /^(?:and )?(?:or )?(?:(?:also |do not )?use (?:this skill |it )?)?(?:(?:when|whenever|for|to) )?(?:not for )?/i;

const CLAUSE_BREAK = /; |, (?:or )?(?=(?:when|to|for|before|after|during|at|following) )/;
const PHRASE_BREAK = /[,:;()—–] ?| - /;
const MIN_PHRASE_WORDS = 2;

export const splitAtSemicolons: Splitter = (sentence) => ({
  clauses: sentence.split("; ").map((part) => part.replace(FIRST_BOILERPLATE, "").replace(/\.$/, "")),
  phrases: [],
});

/** A long list has a vague embedding, so its items are embedded too. */
export const splitAtCommas: Splitter = (sentence) => {
  const split = (at: RegExp, minWords: number): string[] =>
    sentence
      .split(at)
      .map((part) => part.trim().replace(BOILERPLATE, "").replace(/\.$/, ""))
      .filter((part) => words(part).length >= minWords);
  const clauses = [...new Set(split(CLAUSE_BREAK, 1))];
  const phrases = [...new Set(split(PHRASE_BREAK, MIN_PHRASE_WORDS))];
  return { clauses, phrases: phrases.filter((phrase) => !clauses.includes(phrase)) };
};

/** What a description says that the skill is for, and is not for. */
export function statementsOf(
  description: string,
  split: Splitter,
): { claims: Statements; exclusions: Statements } {
  const claims: Statements = { clauses: [], phrases: [] };
  const exclusions: Statements = { clauses: [], phrases: [] };
  for (const [index, sentence] of sentences(description).entries()) {
    const { clauses, phrases } = split(sentence);
    const statements = index > 0 && isExclusion(sentence) ? exclusions : claims;
    statements.clauses.push(...clauses);
    statements.phrases.push(...phrases);
  }
  return { claims, exclusions };
}
