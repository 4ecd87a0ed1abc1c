// Separates skills that take each other's requests, by rewriting them together.
//
// Often no rewrite of one alone can help: a narrower text loses requests that the other's does not yet claim.
// So the skills are searched as one. A candidate is a description for each, and a request is right only if the
// skill that it belongs to loads, and no other of the group. The rules for keeping it are those of optimize.ts.
// One is added: no skill may have a lower F1, or more false triggers.

import type { TriggerCase } from "../../../core/cases/case.js";
import type { Subject } from "../../../core/cases/subject.js";
import type { OptimizeAllResult } from "../../../core/schema/documents.js";
import type { PreparedRun, Run } from "../../run.js";
import { finishRun } from "../../trials/finish.js";
import { SkillGroup } from "../../trials/group.js";
import { checkListing } from "../../trials/listing-checks.js";
import { prepareSubject } from "../../trials/subject.js";
import { optimizeSkill } from "../optimize.js";
import { planSearches } from "../plan.js";
import { preflight } from "../preflight.js";
import { type SearchOptions, type SearchProblem, splitProblem } from "../problem.js";
import { splitFinding } from "./findings.js";
import { memberProblemsOf } from "./propose.js";

export function prepareOptimizeGroup(
  run: Run,
  given: readonly Subject<TriggerCase>[],
  options: SearchOptions,
): PreparedRun<OptimizeAllResult> {
  // A skill with no cases may still have some, as the others' negatives.
  const group = new SkillGroup(
    run,
    given.map((subject) => prepareSubject(run, subject, true)),
  );
  const problem = splitProblem(run, group.subject, options, { group });
  const members = group.membersWith();
  const plan = planSearches(
    [problem],
    members.map((subject) => ({ subject, likelyTrials: 0, mostTrials: 0 })),
  );
  return {
    plan,
    async check() {
      for (const member of members) await checkListing(run, member, { mustBeShown: true });
    },
    async perform() {
      await preflight(memberProblemsOf(problem, group)[0] as SearchProblem);
      const { finding, measured, undecided } = await optimizeSkill(problem);
      const { verdict, evidence, diff } = finding;
      return {
        kind: "optimize",
        all: true,
        ...finishRun(run, plan, measured, undecided),
        proposer: { name: options.proposer.name, model: options.proposer.model },
        characters: null,
        verdict,
        evidence,
        skills: splitFinding(problem, group, finding),
        skipped: [],
        check: null,
        together: finding,
        diff,
      };
    },
  };
}
