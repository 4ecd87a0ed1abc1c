// The trials that searches will take, known before the first call.
import type { Case, Split } from "../../core/cases/case.js";
import type { BySplit } from "../../core/cases/split.js";
import type { Subject } from "../../core/cases/subject.js";
import { type Plan, searchTrials, type TrialCounts } from "../../core/schema/plan.js";
import { buildPlan } from "../plan.js";
import { CONTROL_TRIALS } from "../trials/control.js";
import type { SearchProblem } from "./problem.js";

/** `others` are the trials that the run has beside its searches, for every skill in it. */
export function planSearches(
  problems: readonly [SearchProblem, ...SearchProblem[]],
  others: readonly (TrialCounts & { subject: Subject })[] = [
    { subject: problems[0].subject, likelyTrials: 0, mostTrials: 0 },
  ],
): Plan {
  const [{ run, options }] = problems;
  const { proposer, rounds } = options;
  const owners = problems
    .flatMap(({ siblingNegatives }) => Object.values(siblingNegatives).flat())
    .flatMap(({ expectedSkill }) => expectedSkill ?? []);
  const shown = {
    proposer: { name: proposer.name, model: proposer.model },
    rounds,
    seed: run.settings.seed,
    split: sizes(...problems.map(({ own }) => own)),
    borrowed: { cases: owners.length, from: [...new Set(owners)].sort() },
  };
  const parts = others.map(({ subject, likelyTrials, mostTrials }, index) => {
    const problem = problems.find((one) => one.subject === subject);
    const search = problem ? trialsOf(problem) : { likelyTrials: 0, mostTrials: 0 };
    const controls = run.agent.paid && index === 0 ? CONTROL_TRIALS : 0;
    return {
      subject,
      likelyTrials: likelyTrials + search.likelyTrials,
      mostTrials: mostTrials + search.mostTrials + controls,
    };
  });
  return buildPlan(run, parts, { shown, proposer, proposals: rounds * problems.length });
}

function trialsOf({
  run,
  own,
  siblingNegatives,
  options: { proposer, rounds, shorten },
}: SearchProblem): TrialCounts {
  const { runs, exhaustive } = run.settings;
  const candidates = Array.from({ length: rounds }, (_, index) => proposer.mostCandidates(index + 1));
  const shape = { own: sizes(own), borrowed: sizes(siblingNegatives), candidates, runs, exhaustive, shorten };
  return searchTrials({ ...shape, deterministic: run.agent.rehearsal });
}

function sizes(...splits: BySplit<Case>[]): Record<Split, number> {
  const size = (side: Split): number => splits.reduce((sum, sides) => sum + sides[side].length, 0);
  return { train: size("train"), validation: size("validation"), test: size("test") };
}
