import type { Case } from "../../core/cases.js";
import { trainGainOf } from "../../core/confirmation.js";
import type { Candidate, CaseResult } from "../../core/documents.js";
import { type Contest, contestOf, siblingsRobbed } from "../../core/keep-rule.js";
import { changedCases, isScored, onSharedCases, tooManyUnscored } from "../../core/outcomes.js";
import { Arm, type Depth } from "../arm.js";
import type { Run } from "../run.js";
import type { Rivals } from "./duels.js";
import { type Bout, checkSiblings } from "./fresh-checks.js";

/** The cases that the search may use. Test cases never enter here. */
export interface SearchCases {
  train: readonly Case[];
  validation: readonly Case[];
  /** Siblings' positives. Where they count in the scores, they are in `train` and `validation` too. */
  borrowed: readonly Case[];
}

/** `leads`: ahead of the incumbent, but not proven. `undecided`: errors or a stop got in the way. */
type Ruling = "kept" | "leads" | "dropped" | "undecided";

export function untried(description: string, reason: string): Candidate {
  const scores = { train: null, validation: null, incumbentValidation: null };
  const freshTrials = { borrowedTrials: null, confirmation: null, lossTrials: null };
  return { description, approach: null, kept: false, reason, ...scores, takesFrom: [], ...freshTrials };
}

/** The steps that every rule for keeping a candidate has. */
export abstract class Hearing {
  readonly arm: Arm;
  readonly record: Candidate;
  ruling: Ruling | null = null;
  /** Whether it gained two train cases or more, and validation F1 then did not rise. */
  trainOnly = false;
  protected readonly run: Run;
  protected readonly cases: SearchCases;
  readonly #rivals: Rivals;
  readonly #round: number;

  constructor(run: Run, rivals: Rivals, cases: SearchCases, round: number) {
    this.arm = rivals.candidate;
    this.record = untried(this.arm.description, "");
    this.run = run;
    this.cases = cases;
    this.#rivals = rivals;
    this.#round = round;
  }

  /** Drops a candidate that does not deserve a look at validation. */
  abstract screenOnTrain(): Promise<void>;

  /** `overfitted` is how many earlier candidates gained much on train and were not kept. */
  abstract judge(overfitted: number): Promise<void>;

  get trainGain(): ReturnType<typeof trainGainOf> {
    return trainGainOf(...this.on(this.cases.train));
  }

  /** How many of these borrowed cases it fires on, where the incumbent does not. */
  async countTaken(cases: readonly Case[]): Promise<number> {
    await Arm.measure(this.run, [this.arm], cases, { stage: this.#stage("train"), depth: "glance" });
    return changedCases(...this.on(cases)).broken.length;
  }

  /** The reason also names the siblings whose cases, among `cases`, the candidate newly fired on. */
  drop(reason: string, cases: readonly Case[] = []): void {
    const robbed = siblingsRobbed(...this.on(cases));
    this.record.takesFrom = robbed;
    this.rule("dropped", robbed.length > 0 ? `${reason}; it takes cases from ${robbed.join(", ")}` : reason);
  }

  /** Both scores on validation, or null if the candidate can no longer be judged. */
  protected async contestOnValidation(): Promise<Contest | null> {
    const { validation } = this.cases;
    const scored = this.where(validation, isScored);
    if (!(await this.measure("validation", scored, "settled"))) return null;
    const contest = contestOf(...this.on(validation));
    // Failures of the candidate alone may be just its false triggers.
    if (!contest || tooManyUnscored(this.arm.on(scored))) {
      this.undecided();
      return null;
    }
    this.record.validation = contest.candidate;
    this.record.incumbentValidation = contest.incumbent;
    return contest;
  }

  /** Rule 3. */
  protected async leavesSiblingsAlone(): Promise<boolean> {
    const borrowed = this.where(this.cases.borrowed, isScored);
    if (borrowed.length === 0) return true;
    if (!(await this.measure("siblings' cases", borrowed, "settled"))) return false;
    const found =
      this.arm.on(borrowed).every(isScored) && (await checkSiblings(this.bout("siblings' cases"), borrowed));
    if (found) Object.assign(this.record, found);
    if (!found) this.undecided();
    else if (found.takesFrom.length > 0)
      this.rule("dropped", `it takes cases from ${found.takesFrom.join(", ")}`);
    return this.ruling === null;
  }

  /** False if the candidate can no longer be judged. */
  protected async measure(step: string, cases: readonly Case[], depth: Depth): Promise<boolean> {
    await Arm.measure(this.run, [this.arm], cases, { stage: this.#stage(step), depth });
    const all = [...this.cases.train, ...this.cases.validation];
    const [before, after] = [this.#rivals.incumbent.on(all), this.arm.onMet(all)];
    if (!this.run.stopped && !tooManyUnscored(onSharedCases(before, after))) return true;
    this.undecided();
    return false;
  }

  protected undecided(): void {
    const cause = this.run.stopped
      ? "the run stopped before it was judged"
      : "too many trials failed to judge it";
    this.rule("undecided", cause);
  }

  protected rule(ruling: Ruling, reason: string): void {
    this.ruling = ruling;
    this.record.kept = ruling === "kept";
    this.record.reason = reason;
  }

  protected on(cases: readonly Case[]): [incumbent: CaseResult[], candidate: CaseResult[]] {
    return [this.#rivals.incumbent.on(cases), this.arm.on(cases)];
  }

  /** The cases on which the incumbent's result passes `test`. */
  protected where(cases: readonly Case[], test: (result: CaseResult) => boolean): Case[] {
    return cases.filter((item) => this.#rivals.incumbent.on([item]).every(test));
  }

  protected bout(step: string): Bout {
    return { run: this.run, rivals: this.#rivals, stage: this.#stage(step) };
  }

  #stage(step: string): string {
    return `round ${this.#round}, ${step}`;
  }
}
