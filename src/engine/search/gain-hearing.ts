import { tallyText } from "../../core/confirmation.js";
import { reasonToDrop } from "../../core/early-stopping.js";
import { byResults, gainText, isNoWorse, objectionsTo } from "../../core/keep-rule.js";
import { scoreOf } from "../../core/metrics.js";
import { changedCases, isRight, isScored, isWrong, onSharedCases } from "../../core/outcomes.js";
import { changedRequests } from "../../core/requests.js";
import { fixedAndBroken } from "../../core/text.js";
import { checkGain } from "./fresh-checks.js";
import { Hearing } from "./hearing.js";

/** The rest of train is tried in about this many parts, of at least this many cases. */
const TRAIN_PARTS = 4;

/** Takes one candidate through the keep rule, the cheapest evidence first. */
export class GainHearing extends Hearing {
  /** The incumbent's errors first, then a glance at the rest, for as long as the candidate is ahead. */
  async screenOnTrain(): Promise<void> {
    const { train } = this.cases;
    const { exhaustive } = this.run.settings;
    const passes = this.where(train, isRight);
    const size = Math.max(TRAIN_PARTS, Math.ceil(passes.length / TRAIN_PARTS));
    const parts = Array.from({ length: Math.ceil(passes.length / size) }, (_, index) =>
      passes.slice(index * size, (index + 1) * size),
    );
    const steps = exhaustive ? [this.where(train, isScored)] : [this.where(train, isWrong), ...parts];
    for (const [index, cases] of steps.entries()) {
      if (!(await this.measure("train", cases, index === 0 ? "settled" : "glance"))) return;
      const [before, after] = this.on(train);
      if (index === steps.length - 1) this.record.train = scoreOf(onSharedCases(after, before));
      const reason = exhaustive ? null : reasonToDrop(before, after);
      if (reason) return this.drop(reason, train);
    }
  }

  async judge(overfitted: number): Promise<void> {
    const { train, validation } = this.cases;
    const contest = (await this.#mayRaiseValidation()) && (await this.contestOnValidation());
    if (!contest) return;
    if (contest.candidate.f1 <= contest.incumbent.f1) this.#noteNoRise();

    const objections = objectionsTo(contest);
    const [before, after] = this.on(train);
    const aheadOnTrain = byResults(after, before) < 0;
    const reason = `${aheadOnTrain ? "better on train, but " : ""}${objections.join("; ")}`;
    if (objections.length > 0 && !(aheadOnTrain && isNoWorse(contest))) {
      return this.drop(reason, [...train, ...validation]);
    }
    if (!(await this.leavesSiblingsAlone())) return;
    if (objections.length > 0) return this.rule("leads", reason);
    await this.#confirm(overfitted, gainText(contest));
  }

  /** F1 cannot rise unless an error is fixed, so the rest is spared a candidate that fixes none. */
  async #mayRaiseValidation(): Promise<boolean> {
    const errors = this.where(this.cases.validation, isWrong);
    const { net, most } = this.trainGain;
    const mayLead = most || errors.length === 0;
    if (mayLead || this.run.settings.exhaustive) return true;
    if (!(await this.measure("validation", errors, "settled"))) return false;
    if (changedCases(...this.on(errors)).fixed.length > 0) return true;
    this.#noteNoRise();
    this.drop(`${net > 0 ? "better on train, but " : ""}validation F1 did not rise: it fixed no error there`);
    return false;
  }

  #noteNoRise(): void {
    this.trainOnly = this.trainGain.net >= 2;
  }

  /** Rule 4. `gain` tells of rules 1 and 2, which it has met. */
  async #confirm(overfitted: number, gain: string): Promise<void> {
    const found = await checkGain(this.bout("fresh trials"), this.cases, overfitted);
    if (!found) return this.undecided();
    const { confirmation, objection, ahead } = found;
    this.record.confirmation = confirmation;
    if (objection) return this.rule(ahead ? "leads" : "dropped", `${gain}, but ${objection}`);

    const fresh = confirmation.overall?.all;
    const { fixed, broken } = changedRequests(...this.on([...this.cases.train, ...this.cases.validation]));
    const proof = fresh?.trials
      ? `fresh trials: ${tallyText(fresh)}`
      : fixedAndBroken(fixed.length, broken.length);
    this.rule("kept", `${gain}; ${proof}`);
  }
}
