// Turns a list of sentences into the text of a description.
import type { BodySentence, Role } from "./body-sentences.js";

const ORDER: readonly Role[] = ["summary", "detail", "use", "exclusion"];
const LEAD = /^(?:Use|Do not use) (?:when|for|it to|in this case:) /;
const MOST_IN_A_SENTENCE = 5;

/**
 * Orders them: what the skill does, when to use it, when not to.
 * Adjacent ones with the same opening are joined.
 */
export function textOf(draft: readonly BodySentence[]): string {
  const sorted = draft.toSorted((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role) || a.place - b.place);
  const groups: { lead: string; clauses: string[] }[] = [];
  for (const { text, place } of sorted) {
    // The author's own sentences, and text to keep, stay as they were written.
    const fromBody = place >= 0 && Number.isFinite(place);
    const lead = (fromBody && !text.includes(";") && LEAD.exec(text)?.[0]) || "";
    const last = groups.at(-1);
    const clause = text.slice(lead.length);
    if (lead && last?.lead === lead && last.clauses.length < MOST_IN_A_SENTENCE) last.clauses.push(clause);
    else groups.push({ lead, clauses: [clause] });
  }
  return groups
    .map(
      ({ lead, clauses }) =>
        (clauses.length > 1 ? lead.replace("this case", "these cases") : lead) + joined(clauses),
    )
    .join(" ");
}

/** A sentence without its "Use when" and its full stop. */
export function clauseOf(sentence: string): string {
  return sentence.replace(LEAD, "").replace(/\.$/, "");
}

function joined(clauses: readonly string[]): string {
  const earlier = clauses.slice(0, -1).map((clause) => `${clause.slice(0, -1)}; `);
  return `${earlier.join("")}${earlier.length ? "or " : ""}${clauses.at(-1)}`;
}
