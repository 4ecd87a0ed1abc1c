// A case's result as text, in the same words for every format.

import type { CaseResult } from "../../../core/schema/documents.js";
import { plural } from "../../../util/text.js";

export function formatExpectation({ shouldTrigger, expectedSkill }: CaseResult): string {
  if (shouldTrigger) return "should trigger";
  return expectedSkill ? `belongs to ${expectedSkill}` : "should not trigger";
}

export function formatOutcome({ outcome }: CaseResult): string {
  return outcome === "false_positive" ? "false trigger" : outcome;
}

/** What the case's trials did, such as "fired 1 of 3; went to pdf-forms". */
export function summarizeTrials({ fired, runs, outcome, loadedInstead, expectedSkill }: CaseResult): string {
  if (outcome === "unscored") return `${plural(runs, "trial")} scored`;
  const notes = [
    runs > 1 ? `fired ${fired} of ${runs}` : fired > 0 && "fired",
    outcome === "misroute" && `went to ${loadedInstead}`,
    outcome === "miss" && "nothing loaded",
    outcome !== "correct" && expectedSkill && `expected ${expectedSkill}`,
  ];
  return notes.filter(Boolean).join("; ") || "did not fire";
}

/** Such as "miss (nothing loaded)". */
export function formatOutcomeWithTrials(result: CaseResult): string {
  return `${formatOutcome(result)} (${summarizeTrials(result)})`;
}
