// The trials that searches will take, known before the first call.

import type { Case, Split } from "../../core/cases/case.js";
import type { BySplit } from "../../core/cases/split.js";
import type { Subject } from "../../core/cases/subject.js";
import { type Plan, searchTrials, type TrialCounts } from "../../core/schema/plan.js";
import { sum } from "../../core/scoring/metrics.js";
import { planDrafts } from "../drafts/plan.js";
import { buildPlan } from "../plan.js";
import { CONTROL_TRIALS } from "../trials/control.js";
import { mostCandidatesOfGroup } from "./group/propose.js";
import type { SearchProblem } from "./problem.js";
import { planProof } from "./proof/plan.js";

/** `others` are the trials that the run has beside its searches, for every skill in it. */
export function planSearches(
  problems: readonly [SearchProblem, ...SearchProblem[]],
  others: readonly (TrialCounts & { subject: Subject })[] = [
    { subject: problems[0].subject, likelyTrials: 0, mostTrials: 0 },
  ],
): Plan {
  const [{ run, options, group }] = problems;
  const { proposer, drafter, rounds } = options;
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
  const proofs = problems.flatMap((problem) =>
    problem.drafter ? planProof(problem, sum(candidatesOf(problem))) : [],
  );
  const parts = others.map(({ subject, likelyTrials, mostTrials }, index) => {
    // The trials of a group are counted with its first skill.
    const searched = group && index === 0 ? group.subject : subject;
    const problem = problems.find((one) => one.subject === searched);
    const proof = proofs.find((one) => one.subject === searched);
    const search = proof ?? (problem ? trialsWithoutDrafts(problem) : { likelyTrials: 0, mostTrials: 0 });
    const controls = run.agent.paid && index === 0 ? CONTROL_TRIALS : 0;
    return {
      subject,
      likelyTrials: likelyTrials + search.likelyTrials,
      mostTrials: mostTrials + search.mostTrials + controls,
    };
  });
  const drafts = drafter && proofs.length > 0 ? planDrafts(drafter, proofs) : undefined;
  const proposals = rounds * (group?.names.length ?? problems.length);
  return buildPlan(run, parts, { search: { shown, proposer, proposals }, drafts });
}

function candidatesOf(problem: SearchProblem): number[] {
  const { options, group } = problem;
  return Array.from({ length: options.rounds }, (_, index) =>
    group ? mostCandidatesOfGroup(problem, group, index + 1) : options.proposer.mostCandidates(index + 1),
  );
}

function trialsWithoutDrafts(problem: SearchProblem): TrialCounts {
  const { run, own, siblingNegatives, options } = problem;
  const { shorten } = options;
  const { runs, exhaustive } = run.settings;
  const candidates = candidatesOf(problem);
  const shape = { own: sizes(own), borrowed: sizes(siblingNegatives), candidates, runs, exhaustive, shorten };
  return searchTrials({ ...shape, deterministic: run.agent.rehearsal });
}

function sizes(...splits: BySplit<Case>[]): Record<Split, number> {
  const size = (side: Split): number => splits.reduce((sum, sides) => sum + sides[side].length, 0);
  return { train: size("train"), validation: size("validation"), test: size("test") };
}
