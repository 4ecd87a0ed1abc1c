import { isRight, isWrong } from "../../core/outcomes.js";
import type { Brief, Router } from "../../core/ports.js";
import { remembering } from "../../core/remembering.js";

export type Fitness = (description: string) => Promise<number>;

const NEAREST_SIBLINGS = 15;
/** The margin at which a case counts as clearly right, so that a near miss still shows progress. */
const SOFTNESS = 0.08;
const ERROR_WEIGHT = 2;

/** Up to 1: the share of train cases that a description would get right, with the errors weighing more. */
export function trainFitness(
  { goal, skill, siblings, train }: Brief,
  route: Router,
  signal: AbortSignal,
): Fitness {
  const nearest = siblings.slice(0, NEAREST_SIBLINGS);
  return remembering(async (description: string) => {
    signal.throwIfAborted();
    const listing = [{ name: skill.name, description }, ...nearest];
    let [earned, possible, vetoes] = [0, 0, 0];
    for (const result of train) {
      const [margin = 0] = await route(result.query, listing);
      const weight = isWrong(result) && goal === "improve" ? ERROR_WEIGHT : 1;
      earned += weight / (1 + Math.exp((result.shouldTrigger ? -margin : margin) / SOFTNESS));
      possible += weight;
      const mustHold = goal === "shorten" || result.borrowedFrom !== null;
      if (mustHold && isRight(result) && margin >= 0 !== result.shouldTrigger) vetoes++;
    }
    // The keep rule would refuse it, whatever it gains.
    return earned / possible - vetoes;
  });
}
