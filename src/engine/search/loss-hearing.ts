import { tallyText } from "../../core/confirmation.js";
import { gainText, isNoWorse } from "../../core/keep-rule.js";
import { scoreOf } from "../../core/metrics.js";
import { changedCases, isScored, onSharedCases } from "../../core/outcomes.js";
import { countRequests } from "../../core/requests.js";
import { plural } from "../../core/text.js";
import { checkLoss } from "./fresh-checks.js";
import { Hearing } from "./hearing.js";

/** A flaky agent may break one train case by chance, which fresh trials then settle. */
const CLEARLY_BEHIND = 2;

/** Takes a shorter candidate through the rule of --shorten. Its rival is always the original, so losses cannot add up. */
export class LossHearing extends Hearing {
  async screenOnTrain(): Promise<void> {
    const { train } = this.cases;
    if (!(await this.measure("train", this.where(train, isScored), "settled"))) return;
    const [before, after] = this.on(train);
    this.record.train = scoreOf(onSharedCases(after, before));
    const changed = changedCases(before, after);
    const [fixed, broken] = [countRequests(changed.fixed), countRequests(changed.broken)];
    if (this.run.agent.rehearsal ? broken > 0 : broken - fixed >= CLEARLY_BEHIND)
      this.drop(`it broke ${plural(broken, "train case")}`, train);
  }

  async judge(): Promise<void> {
    const contest = await this.contestOnValidation();
    if (!contest) return;
    const cases = this.where([...this.cases.train, ...this.cases.validation], isScored);
    if (!isNoWorse(contest)) return this.drop(`it is worse: ${gainText(contest)}`, cases);
    // A case that only the candidate could not be scored on may be just the one that it loses.
    if (!this.arm.on(cases).every(isScored)) return this.undecided();
    if (!(await this.leavesSiblingsAlone())) return;

    const found = await checkLoss(this.bout("fresh trials"), cases);
    if (!found) return this.undecided();
    const { lost, tally } = found;
    const fresh = tally.trials > 0 ? ` (fresh trials: ${tallyText(tally)})` : "";
    if (tally.trials > 0) this.record.lossTrials = tally;
    if (lost) this.drop(`it does worse on ${plural(tally.cases, "case")}${fresh}`, cases);
    else this.rule("kept", `no loss found on ${plural(countRequests(cases), "case")}${fresh}`);
  }
}
