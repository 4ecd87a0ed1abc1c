import { isWrong } from "../core/outcomes.js";
import type { Brief } from "../core/ports.js";

/**
 * With no train error to go by, one round on the body alone is worth it. More would only fish in validation.
 * So would cutting a description again that has been shortened once.
 */
export function nothingLeftToLearn({ goal, skill, train, earlier }: Brief): boolean {
  const tried = earlier.filter(({ refused }) => refused === null);
  if (goal === "shorten") return tried.some(({ description }) => description === skill.description);
  return !train.some(isWrong) && tried.length > 0;
}
