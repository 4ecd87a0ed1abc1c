// The search on the author's cases alone: with no drafter, with --no-draft, and for --shorten.
// The incumbent is the best description so far, and at first the original. keep-rule.ts says when a
// candidate replaces it.

import { isWrong } from "../../core/scoring/outcomes.js";
import { measureBaseline } from "./baseline.js";
import { measureHeldOut } from "./held-out.js";
import { acceptIfBetter } from "./keep-rule.js";
import type { SearchProblem } from "./problem.js";
import { buildOutcome, type SearchOutcome } from "./result.js";
import type { StopReason } from "./rounds.js";
import { screenOnTrain } from "./screen.js";
import { Search } from "./search.js";
import { acceptIfNoWorse } from "./shorten-rule.js";
import { createProposals } from "./sources.js";

export async function searchWithoutDrafts(problem: SearchProblem): Promise<SearchOutcome> {
  const { run, own, siblingNegatives, options } = problem;
  // Score the original on train and validation.
  const baseline = await measureBaseline(problem);
  const { original, cases, hasEnoughScores } = baseline;

  // Rounds of rewriting, each of which may keep one candidate.
  const search = new Search(problem, baseline);
  const roundsEndedBy = hasEnoughScores ? await runRounds(problem, search) : "errors";
  const stoppedBy = run.stopper.stop?.cause;
  const kept = search.incumbent === original ? null : search.incumbent;

  // The trials that chose the last incumbent flatter it, so it and the original get new ones: on the
  // test cases, or on the validation cases if the suite is too small to have test cases.
  const split = own.test.length > 0 ? "test" : "validation";
  const available = split === "test" ? baseline.testCases : cases.validation;
  const heldOut = await measureHeldOut(problem, split, hasEnoughScores ? available : [], kept);

  const [failsTrain, failsValidation] = [cases.train, cases.validation].map((side) =>
    original.resultsOn(side).some(isWrong),
  );
  return buildOutcome(problem, {
    original,
    kept,
    leader: search.leader,
    rounds: search.rounds,
    cases,
    sides: { own, siblingNegatives },
    scoresSiblingNegatives: baseline.scoresSiblingNegatives,
    drafts: null,
    heldOut,
    roundsEndedBy,
    stoppedBy,
    measured: [
      ...baseline.measured,
      [
        ...original.resultsOn([...cases.train, ...(split === "test" ? cases.validation : [])]),
        ...heldOut.after,
      ],
    ],
    lacksScores: !hasEnoughScores,
    lacksCases: !options.shorten && failsTrain === true && !failsValidation,
  });
}

async function runRounds(problem: SearchProblem, search: Search): Promise<StopReason> {
  const { run, options } = problem;
  const proposer = createProposals(problem);
  // --shorten wants a shorter text that is no worse, so it has a rule of its own, in shorten-rule.ts.
  const keepRule = options.shorten ? acceptIfNoWorse : acceptIfBetter;

  for (let round = 1; round <= options.rounds && !run.stopped; round++) {
    if (!options.shorten && search.hasNothingLeftToFix) return "perfect";

    // The proposer writes candidates, and all are tried on train. Only the best, the finalist, goes on,
    // because each look at validation is another chance to keep a rewrite that was merely lucky.
    const proposal = await proposer.proposeFor(round, search);
    if (proposal.candidates.length === 0 && (proposal.exhausted || run.stopped)) return "no-candidates";
    const { candidates, finalist: comparison } = await screenOnTrain(
      problem,
      search,
      round,
      proposal.candidates,
    );

    // The rule compares the finalist with the incumbent, and returns a decision. We act on it here.
    const decision = comparison && (await keepRule(comparison, search.overfittedCount));
    if (comparison && decision?.outcome === "keep") search.replaceIncumbent(comparison.candidate);
    if (comparison && decision?.outcome === "unproven") search.rememberIfBestUnproven(comparison, decision);
    search.recordRound(round, proposal.diagnosis, candidates, decision);

    if (proposal.exhausted) return "no-candidates";
    if (search.rounds.proposerIsDown) return "errors";
  }
  return "rounds";
}
