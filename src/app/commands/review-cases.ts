// `cases review` with its decisions given beforehand, as by a script or an agent.
import { InputError } from "../../core/errors.js";
import { REVIEW_ACTIONS, type ReviewAction } from "../../core/schema/case-review.js";
import { excerpt } from "../../util/text.js";
import type { CaseReview } from "../review/review.js";

/** The ids of the cases for each action. */
export type Decisions = { [Action in ReviewAction]?: readonly string[] | undefined };

/** Carries out all of them, or none. */
export function decideAll(review: CaseReview, decisions: Decisions): void {
  const actions = new Map<number, ReviewAction>();
  for (const action of REVIEW_ACTIONS) {
    for (const id of decisions[action] ?? []) {
      const index = review.cases.findIndex((waiting) => waiting.id === id);
      if (index < 0)
        throw new InputError(
          `No case with the id ${excerpt(id)} waits for review, so nothing was changed. "triggerfit cases review --list" shows the ids.`,
        );
      if ((actions.get(index) ?? action) !== action)
        throw new InputError(`${id} is given to both --${actions.get(index)} and --${action}. Choose one.`);
      actions.set(index, action);
    }
  }
  try {
    for (const [index, action] of actions) review.decide(index, action);
  } catch (error) {
    while (review.undo() !== null);
    throw error;
  }
}
