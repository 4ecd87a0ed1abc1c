// Turns a list of sentences into the text of a description.
import type { BodySentence, SentenceRole } from "./body-sentences.js";

const ORDER: readonly SentenceRole[] = ["summary", "detail", "use", "exclusion"];
const OPENING = /^(?:Use|Do not use) (?:when|for|it to|in this case:) /;
const MAX_CLAUSES = 5;

/**
 * Orders them: what the skill does, when to use it, when not to.
 * Adjacent ones with the same opening are joined.
 */
export function joinSentences(draft: readonly BodySentence[]): string {
  const sorted = draft.toSorted((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role) || a.order - b.order);
  const groups: { opening: string; clauses: string[] }[] = [];
  for (const { text, order } of sorted) {
    // The author's own sentences, and text to keep, stay as they were written.
    const fromBody = order >= 0 && Number.isFinite(order);
    const opening = (fromBody && !text.includes(";") && OPENING.exec(text)?.[0]) || "";
    const last = groups.at(-1);
    const clause = text.slice(opening.length);
    if (opening && last?.opening === opening && last.clauses.length < MAX_CLAUSES) last.clauses.push(clause);
    else groups.push({ opening, clauses: [clause] });
  }
  return groups
    .map(
      ({ opening, clauses }) =>
        (clauses.length > 1 ? opening.replace("this case", "these cases") : opening) + joinClauses(clauses),
    )
    .join(" ");
}

/** A sentence without its "Use when" and its full stop. */
export function clauseOf(sentence: string): string {
  return sentence.replace(OPENING, "").replace(/\.$/, "");
}

function joinClauses(clauses: readonly string[]): string {
  const earlier = clauses.slice(0, -1).map((clause) => `${clause.slice(0, -1)}; `);
  return `${earlier.join("")}${earlier.length ? "or " : ""}${clauses.at(-1)}`;
}
