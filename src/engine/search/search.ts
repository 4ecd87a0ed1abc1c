import type { Case } from "../../core/cases.js";
import type { OptimizeResult } from "../../core/documents.js";
import { byResults } from "../../core/keep-rule.js";
import { isWrong } from "../../core/outcomes.js";
import type { Brief, EarlierCandidate, Proposer } from "../../core/ports.js";
import type { SearchSettings } from "../../core/settings.js";
import type { Subject } from "../../core/subject.js";
import { codePoints } from "../../core/text.js";
import { Arm } from "../arm.js";
import type { Run } from "../run.js";
import { briefFor } from "./brief.js";
import { GainHearing } from "./gain-hearing.js";
import { type Hearing, type SearchCases, untried } from "./hearing.js";
import { LossHearing } from "./loss-hearing.js";
import type { Proposals, Proposed } from "./proposals.js";

export interface SearchOptions extends SearchSettings {
  proposer: Proposer;
}

interface Parts {
  run: Run;
  subject: Subject;
  cases: SearchCases;
  /** The train cases, with the borrowed ones on that side: all that a proposer may see. */
  shown: readonly Case[];
  options: SearchOptions;
  proposals: Proposals;
}

/** The rounds of proposing and judging. */
export class Search {
  incumbent: Arm;
  /** The best candidate that was ahead of the incumbent without meeting the keep rule. */
  leader: Hearing | null = null;
  readonly hearings: Hearing[] = [];
  readonly rounds: OptimizeResult["rounds"] = [];
  readonly #parts: Parts;
  readonly #original: Arm;
  readonly #earlier: EarlierCandidate[] = [];
  #overfitted = 0;

  constructor(original: Arm, parts: Parts) {
    this.incumbent = original;
    this.#original = original;
    this.#parts = parts;
  }

  /** Whether errors kept candidates from being proposed or judged, so that "nothing is better" was not shown. */
  get undecided(): boolean {
    const lostRounds = this.rounds.filter(({ candidates }) => candidates.length === 0).length;
    return (
      this.#proposerIsDown() ||
      lostRounds * 2 > this.rounds.length ||
      this.hearings.some(({ ruling }) => ruling === "undecided")
    );
  }

  async playRounds(): Promise<OptimizeResult["stopReason"]> {
    const { run, options, proposals } = this.#parts;
    for (let round = 1; round <= options.rounds && !run.stopped; round++) {
      if (!options.shorten && this.#nothingCanBeKept()) return "perfect";
      const { proposed, diagnosis, exhausted } = await proposals.forRound(round, (refused) =>
        this.#brief(round, refused),
      );
      if (proposed.length > 0 || !(exhausted || run.stopped)) await this.#judge(round, proposed, diagnosis);
      if (exhausted) return "no-candidates";
      if (this.#proposerIsDown()) return "errors";
    }
    return "rounds";
  }

  #proposerIsDown(): boolean {
    return this.rounds.length > 1 && this.rounds.slice(-2).every(({ candidates }) => candidates.length === 0);
  }

  /** Validation F1 cannot rise above 1. If that is the original's, a leader is still sought for its train errors. */
  #nothingCanBeKept(): boolean {
    const { train, validation } = this.#parts.cases;
    if (this.incumbent.on(validation).some(isWrong)) return false;
    return this.incumbent !== this.#original || !(this.leader?.arm ?? this.incumbent).on(train).some(isWrong);
  }

  #brief(round: number, refused: readonly Proposed[]): Brief {
    const { subject, cases, shown, options } = this.#parts;
    const known = {
      skill: { ...subject.skill, description: this.incumbent.description },
      siblings: subject.siblings,
      train: this.incumbent.on(shown),
      borrowed: cases.borrowed,
      earlier: [
        ...this.#earlier,
        ...refused.map(({ approach: _, ...rest }) => ({ ...rest, train: null, failed: [] })),
      ],
    };
    const { shorten, keep, maxLength, proposer } = options;
    return briefFor(round, known, {
      goal: shorten ? "shorten" : "improve",
      keep,
      maxLength: shorten ? Math.min(maxLength, codePoints(this.incumbent.description) - 1) : maxLength,
      count: proposer.mostCandidates(round),
    });
  }

  /** Only the round's best on train goes on to validation: each look there is a chance to keep noise. */
  async #judge(round: number, proposed: readonly Proposed[], diagnosis: string | null): Promise<void> {
    const { run, subject, cases, shown, proposals, options } = this.#parts;
    if (proposed.length === 0) {
      run.warn(
        `The proposer failed in round ${round}${proposals.lastError ? `: ${proposals.lastError}` : "."}`,
      );
    }
    const entries = proposed.map(({ description, approach, refused }) => {
      const candidate = new Arm(run, { ...subject.skill, description }, subject.siblings);
      const hearing = refused ? null : this.#hearingOf(candidate, round);
      const record = Object.assign(hearing?.record ?? untried(description, refused ?? ""), { approach });
      return { candidate, refused, hearing, record };
    });
    const hearings = entries.flatMap(({ hearing }) => hearing ?? []);
    await Promise.all(hearings.map((hearing) => hearing.screenOnTrain()));

    const [best, ...others] = await this.#ranked(hearings.filter(({ ruling }) => ruling === null));
    const passedOver = options.shorten
      ? "not the shortest that holds on train"
      : "not the round's best on train";
    for (const other of others) other.drop(passedOver, cases.borrowed);
    await best?.judge(this.#overfitted);
    if (best) this.#follow(best);

    for (const { candidate, refused, record } of entries) {
      const failed = candidate.on(shown).flatMap((result) => (isWrong(result) ? result.query : []));
      this.#earlier.push({ description: record.description, train: record.train, failed, refused });
    }
    const candidates = entries.map(({ record }) => record);
    this.hearings.push(...hearings);
    this.rounds.push({ diagnosis, candidates });
    run.emit({ type: "round", round, candidates });
  }

  #hearingOf(candidate: Arm, round: number): Hearing {
    const { run, cases, options } = this.#parts;
    return options.shorten
      ? new LossHearing(run, { incumbent: this.#original, candidate }, cases, round)
      : new GainHearing(run, { incumbent: this.incumbent, candidate }, cases, round);
  }

  /** Best on train first, or shortest. One that fires on a sibling's train case would probably waste the round. */
  async #ranked(hearings: readonly Hearing[]): Promise<Hearing[]> {
    const { cases, shown, options } = this.#parts;
    const length = ({ arm }: Hearing): number => (options.shorten ? codePoints(arm.description) : 0);
    const guards = hearings.length > 1 ? cases.borrowed.filter((item) => shown.includes(item)) : [];
    const taken = await Promise.all(hearings.map((hearing) => hearing.countTaken(guards)));
    return hearings
      .map((hearing, index) => ({ hearing, taken: taken[index] ?? 0, train: hearing.arm.on(cases.train) }))
      .sort(
        (a, b) => a.taken - b.taken || length(a.hearing) - length(b.hearing) || byResults(a.train, b.train),
      )
      .map(({ hearing }) => hearing);
  }

  #follow(hearing: Hearing): void {
    const { train, validation } = this.#parts.cases;
    const results = ({ arm }: Hearing): ReturnType<Arm["on"]> => arm.on([...train, ...validation]);
    if (hearing.ruling === "kept") {
      [this.incumbent, this.leader] = [hearing.arm, null];
      return;
    }
    if (hearing.trainGain.large) this.#overfitted++;
    if (
      hearing.ruling === "leads" &&
      (!this.leader || byResults(results(hearing), results(this.leader)) < 0)
    ) {
      this.leader = hearing;
    }
  }
}
