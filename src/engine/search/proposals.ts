import { type Constraints, refusalOf } from "../../core/candidate-checks.js";
import type { Brief, Call, Proposer } from "../../core/ports.js";
import { isFailure } from "../../core/records.js";
import type { Subject } from "../../core/subject.js";
import { oneLine } from "../../core/text.js";
import { refusalByListing } from "../listing-checks.js";
import type { Run } from "../run.js";

const TIMEOUT_SECONDS = 600;
const ASKS_A_ROUND = 4;

export interface Proposed {
  description: string;
  /** Why it is not worth a trial, or null. */
  refused: string | null;
}

/** Asks the proposer, again if need be, and records each answer. */
export class Proposals {
  lastError: string | null = null;
  readonly #run: Run;
  readonly #proposer: Proposer;
  readonly #constraints: Constraints;
  readonly #subject: Subject;
  readonly #seen: Set<string>;

  constructor(run: Run, proposer: Proposer, subject: Subject, constraints: Constraints) {
    this.#run = run;
    this.#proposer = proposer;
    this.#constraints = constraints;
    this.#seen = new Set([subject.skill.description]);
    this.#subject = subject;
  }

  /** False if the proposer cannot be reached or paid. */
  async checkLogin(): Promise<boolean> {
    const { checkLogin } = this.#proposer;
    if (!checkLogin || this.#recorded(0).length > 0) return true;
    return (await this.#ask(0, (call) => checkLogin(call).then(() => []))) !== null;
  }

  /**
   * Asks until a candidate is fit to try. `briefWith` adds this round's refusals to the brief.
   * `exhausted` says that the proposer has nothing more; no candidate without it, that the proposer failed.
   */
  async forRound(
    round: number,
    briefWith: (refused: readonly Proposed[]) => Brief,
  ): Promise<{ proposed: Proposed[]; exhausted: boolean }> {
    const recorded = this.#recorded(round);
    // A resumed run must not take another path through a round that it had left behind.
    const closed = this.#run.history.proposals.some((later) => later.round > round && later.candidates);
    const proposed: Proposed[] = [];
    let previous = "";
    for (let ask = 0; ask < ASKS_A_ROUND && proposed.every(({ refused }) => refused); ask++) {
      const brief = briefWith(proposed);
      if (this.#proposer.isDone?.(brief)) return { proposed, exhausted: true };
      const answer =
        recorded.shift() ??
        (closed ? null : await this.#ask(round, (call) => this.#proposer.propose(brief, call)));
      if (answer === null) continue;
      if (answer.length === 0) return { proposed, exhausted: true };
      if (JSON.stringify(answer) === previous) break;
      previous = JSON.stringify(answer);
      for (const text of answer) proposed.push(await this.#checked(oneLine(text)));
    }
    return { proposed, exhausted: false };
  }

  #recorded(wanted: number): (readonly string[])[] {
    return this.#run.history.proposals.flatMap(({ round, candidates }) =>
      round === wanted && candidates ? [candidates] : [],
    );
  }

  #ask(
    round: number,
    attempt: (call: Call) => Promise<readonly string[]>,
  ): Promise<readonly string[] | null> {
    const { paid } = this.#proposer;
    return this.#run.caller.call({
      counter: paid ? "proposerCalls" : null,
      seconds: round === 0 ? this.#run.settings.timeout : TIMEOUT_SECONDS,
      retries: false,
      attempt,
      onEnd: (ended, candidates) => {
        if (isFailure(ended)) this.lastError = ended.error;
        this.#run.emit({ type: "proposal", proposal: { round, paid, candidates, ...ended } });
      },
    });
  }

  async #checked(description: string): Promise<Proposed> {
    const refused =
      refusalOf(description, this.#constraints) ??
      (this.#seen.has(description)
        ? "it was tried before"
        : await refusalByListing(this.#run, this.#subject, description));
    this.#seen.add(description);
    return { description, refused };
  }
}
