import type { Case } from "../../core/cases/case.js";
import type { CaseResult } from "../../core/schema/scores.js";
import { isScored, onSharedCases, tooManyUnscored } from "../../core/scoring/outcomes.js";
import { compareResults, type PairedScores, pairScores } from "../../core/scoring/paired-scores.js";
import { trainGainOf } from "../../core/stats/fresh-trials.js";
import type { Run } from "../run.js";
import { Arm, type TrialDepth } from "../trials/arm.js";
import type { ArmPair } from "../trials/paired-retest.js";
import { checkSiblingRegression, type SiblingRegression } from "../trials/sibling-regression.js";
import type { SearchCases } from "./baseline.js";

/** A candidate beside the incumbent, which has been measured already. It runs trials, and decides nothing. */
export class Comparison implements ArmPair {
  readonly run: Run;
  readonly incumbent: Arm;
  readonly candidate: Arm;
  readonly cases: SearchCases;
  readonly #round: number;

  constructor(run: Run, { incumbent, candidate }: ArmPair, cases: SearchCases, round: number) {
    this.run = run;
    this.incumbent = incumbent;
    this.candidate = candidate;
    this.cases = cases;
    this.#round = round;
  }

  /** Train and validation. */
  get scoredCases(): Case[] {
    return [...this.cases.train, ...this.cases.validation];
  }

  resultsOn(cases: readonly Case[]): [incumbent: CaseResult[], candidate: CaseResult[]] {
    return [this.incumbent.resultsOn(cases), this.candidate.resultsOn(cases)];
  }

  casesWhereIncumbent(test: (result: CaseResult) => boolean, cases: readonly Case[]): Case[] {
    return cases.filter((item) => this.incumbent.resultsOn([item]).every(test));
  }

  trainGain(): ReturnType<typeof trainGainOf> {
    return trainGainOf(...this.resultsOn(this.cases.train));
  }

  isBetterOnTrain(): boolean {
    const [before, after] = this.resultsOn(this.cases.train);
    return compareResults(after, before) < 0;
  }

  /** For a group, why one of its skills does worse on train. Null if none does, and for a single skill. */
  whyOneLosesOnTrain(): string | null {
    const reason = this.candidate.group?.whyOneLoses(
      ...this.resultsOn(this.cases.train),
      !this.run.agent.rehearsal,
    );
    return reason ? `on train ${reason}` : null;
  }

  /** Gives the candidate trials. False if errors or a stop mean that it can no longer be judged. */
  async measure(step: string, cases: readonly Case[], depth: TrialDepth): Promise<boolean> {
    await Arm.measure(this.run, [this.candidate], cases, { stage: this.stage(step), depth });
    const { scoredCases } = this;
    const [before, after] = [
      this.incumbent.resultsOn(scoredCases),
      this.candidate.triedResultsOn(scoredCases),
    ];
    return !this.run.stopped && !tooManyUnscored(onSharedCases(before, after));
  }

  /** Both scores, on the validation cases that both have a result for. Null if there are too few. */
  async scoreValidation(): Promise<PairedScores | null> {
    const { validation } = this.cases;
    const scored = this.casesWhereIncumbent(isScored, validation);
    if (!(await this.measure("validation", scored, "untilDecided"))) return null;
    // Failures of the candidate alone may be just its false triggers.
    if (tooManyUnscored(this.candidate.resultsOn(scored))) return null;
    return pairScores(...this.resultsOn(validation));
  }

  /** Null if errors or a stop got in the way. */
  async checkSiblings(): Promise<SiblingRegression | null> {
    const step = "siblings' cases";
    const cases = this.casesWhereIncumbent(isScored, this.cases.siblingNegatives);
    if (cases.length === 0) return { takesFrom: [], borrowedTrials: null };
    if (!(await this.measure(step, cases, "untilDecided"))) return null;
    if (!this.candidate.resultsOn(cases).every(isScored)) return null;
    return checkSiblingRegression(this.run, this, cases, this.stage(step));
  }

  /** The label of a step in progress events and records. */
  stage(step: string): string {
    return `round ${this.#round}, ${step}`;
  }
}
