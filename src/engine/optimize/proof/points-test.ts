// When a finalist replaces the original.
//
// Both meet unseen cases, in batches of four positives and two negatives. The finalist gets 1 point for each
// case that it fixes, and loses 2 for each new miss and 3 for each new false trigger. It is dropped if it
// falls too far behind. Once it has reached its bar, it is kept if it passes four checks on all the cases played:
//
//   higher F1                 Its F1 is above the original's.
//   no more false triggers    Its false-trigger rate is not.
//   the author's cases        It breaks no more of them than it fixes.
//   no sibling regression     It does not start to load for requests that belong to a sibling.
//
// Where several skills are rewritten together, none of them may have a lower F1 or more false triggers either.
// The numbers are in core/stats/points.ts.
import type { Case } from "../../../core/cases/case.js";
import { changedRequests } from "../../../core/cases/requests.js";
import type { CaseResult } from "../../../core/schema/scores.js";
import { onSharedCases, tooManyUnscored } from "../../../core/scoring/outcomes.js";
import {
  describeFailedChecks,
  formatScoreChange,
  isNoWorse,
  type PairedScores,
  pairScores,
  regressedSiblings,
} from "../../../core/scoring/paired-scores.js";
import {
  countPoints,
  hasFallenBehind,
  MOST_BATCHES,
  type Points,
  type Rank,
} from "../../../core/stats/points.js";
import { fixedAndBroken, plural } from "../../../util/text.js";
import type { Run } from "../../run.js";
import { Arm } from "../../trials/arm.js";
import { checkSiblingRegression } from "../../trials/sibling-regression.js";
import { type Decision, type Evidence, rejectForSiblings, undecided } from "../keep-rule.js";
import type { Train } from "./train.js";
import type { Request, ValidationStream } from "./validation-stream.js";

/** One finalist's way through the stream. */
interface Attempt {
  finalist: Arm;
  bar: number;
  /** The requests of the whole batches, which alone earn points. */
  requests: Request[];
  /** Those, and any further cases of the author's. */
  played: Set<Case>;
}

export class PointsTest {
  readonly #run: Run;
  readonly #train: Train;
  readonly #stream: ValidationStream;
  readonly #pairing: string;

  constructor(run: Run, train: Train, stream: ValidationStream, finalists: readonly Arm[]) {
    this.#run = run;
    this.#train = train;
    this.#stream = stream;
    // The original's trials serve every finalist, so the cache may reuse them only beside the same ones.
    this.#pairing = [train.original, ...finalists].map(({ listing }) => listing.id).join();
  }

  async play(finalist: Arm, rank: Rank): Promise<Decision> {
    const attempt: Attempt = { finalist, bar: rank.bar, requests: [], played: new Set() };
    for (let number = 1; ; number++) {
      const batch = await this.#stream.batch(number);
      if (!batch) return this.#drop(attempt, number <= MOST_BATCHES);
      attempt.requests.push(...batch);
      await this.#measure(attempt, batch.flat());

      const points = this.#pointsOf(attempt);
      if (points.atWorst >= rank.bar) {
        await this.#measure(attempt, this.#stream.authors);
        if (!this.#run.stopped && this.#failedChecks(attempt).length === 0)
          return this.#keepUnlessSiblingsLose(attempt);
      }
      if (this.#run.stopped) return undecided(this.#run);
      if (hasFallenBehind(points, number, rank)) return this.#drop(attempt, false);
    }
  }

  async #measure({ finalist, played }: Attempt, cases: readonly Case[]): Promise<void> {
    for (const item of cases) played.add(item);
    const step = { stage: "validation", depth: "untilDecided", pairing: this.#pairing } as const;
    await Arm.measure(this.#run, [this.#train.original, finalist], cases, step);
  }

  #resultsOn({ finalist }: Attempt, cases: Iterable<Case>): [before: CaseResult[], after: CaseResult[]] {
    return [this.#train.original.resultsOn([...cases]), finalist.resultsOn([...cases])];
  }

  #pointsOf(attempt: Attempt): Points {
    return countPoints(attempt.requests.map((request) => this.#resultsOn(attempt, request)));
  }

  #scoresOf(attempt: Attempt): PairedScores | null {
    return pairScores(...this.#resultsOn(attempt, attempt.played));
  }

  #hasTooFewScores(attempt: Attempt): boolean {
    return tooManyUnscored(onSharedCases(...this.#resultsOn(attempt, attempt.played)));
  }

  /** Of all the checks but the last. More batches can still mend them. */
  #failedChecks(attempt: Attempt): string[] {
    const scores = this.#scoresOf(attempt);
    if (!scores || this.#hasTooFewScores(attempt)) return ["too many trials failed"];
    const { fixed, broken } = changedRequests(...this.#resultsOn(attempt, this.#stream.authors));
    const onAuthors = `it does worse on your own cases (${fixedAndBroken(fixed.length, broken.length)})`;
    return [
      ...describeFailedChecks(scores),
      ...(broken.length > fixed.length ? [onAuthors] : []),
      ...this.#lossesIn(attempt),
    ];
  }

  #lossesIn(attempt: Attempt): string[] {
    const loss = attempt.finalist.group?.whyOneLoses(...this.#resultsOn(attempt, attempt.played));
    return loss ? [loss] : [];
  }

  /** This check is made once. Repeated after each batch, it would in the end pass by luck. */
  async #keepUnlessSiblingsLose(attempt: Attempt): Promise<Decision> {
    const arms = { incumbent: this.#train.original, candidate: attempt.finalist };
    const siblings = await checkSiblingRegression(
      this.#run,
      arms,
      this.#siblingsCases(attempt),
      "siblings' cases",
    );
    const evidence = { ...this.#evidenceOf(attempt), ...siblings };
    if (!siblings) return undecided(this.#run, evidence);
    if (siblings.takesFrom.length > 0) return rejectForSiblings(evidence);
    const scores = this.#scoresOf(attempt);
    return {
      outcome: "keep",
      reason: `${this.#describePoints(attempt)}; ${scores && formatScoreChange(scores)}`,
      evidence,
    };
  }

  #siblingsCases({ played }: Attempt): Case[] {
    return [...this.#train.cases.train, ...played].filter(({ expectedSkill }) => expectedSkill);
  }

  /** `isCutShort` means that the drafter could not go on, so the finalist did not have its whole chance. */
  #drop(attempt: Attempt, isCutShort: boolean): Decision {
    const evidence = this.#evidenceOf(attempt);
    const points = this.#pointsOf(attempt);
    const onlyErrorsHeldItBack = points.scored >= attempt.bar && points.atWorst < attempt.bar;
    if (this.#run.stopped || this.#hasTooFewScores(attempt) || onlyErrorsHeldItBack)
      return undecided(this.#run, evidence);

    const failed = points.atWorst >= attempt.bar ? this.#failedChecks(attempt) : this.#lossesIn(attempt);
    const takesFrom = regressedSiblings(...this.#resultsOn(attempt, this.#siblingsCases(attempt)));
    const scores = this.#scoresOf(attempt);
    const isAhead = points.scored > 0 || (points.scored === 0 && isCutShort);
    const leads = isAhead && failed.length === 0 && takesFrom.length === 0 && (!scores || isNoWorse(scores));
    const reason = [
      points.cases > 0 ? this.#describePoints(attempt) : "it met no unseen case",
      ...failed,
      ...(isCutShort ? ["the cases ran out"] : []),
    ].join("; ");
    return { outcome: leads ? "unproven" : "reject", reason, evidence: { ...evidence, takesFrom } };
  }

  #describePoints(attempt: Attempt): string {
    const { atWorst, cases, fixed, broken, unscored } = this.#pointsOf(attempt);
    const failures = unscored > 0 ? `, ${unscored} unscored and counted against it` : "";
    return `it has ${plural(atWorst, "point")} and needed ${attempt.bar}, after ${cases} unseen cases (${fixed} fixed, ${broken} broken${failures})`;
  }

  #evidenceOf(attempt: Attempt): Evidence {
    const { atWorst: points, cases, fixed, broken, unscored } = this.#pointsOf(attempt);
    const scores = this.#scoresOf(attempt);
    return {
      validation: scores?.candidate ?? null,
      incumbentValidation: scores?.incumbent ?? null,
      pointsTest: { points, bar: attempt.bar, cases, fixed, broken, unscored },
    };
  }
}
