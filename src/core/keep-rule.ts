import type { CaseResult, Score } from "./documents.js";
import { byMerit, scoreOf } from "./metrics.js";
import { isScored, onSharedCases, tooManyUnscored } from "./outcomes.js";

/** How one description did on the cases that the search may use. */
export interface Evidence {
  train: readonly CaseResult[];
  validation: readonly CaseResult[];
}

export interface Decision {
  /** `leads`: ahead on train and level on validation, which proves nothing. `undecided`: too many errors. */
  result: "kept" | "leads" | "dropped" | "undecided";
  reason: string;
}

interface Contest {
  incumbent: Score;
  candidate: Score;
}

/** A rule gives its objection, or null. */
type Rule = (validation: Contest) => string | null;

const RULES: readonly Rule[] = [
  ({ incumbent, candidate }) =>
    candidate.f1 > incumbent.f1 ? null : `validation F1 did not rise (${change(incumbent.f1, candidate.f1)})`,
  ({ incumbent, candidate }) =>
    candidate.falseTriggerRate <= incumbent.falseTriggerRate
      ? null
      : `validation false-trigger rate rose (${change(incumbent.falseTriggerRate, candidate.falseTriggerRate)})`,
];

const UNDECIDED: Decision = { result: "undecided", reason: "too many cases are unscored to judge it" };

/** Why a candidate is not worth a look at validation, or null if it is. */
export function screenOnTrain(incumbent: Evidence, train: readonly CaseResult[]): Decision | null {
  const scores = contest(incumbent.train, train);
  if (!scores || tooManyUnscored([...onSharedCases(train, incumbent.train), ...incumbent.validation])) {
    return UNDECIDED;
  }
  if (scores.candidate.f1 >= scores.incumbent.f1) return null;
  return { result: "dropped", reason: `train F1 fell (${change(scores.incumbent.f1, scores.candidate.f1)})` };
}

export function applyKeepRule(incumbent: Evidence, candidate: Evidence): Decision {
  const train = contest(incumbent.train, candidate.train);
  const validation = contest(incumbent.validation, candidate.validation);
  const sharedValidation = onSharedCases(candidate.validation, incumbent.validation);
  const shared = [...onSharedCases(candidate.train, incumbent.train), ...sharedValidation];
  if (!train || !validation || tooManyUnscored(shared) || lostALabel(sharedValidation)) return UNDECIDED;

  const objections = RULES.flatMap((rule) => rule(validation) ?? []);
  if (objections.length === 0) {
    const { incumbent: before, candidate: after } = validation;
    return {
      result: "kept",
      reason: `validation F1 ${change(before.f1, after.f1)}, false-trigger rate ${change(before.falseTriggerRate, after.falseTriggerRate)}`,
    };
  }
  const leads =
    byMerit(train.candidate, train.incumbent) < 0 &&
    validation.candidate.f1 === validation.incumbent.f1 &&
    validation.candidate.falseTriggerRate <= validation.incumbent.falseTriggerRate;
  return leads
    ? { result: "leads", reason: `better on train, but ${objections.join("; ")}` }
    : { result: "dropped", reason: objections.join("; ") };
}

function contest(before: readonly CaseResult[], after: readonly CaseResult[]): Contest | null {
  const incumbent = scoreOf(onSharedCases(before, after));
  const candidate = scoreOf(onSharedCases(after, before));
  return incumbent && candidate && { incumbent, candidate };
}

/** If errors took every negative (or positive), a rule would pass for lack of evidence. */
function lostALabel(results: readonly CaseResult[]): boolean {
  const labels = (cases: readonly CaseResult[]): number => new Set(cases.map((c) => c.shouldTrigger)).size;
  return labels(results.filter(isScored)) < labels(results);
}

function change(before: number, after: number): string {
  const digits = before !== after && before.toFixed(2) === after.toFixed(2) ? 4 : 2;
  return `${before.toFixed(digits)} to ${after.toFixed(digits)}`;
}
