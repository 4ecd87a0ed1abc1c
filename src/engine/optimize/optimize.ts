// The search for a better description of one skill: split, baseline, rounds, keep, held-out.
// The incumbent is the best description so far, and at first the original. keep-rule.ts says when a
// candidate replaces it.

import type { TriggerCase } from "../../core/cases/case.js";
import type { Subject } from "../../core/cases/subject.js";
import type { OptimizeResult } from "../../core/schema/documents.js";
import type { PreparedRun, Run } from "../run.js";
import { checkListing } from "../trials/listing-checks.js";
import { prepareSubject } from "../trials/subject.js";
import { measureBaseline } from "./baseline.js";
import { measureHeldOut } from "./held-out.js";
import { acceptIfBetter } from "./keep-rule.js";
import { planSearches } from "./plan.js";
import { preflight } from "./preflight.js";
import { type SearchOptions, type SearchProblem, splitProblem } from "./problem.js";
import { ProposalSource } from "./propose.js";
import { buildOutcome, buildResult, type SearchOutcome } from "./result.js";
import { screenOnTrain } from "./screen.js";
import { Search, type StopReason } from "./search.js";
import { acceptIfNoWorse } from "./shorten-rule.js";

/** Checks the input and plans the search. Nothing is spent before `perform`. */
export function prepareOptimize(
  run: Run,
  subject: Subject<TriggerCase>,
  options: SearchOptions,
): PreparedRun<OptimizeResult> {
  // 1. Split. The proposer, which writes the candidates, learns from the train cases alone. The
  //    validation cases decide what is kept. A large suite also gets test cases, for step 5.
  const problem = splitProblem(run, prepareSubject(run, subject), options);
  const plan = planSearches([problem]);
  return {
    plan,
    check: () => checkListing(run, problem.subject, { mustBeShown: true }),
    async perform() {
      await preflight(problem);
      return buildResult(problem, plan, await optimizeSkill(problem));
    },
  };
}

export async function optimizeSkill(problem: SearchProblem): Promise<SearchOutcome> {
  // 2. Baseline. Score the original on train and validation.
  const baseline = await measureBaseline(problem);

  // 3 and 4. Rounds of rewriting, each of which may keep one candidate.
  const search = new Search(problem, baseline);
  const roundsEndedBy = baseline.hasEnoughScores ? await runRounds(problem, search) : "errors";
  const stoppedBy = problem.run.stopper.stop?.cause;

  // 5. Held-out. The trials that chose the last incumbent flatter it, so it and the original get new
  //    ones: on the test cases, or on the validation cases if the suite is too small to have test cases.
  //    Only test cases can overrule it. They do if its F1 on them is lower, if it has more false triggers
  //    and fixes no more cases than it breaks, or if errors or a stop left them unscored.
  const heldOut = await measureHeldOut(problem, baseline, search.incumbent);

  // The verdict is "improved" if a candidate was kept and not overruled. Otherwise the original stays,
  // and the user is shown the overruled candidate, or else the best unproven one.
  return buildOutcome(problem, { baseline, search, heldOut, roundsEndedBy, stoppedBy });
}

async function runRounds(problem: SearchProblem, search: Search): Promise<StopReason> {
  const { run, options } = problem;
  const proposer = new ProposalSource(problem);
  // --shorten wants a shorter text that is no worse, so it has a rule of its own, in shorten-rule.ts.
  const keepRule = options.shorten ? acceptIfNoWorse : acceptIfBetter;

  for (let round = 1; round <= options.rounds && !run.stopped; round++) {
    if (!options.shorten && search.hasNothingLeftToFix) return "perfect";

    // 3. The proposer writes candidates, and all are tried on train. Only the best, the finalist, goes on,
    //    because each look at validation is another chance to keep a rewrite that was merely lucky.
    const proposal = await proposer.proposeFor(round, search);
    if (proposal.candidates.length === 0 && (proposal.exhausted || run.stopped)) return "no-candidates";
    const { candidates, finalist: comparison } = await screenOnTrain(
      problem,
      search,
      round,
      proposal.candidates,
    );

    // 4. Keep. The rule compares the finalist with the incumbent, and returns a decision. We act on it here.
    const decision = comparison && (await keepRule(comparison, search.overfittedCount));
    if (comparison && decision?.outcome === "keep") search.replaceIncumbent(comparison.candidate);
    if (comparison && decision?.outcome === "unproven") search.rememberIfBestUnproven(comparison, decision);
    search.recordRound(round, proposal.diagnosis, candidates, decision);

    if (proposal.exhausted) return "no-candidates";
    if (search.proposerIsDown) return "errors";
  }
  return "rounds";
}
