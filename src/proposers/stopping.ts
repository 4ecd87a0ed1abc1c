import type { Brief } from "../core/ports.js";
import { isWrong } from "../core/scoring/outcomes.js";

/**
 * Whether to stop proposing. With no train errors to learn from, one round based on the body is enough.
 * More rounds would only overfit the validation cases.
 * For the same reason, a description that has been shortened once is not cut again.
 */
export function shouldStopProposing({ goal, skill, train, earlier }: Brief): boolean {
  const tried = earlier.filter(({ refused }) => refused === null);
  if (goal === "shorten") return tried.some(({ description }) => description === skill.description);
  return !train.some(isWrong) && tried.length > 0;
}
