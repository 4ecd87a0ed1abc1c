import type { Case } from "../../core/cases.js";
import { tallyText, trainGainOf } from "../../core/confirmation.js";
import type { Candidate } from "../../core/documents.js";
import { reasonToDrop } from "../../core/early-stopping.js";
import {
  byResults,
  contestOf,
  gainText,
  isNoWorse,
  objectionsTo,
  siblingsRobbed,
} from "../../core/keep-rule.js";
import { scoreOf } from "../../core/metrics.js";
import {
  changedCases,
  isRight,
  isScored,
  isWrong,
  onSharedCases,
  tooManyUnscored,
} from "../../core/outcomes.js";
import { fixedAndBroken } from "../../core/text.js";
import { Arm, type Depth } from "../arm.js";
import type { Run } from "../run.js";
import type { Rivals } from "./duels.js";
import { type Bout, checkGain, checkSiblings } from "./fresh-checks.js";

/** The rest of train is tried in about this many parts, of at least this many cases. */
const TRAIN_PARTS = 4;

/** The cases that the search may use. Test cases never enter here. */
export interface SearchCases {
  train: readonly Case[];
  validation: readonly Case[];
  /** Siblings' positives. Where they count in the scores, they are in `train` and `validation` too. */
  borrowed: readonly Case[];
}

/** `leads`: ahead of the incumbent, but not proven. `undecided`: errors or a stop got in the way. */
export type Ruling = "kept" | "leads" | "dropped" | "undecided";

export function untried(description: string, reason: string): Candidate {
  const evidence = { train: null, validation: null, incumbentValidation: null };
  return {
    description,
    kept: false,
    reason,
    ...evidence,
    takesFrom: [],
    borrowedTrials: null,
    confirmation: null,
  };
}

/** Takes one candidate through the keep rule, the cheapest evidence first. */
export class Hearing {
  readonly arm: Arm;
  readonly record: Candidate;
  ruling: Ruling | null = null;
  readonly #run: Run;
  readonly #rivals: Rivals;
  readonly #cases: SearchCases;
  readonly #round: number;
  #validationDidNotRise = false;

  constructor(run: Run, rivals: Rivals, cases: SearchCases, round: number) {
    this.arm = rivals.candidate;
    this.record = untried(this.arm.description, "");
    this.#run = run;
    this.#rivals = rivals;
    this.#cases = cases;
    this.#round = round;
  }

  get trainGain(): ReturnType<typeof trainGainOf> {
    return trainGainOf(...this.#on(this.#cases.train));
  }

  /** Whether it gained two train cases or more, and validation F1 then did not rise. */
  get trainOnly(): boolean {
    return this.#validationDidNotRise && this.trainGain.net >= 2;
  }

  /** The incumbent's errors first, then a glance at the rest, for as long as the candidate is ahead. */
  async screenOnTrain(): Promise<void> {
    const { train } = this.#cases;
    const { exhaustive } = this.#run.settings;
    const passes = this.#where(train, isRight);
    const size = Math.max(TRAIN_PARTS, Math.ceil(passes.length / TRAIN_PARTS));
    const parts = Array.from({ length: Math.ceil(passes.length / size) }, (_, index) =>
      passes.slice(index * size, (index + 1) * size),
    );
    const steps = exhaustive ? [this.#where(train, isScored)] : [this.#where(train, isWrong), ...parts];
    for (const [index, cases] of steps.entries()) {
      if (!(await this.#measure("train", cases, index === 0 ? "settled" : "glance"))) return;
      const [before, after] = this.#on(train);
      if (index === steps.length - 1) this.record.train = scoreOf(onSharedCases(after, before));
      const reason = exhaustive ? null : reasonToDrop(before, after);
      if (reason) return this.drop(reason, train);
    }
  }

  /** How many of these borrowed cases it fires on, where the incumbent does not. */
  async countTaken(cases: readonly Case[]): Promise<number> {
    await Arm.measure(this.#run, [this.arm], cases, { stage: this.#stage("train"), depth: "glance" });
    return changedCases(...this.#on(cases)).broken.length;
  }

  /** `overfitted` is how many earlier candidates gained much on train and were not kept. */
  async judge(overfitted: number): Promise<void> {
    const { train, validation } = this.#cases;
    if (!(await this.#measureValidation())) return;
    const contest = contestOf(...this.#on(validation));
    // Failures of the candidate alone may be just its false triggers.
    const hasGaps = tooManyUnscored(this.arm.on(this.#where(validation, isScored)));
    if (!contest || hasGaps) return this.#undecided();
    this.record.validation = contest.candidate;
    this.record.incumbentValidation = contest.incumbent;
    this.#validationDidNotRise = contest.candidate.f1 <= contest.incumbent.f1;

    const objections = objectionsTo(contest);
    const [before, after] = this.#on(train);
    const aheadOnTrain = byResults(after, before) < 0;
    const reason = `${aheadOnTrain ? "better on train, but " : ""}${objections.join("; ")}`;
    if (objections.length > 0 && !(aheadOnTrain && isNoWorse(contest))) {
      return this.drop(reason, [...train, ...validation]);
    }
    if (!(await this.#leavesSiblingsAlone())) return;
    if (objections.length > 0) return this.#rule("leads", reason);
    await this.#confirm(overfitted, gainText(contest));
  }

  /** The reason also names the siblings whose cases, among `cases`, the candidate newly fired on. */
  drop(reason: string, cases: readonly Case[] = []): void {
    const robbed = siblingsRobbed(...this.#on(cases));
    this.record.takesFrom = robbed;
    this.#rule("dropped", robbed.length > 0 ? `${reason}; it takes cases from ${robbed.join(", ")}` : reason);
  }

  /** F1 cannot rise unless an error is fixed, so the rest is spared a candidate that fixes none. */
  async #measureValidation(): Promise<boolean> {
    const { validation } = this.#cases;
    const errors = this.#where(validation, isWrong);
    const { net, most } = this.trainGain;
    const mayLead = most || errors.length === 0;
    if (!mayLead && !this.#run.settings.exhaustive) {
      if (!(await this.#measure("validation", errors, "settled"))) return false;
      if (changedCases(...this.#on(errors)).fixed.length === 0) {
        this.#validationDidNotRise = true;
        this.drop(
          `${net > 0 ? "better on train, but " : ""}validation F1 did not rise: it fixed no error there`,
        );
        return false;
      }
    }
    return this.#measure("validation", this.#where(validation, isScored), "settled");
  }

  /** Rule 3. */
  async #leavesSiblingsAlone(): Promise<boolean> {
    const borrowed = this.#where(this.#cases.borrowed, isScored);
    if (borrowed.length === 0) return true;
    if (!(await this.#measure("siblings' cases", borrowed, "settled"))) return false;
    const found =
      this.arm.on(borrowed).every(isScored) && (await checkSiblings(this.#bout("siblings' cases"), borrowed));
    if (found) Object.assign(this.record, found);
    if (!found) this.#undecided();
    else if (found.takesFrom.length > 0)
      this.#rule("dropped", `it takes cases from ${found.takesFrom.join(", ")}`);
    return this.ruling === null;
  }

  /** Rule 4. `gain` tells of rules 1 and 2, which it has met. */
  async #confirm(overfitted: number, gain: string): Promise<void> {
    const found = await checkGain(this.#bout("fresh trials"), this.#cases, overfitted);
    if (!found) return this.#undecided();
    const { confirmation, objection, ahead } = found;
    this.record.confirmation = confirmation;
    if (objection) return this.#rule(ahead ? "leads" : "dropped", `${gain}, but ${objection}`);

    const fresh = confirmation.overall?.all;
    const { fixed, broken } = changedCases(...this.#on([...this.#cases.train, ...this.#cases.validation]));
    const proof = fresh?.trials
      ? `fresh trials: ${tallyText(fresh)}`
      : fixedAndBroken(fixed.length, broken.length);
    this.#rule("kept", `${gain}; ${proof}`);
  }

  /** False if the candidate can no longer be judged. */
  async #measure(step: string, cases: readonly Case[], depth: Depth): Promise<boolean> {
    await Arm.measure(this.#run, [this.arm], cases, { stage: this.#stage(step), depth });
    const all = [...this.#cases.train, ...this.#cases.validation];
    const [before, after] = [
      this.#rivals.incumbent.on(all),
      this.arm.on(all.filter((item) => this.arm.hasMet(item))),
    ];
    if (!this.#run.stopped && !tooManyUnscored(onSharedCases(before, after))) return true;
    this.#undecided();
    return false;
  }

  #undecided(): void {
    const cause = this.#run.stopped
      ? "the run stopped before it was judged"
      : "too many trials failed to judge it";
    this.#rule("undecided", cause);
  }

  #rule(ruling: Ruling, reason: string): void {
    this.ruling = ruling;
    this.record.kept = ruling === "kept";
    this.record.reason = reason;
  }

  #on(cases: readonly Case[]): [ReturnType<Arm["on"]>, ReturnType<Arm["on"]>] {
    return [this.#rivals.incumbent.on(cases), this.arm.on(cases)];
  }

  /** The cases on which the incumbent's result passes `test`. */
  #where(cases: readonly Case[], test: typeof isRight): Case[] {
    return cases.filter((item) => this.#rivals.incumbent.on([item]).every(test));
  }

  #bout(step: string): Bout {
    return { run: this.#run, rivals: this.#rivals, stage: this.#stage(step) };
  }

  #stage(step: string): string {
    return `round ${this.#round}, ${step}`;
  }
}
