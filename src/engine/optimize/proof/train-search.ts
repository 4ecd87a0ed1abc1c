// The rounds of a search that has a drafter. They use the train cases alone, and keep nothing: they find finalists.

import { changedRequests } from "../../../core/cases/requests.js";
import { scoreOf } from "../../../core/scoring/metrics.js";
import { isRight, isWrong, onSharedCases } from "../../../core/scoring/outcomes.js";
import { compareResults, pairScores } from "../../../core/scoring/paired-scores.js";
import { codePoints, fixedAndBroken, plural } from "../../../util/text.js";
import type { Run } from "../../run.js";
import type { Arm } from "../../trials/arm.js";
import type { SearchCases } from "../baseline.js";
import type { SearchState } from "../brief.js";
import type { JudgedCandidate, ProposedCandidate } from "../candidate.js";
import { Comparison } from "../comparison.js";
import { type Decision, reject, undecided } from "../keep-rule.js";
import type { RoundProposal } from "../propose.js";
import { Rounds } from "../rounds.js";
import type { Train } from "./train.js";

type Screening = Pick<JudgedCandidate, "train" | "decision"> & { passed?: true };

export class TrainSearch implements SearchState {
  readonly rounds = new Rounds();
  readonly cases: SearchCases;
  /** Those that have not had their points test, the best first. */
  finalists: readonly Arm[] = [];
  /** Those that have, in order. */
  readonly tested: { arm: Arm; decision: Decision }[] = [];
  readonly #run: Run;
  readonly #original: Arm;

  constructor(run: Run, { original, cases }: Train) {
    this.#run = run;
    this.#original = original;
    this.cases = cases;
  }

  /** The description whose errors the next round learns from. */
  get incumbent(): Arm {
    return this.finalists[0] ?? this.#original;
  }

  get hasErrorsLeft(): boolean {
    return this.incumbent.resultsOn(this.cases.train).some(isWrong);
  }

  async playRound({ diagnosis, candidates: proposed }: RoundProposal): Promise<void> {
    const round = this.rounds.count + 1;
    const screened = await Promise.all(proposed.map((one) => this.#screen(one, round)));
    const passed = screened.flatMap(({ passed, comparison }) => (passed ? comparison.candidate : []));
    const { train } = this.cases;
    this.finalists = [...this.finalists, ...passed].sort(
      (a, b) =>
        compareResults(a.resultsOn(train), b.resultsOn(train)) ||
        codePoints(a.description) - codePoints(b.description),
    );
    this.#run.emit({
      type: "round",
      round,
      candidates: this.rounds.add(diagnosis, screened),
      trainOnly: true,
    });
  }

  takeFinalist(): Arm | undefined {
    const [best, ...rest] = this.finalists;
    this.finalists = rest;
    return best;
  }

  recordDecision(arm: Arm, decision: Decision): void {
    this.tested.push({ arm, decision });
    this.#run.emit({
      type: "finalist",
      place: this.tested.length,
      candidate: this.rounds.replaceDecision(arm, decision),
    });
  }

  /** Ends the search. Gives the finalists whose turn never came, and says so in the decision on each. */
  dropUntested(): readonly Arm[] {
    for (const { comparison, decision } of this.rounds.candidates) {
      if (!this.finalists.includes(comparison.candidate)) continue;
      this.rounds.replaceDecision(comparison.candidate, {
        ...decision,
        reason: `${decision.reason}; it had no points test`,
      });
    }
    return this.finalists;
  }

  async #screen(proposed: ProposedCandidate, round: number): Promise<JudgedCandidate & Screening> {
    const arms = {
      incumbent: this.#original,
      candidate: this.#original.withDescription(proposed.description),
    };
    const comparison = new Comparison(this.#run, arms, this.cases, round);
    const screening: Screening = proposed.refused
      ? { train: null, decision: { outcome: "reject", reason: proposed.refused, evidence: {} } }
      : await screenAgainstOriginal(comparison);
    return { ...proposed, ...screening, comparison, netTrainGain: 0 };
  }
}

/** The original's errors come first, since a candidate that fixes none needs no further trial. */
async function screenAgainstOriginal(comparison: Comparison): Promise<Screening> {
  const { train } = comparison.cases;
  const errors = comparison.casesWhereIncumbent(isWrong, train);
  if (!(await comparison.measure("train", errors, "single")))
    return { train: null, decision: undecided(comparison.run) };
  if (errors.length > 0 && changedRequests(...comparison.resultsOn(errors)).fixed.length === 0)
    return {
      train: null,
      decision: reject(comparison, `it fixed 0 of ${plural(errors.length, "train error")}`),
    };

  const isMeasured = await comparison.measure(
    "train",
    comparison.casesWhereIncumbent(isRight, train),
    "single",
  );
  const [before, after] = comparison.resultsOn(train);
  if (!isMeasured) return { train: null, decision: undecided(comparison.run) };
  const scores = pairScores(before, after);
  const { fixed, broken } = changedRequests(before, after);
  const changes = fixedAndBroken(fixed.length, broken.length);
  const score = scoreOf(onSharedCases(after, before));
  if (scores && scores.candidate.f1 < scores.incumbent.f1)
    return { train: score, decision: reject(comparison, `it is worse on train: ${changes}`) };
  const loss = comparison.whyOneLosesOnTrain();
  if (loss) return { train: score, decision: reject(comparison, loss) };
  // Its points test replaces this decision.
  return {
    train: score,
    decision: { outcome: "reject", reason: `on train, ${changes}`, evidence: {} },
    passed: true,
  };
}
