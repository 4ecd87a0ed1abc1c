import type { CaseIn } from "../../core/cases/case.js";
import type { Subject } from "../../core/cases/subject.js";
import type { Brief, Call, Proposal, Proposer } from "../../core/ports.js";
import { plainProposal } from "../../core/proposal.js";
import { isFailure, type ProposalRecord } from "../../core/schema/records.js";
import {
  type CandidateConstraints,
  createCopyDetector,
  findInjectedText,
  whyRefused,
} from "../../core/skills/candidate-checks.js";
import { oneLine } from "../../util/text.js";
import type { Run } from "../run.js";
import { whyListingRefuses } from "../trials/listing-checks.js";
import { buildBrief, type SearchState } from "./brief.js";
import type { ProposedCandidate } from "./candidate.js";
import type { SearchProblem } from "./problem.js";

const TIMEOUT_SECONDS = 600;
const REQUESTS_PER_ROUND = 4;

export interface RoundProposal {
  candidates: ProposedCandidate[];
  diagnosis: string | null;
  /** The proposer has nothing more. No candidate without this means that it failed. */
  exhausted: boolean;
}

/** Where a search gets each round's candidates. */
export interface Proposals {
  proposeFor(round: number, search: SearchState): Promise<RoundProposal>;
}

/** Gives the brief of a request, which says why this round's earlier candidates were refused. */
type BriefBuilder = (refusedThisRound: readonly ProposedCandidate[]) => Brief;

/** Asks the proposer, again if need be, and records each answer. */
export class ProposalSource implements Proposals {
  lastError: string | null = null;
  readonly #problem: SearchProblem;
  readonly #run: Run;
  readonly #proposer: Proposer;
  readonly #constraints: Omit<CandidateConstraints, "maxLength">;
  readonly #subject: Subject;
  readonly #seen: Set<string>;
  readonly #skill: string;
  readonly #history: readonly ProposalRecord[];

  /** `drafts` are further cases that it is shown, and so must not copy. */
  constructor(problem: SearchProblem, drafts: readonly CaseIn<"train">[] = []) {
    const { run, subject, siblingNegatives, options } = problem;
    const queries = [...subject.cases, ...Object.values(siblingNegatives).flat(), ...drafts].map(
      ({ query }) => query,
    );
    this.#problem = problem;
    this.#run = run;
    this.#proposer = options.proposer;
    this.#constraints = {
      keep: options.keep,
      copiesACase: createCopyDetector(queries, subject.skill.description),
    };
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

  proposeFor(round: number, search: SearchState): Promise<RoundProposal> {
    return this.proposeWith(round, (refused) => buildBrief(this.#problem, search, round, refused));
  }

  async proposeWith(round: number, briefFor: BriefBuilder): Promise<RoundProposal> {
    const proposal = await this.#askUntilFit(round, briefFor);
    if (proposal.candidates.length === 0 && !proposal.exhausted && !this.#run.stopped)
      this.#run.warn(`The proposer failed in round ${round}${this.lastError ? `: ${this.lastError}` : "."}`);
    return proposal;
  }

  /** Asks until a candidate is fit to try. */
  async #askUntilFit(round: number, briefFor: BriefBuilder): Promise<RoundProposal> {
    const recorded = this.#recorded(round);
    // A resumed run must not take another path through a round that it had left behind.
    const closed = this.#history.some((later) => later.round > round && later.candidates);
    const proposed: ProposedCandidate[] = [];
    let previous = "";
    let diagnosis: string | null = null;
    for (let ask = 0; ask < REQUESTS_PER_ROUND && proposed.every(({ refused }) => refused); ask++) {
      const brief = briefFor(proposed);
      if (this.#proposer.isDone?.(brief)) return { candidates: proposed, diagnosis, exhausted: true };
      const answer =
        recorded.shift() ??
        (closed ? null : await this.#ask(round, (call) => this.#proposer.propose(brief, call)));
      if (answer === null) continue;
      if (answer.candidates.length === 0) return { candidates: proposed, diagnosis, exhausted: true };
      const texts = JSON.stringify(answer.candidates.map(({ description }) => description));
      if (texts === previous) break;
      [previous, diagnosis] = [texts, answer.diagnosis];
      for (const { description: text, approach } of answer.candidates) {
        const description = oneLine(text);
        proposed.push({ description, approach, refused: await this.#refusalOf(description, brief) });
      }
    }
    return { candidates: proposed, diagnosis, exhausted: false };
  }

  #recorded(wanted: number): Proposal[] {
    return this.#history.flatMap(({ round, diagnosis, candidates }) =>
      round === wanted && candidates ? { diagnosis, candidates } : [],
    );
  }

  #ask(round: number, attempt: (call: Call) => Promise<Proposal>): Promise<Proposal | null> {
    const { paid } = this.#proposer;
    return this.#run.executor.call({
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
      whyRefused(description, { ...this.#constraints, maxLength }) ??
      (this.#proposer.byAuthor ? null : findInjectedText(description, own)) ??
      (this.#seen.has(description)
        ? "it was tried before"
        : await whyListingRefuses(this.#run, this.#subject, description));
    this.#seen.add(description);
    return refused;
  }
}
