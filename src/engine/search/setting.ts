// What a search is given, and what that will take.
import type { Case, Split } from "../../core/cases.js";
import { type Plan, searchTrials } from "../../core/plan.js";
import type { Sides } from "../../core/split.js";
import type { Subject } from "../../core/subject.js";
import { planOf } from "../planning.js";
import type { Run } from "../run.js";
import { CONTROL_TRIALS } from "./preflight.js";
import type { SearchOptions } from "./search.js";

export interface OptimizeOptions extends SearchOptions {
  /** The patch that puts a description in place. */
  patchFor: (description: string) => string;
}

export interface Setting {
  run: Run;
  subject: Subject;
  own: Sides<Case>;
  borrowed: Sides<Case>;
  options: OptimizeOptions;
}

export function planOfSearch({ run, subject, own, borrowed, options: { proposer, rounds } }: Setting): Plan {
  const { runs, exhaustive, seed } = run.settings;
  const sizes = ({ train, validation, test }: Sides<Case>): Record<Split, number> => ({
    train: train.length,
    validation: validation.length,
    test: test.length,
  });
  const candidates = Array.from({ length: rounds }, (_, index) => proposer.mostCandidates(index + 1));
  const shape = { own: sizes(own), borrowed: sizes(borrowed), candidates, runs, exhaustive };
  const { likelyTrials, mostTrials } = searchTrials({ ...shape, deterministic: run.agent.rehearsal });
  const lenders = Object.values(borrowed).flatMap((cases) =>
    cases.flatMap(({ expectedSkill }) => expectedSkill ?? []),
  );
  const shown = {
    proposer: { name: proposer.name, model: proposer.model },
    rounds,
    seed,
    split: shape.own,
    borrowed: { cases: lenders.length, from: [...new Set(lenders)].sort() },
  };
  const counts = { likelyTrials, mostTrials: mostTrials + (run.agent.paid ? CONTROL_TRIALS : 0) };
  return planOf(run, [{ subject, ...counts }], { shown, proposer, proposals: rounds });
}
