// A gate passes only on evidence. These say when there is too little.

import type { Gate } from "../schema/documents.js";
import type { CaseResult } from "../schema/scores.js";
import { exceedsUnscoredLimit, isScored, withLabel } from "../scoring/outcomes.js";

/** Nothing can be checked, and no result can be trusted. The command exits 3. */
export class NoResultError extends Error {
  override name = "NoResultError";
}

export function undecidedGate({ gate, skill }: Pick<Gate, "gate" | "skill">, detail: string): Gate {
  return { gate, skill, status: "skipped", undecided: true, detail, cases: [] };
}

export function isUndecided(gate: Gate): boolean {
  return gate.undecided === true;
}

/** Each label is counted by itself, since many scored positives say nothing of the negatives. */
export function whyTooFewScored(cases: readonly CaseResult[], labels = [true, false]): string | null {
  for (const label of labels) {
    const part = withLabel(cases, label);
    if (!exceedsUnscoredLimit(part, part.length)) continue;
    const unscored = part.filter((result) => !isScored(result)).length;
    return `too many ${label ? "positive" : "negative"} cases are unscored (${unscored} of ${part.length})`;
  }
  return null;
}

/** The results as they would be if every unscored case had gone wrong. */
export function atWorst(cases: readonly CaseResult[]): CaseResult[] {
  return cases.map((result) =>
    isScored(result)
      ? result
      : { ...result, runs: 1, outcome: result.shouldTrigger ? "miss" : "false_positive" },
  );
}

/** Whether scoring the cases that errors left out might decide a gate. */
export function lacksScores(gates: readonly Gate[], measured: readonly (readonly CaseResult[])[]): boolean {
  const isOpen = gates.some(isUndecided) && gates.every(({ status }) => status !== "failed");
  return isOpen && !measured.flat().every(isScored);
}

/** A skill's results, with the names of the skills that were offered beside it. */
export interface SkillResults {
  name: string;
  siblings: readonly string[];
  cases: readonly CaseResult[];
}

/** Whether some trials were scored, and none of them loaded a skill that was on offer. */
export function loadedNothing(skills: readonly SkillResults[]): boolean {
  const loadedAny = ({ name, siblings, cases }: SkillResults): boolean =>
    cases.some(({ trials }) => trials.flat().some((loaded) => loaded === name || siblings.includes(loaded)));
  return skills.some(({ cases }) => cases.some(isScored)) && !skills.some(loadedAny);
}

/** An agent that loads nothing has no false trigger and breaks no case, whatever the descriptions say. */
export function unlessNothingLoaded(gates: readonly Gate[], skills: readonly SkillResults[]): Gate[] {
  const hasPositives = skills.some(({ cases }) => cases.some(({ shouldTrigger }) => shouldTrigger));
  const isBlank = hasPositives && loadedNothing(skills);
  return gates.map((gate) =>
    isBlank && gate.status === "passed"
      ? undecidedGate(gate, "no trial loaded any skill, so nothing was measured")
      : gate,
  );
}
