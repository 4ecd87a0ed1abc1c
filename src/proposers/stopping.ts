import { isWrong } from "../core/outcomes.js";
import type { Brief } from "../core/ports.js";

/** With no train error to go by, one round on the body alone is worth it. More would only fish in validation. */
export function nothingLeftToLearn({ train, earlier }: Brief): boolean {
  return !train.some(isWrong) && earlier.some((candidate) => candidate.refused === null);
}
