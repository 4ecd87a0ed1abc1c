import { type Constraints, plantedIn, refusalOf } from "../../core/candidate-checks.js";
import type { Brief, Call, Proposal, Proposer } from "../../core/ports.js";
import { plainProposal } from "../../core/proposal.js";
import { isFailure, type ProposalRecord } from "../../core/records.js";
import type { Subject } from "../../core/subject.js";
import { oneLine } from "../../core/text.js";
import { refusalByListing } from "../listing-checks.js";
import type { Run } from "../run.js";

const TIMEOUT_SECONDS = 600;
const ASKS_A_ROUND = 4;

export interface Proposed {
  description: string;
  approach: string | null;
  /** Why it is not worth a trial, or null. */
  refused: string | null;
}

/** Asks the proposer, again if need be, and records each answer. */
export class Proposals {
  lastError: string | null = null;
  readonly #run: Run;
  readonly #proposer: Proposer;
  readonly #constraints: Omit<Constraints, "maxLength">;
  readonly #subject: Subject;
  readonly #seen: Set<string>;
  readonly #skill: string;
  readonly #history: readonly ProposalRecord[];

  constructor(run: Run, proposer: Proposer, subject: Subject, constraints: Omit<Constraints, "maxLength">) {
    this.#run = run;
    this.#proposer = proposer;
    this.#constraints = constraints;
    this.#seen = new Set([subject.skill.description]);
    this.#subject = subject;
    this.#skill = subject.skill.path ?? subject.skill.name;
    this.#history = run.history.proposals.filter(({ skill }) => skill === this.#skill);
  }

  /** False if the proposer cannot be reached or paid. */
  async checkLogin(): Promise<boolean> {
    const { checkLogin } = this.#proposer;
    if (!checkLogin || this.#recorded(0).length > 0) return true;
    return (await this.#ask(0, (call) => checkLogin(call).then(() => plainProposal([])))) !== null;
  }

  /**
   * Asks until a candidate is fit to try. `briefWith` adds this round's refusals to the brief.
   * `exhausted` says that the proposer has nothing more; no candidate without it, that the proposer failed.
   */
  async forRound(
    round: number,
    briefWith: (refused: readonly Proposed[]) => Brief,
  ): Promise<{ proposed: Proposed[]; diagnosis: string | null; exhausted: boolean }> {
    const recorded = this.#recorded(round);
    // A resumed run must not take another path through a round that it had left behind.
    const closed = this.#history.some((later) => later.round > round && later.candidates);
    const proposed: Proposed[] = [];
    let previous = "";
    let diagnosis: string | null = null;
    for (let ask = 0; ask < ASKS_A_ROUND && proposed.every(({ refused }) => refused); ask++) {
      const brief = briefWith(proposed);
      if (this.#proposer.isDone?.(brief)) return { proposed, diagnosis, exhausted: true };
      const answer =
        recorded.shift() ??
        (closed ? null : await this.#ask(round, (call) => this.#proposer.propose(brief, call)));
      if (answer === null) continue;
      if (answer.candidates.length === 0) return { proposed, diagnosis, exhausted: true };
      const texts = JSON.stringify(answer.candidates.map(({ description }) => description));
      if (texts === previous) break;
      [previous, diagnosis] = [texts, answer.diagnosis];
      for (const { description: text, approach } of answer.candidates) {
        const description = oneLine(text);
        proposed.push({ description, approach, refused: await this.#refusalOf(description, brief) });
      }
    }
    return { proposed, diagnosis, exhausted: false };
  }

  #recorded(wanted: number): Proposal[] {
    return this.#history.flatMap(({ round, diagnosis, candidates }) =>
      round === wanted && candidates ? { diagnosis, candidates } : [],
    );
  }

  #ask(round: number, attempt: (call: Call) => Promise<Proposal>): Promise<Proposal | null> {
    const { paid } = this.#proposer;
    return this.#run.caller.call({
      counter: paid ? "proposerCalls" : null,
      seconds: round === 0 ? this.#run.settings.timeout : TIMEOUT_SECONDS,
      retries: "none",
      attempt,
      onEnd: (ended, answer) => {
        const { diagnosis = null, candidates = null } = answer ?? {};
        if (isFailure(ended)) this.lastError = ended.error;
        this.#run.emit({
          type: "proposal",
          proposal: { skill: this.#skill, round, paid, diagnosis, candidates, ...ended },
        });
      },
    });
  }

  async #refusalOf(description: string, { maxLength }: Brief): Promise<string | null> {
    const { skill } = this.#subject;
    const own = [skill.description, skill.body, ...this.#constraints.keep];
    const refused =
      refusalOf(description, { ...this.#constraints, maxLength }) ??
      (this.#proposer.byAuthor ? null : plantedIn(description, own)) ??
      (this.#seen.has(description)
        ? "it was tried before"
        : await refusalByListing(this.#run, this.#subject, description));
    this.#seen.add(description);
    return refused;
  }
}
