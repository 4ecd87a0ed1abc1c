import { type Constraints, copyDetector, refusalOf } from "../core/candidate-checks.js";
import type { Case } from "../core/cases.js";
import type { Candidate, CaseResult, OptimizeResult } from "../core/documents.js";
import { FatalAgentError, messageOf } from "../core/errors.js";
import { applyKeepRule, type Decision, type Evidence, screenOnTrain } from "../core/keep-rule.js";
import { byMerit, scoreOf } from "../core/metrics.js";
import { isWrong, onSharedCases, tooManyUnscored } from "../core/outcomes.js";
import type { EarlierCandidate, Proposer } from "../core/ports.js";
import type { SearchSettings } from "../core/settings.js";
import type { Sides } from "../core/split.js";
import { oneLine } from "../core/text.js";
import { briefFor } from "./brief.js";
import { withDeadline } from "./deadline.js";
import type { Run, Subject } from "./run.js";

const PROPOSER_TIMEOUT_SECONDS = 600;
const NO_CANDIDATE =
  'The proposer found no candidate. Give the body an opening sentence and a "When to use" list, allow a greater length, or use another proposer.';

export interface Contender extends Evidence {
  description: string;
}

export interface SearchOptions extends SearchSettings {
  proposer: Proposer;
}

export interface Findings {
  original: Contender;
  incumbent: Contender;
  /** The best candidate that was ahead of the incumbent without meeting the keep rule. */
  leader: Contender | null;
  rounds: OptimizeResult["rounds"];
  stopReason: OptimizeResult["stopReason"];
  /** Whether errors kept a candidate from being proposed or judged. */
  undecided: boolean;
}

/** The rounds of proposing and judging. Test cases never enter here. */
export class Search {
  readonly #run: Run;
  readonly #subject: Subject;
  readonly #sides: Omit<Sides<Case>, "test">;
  readonly #options: SearchOptions;
  readonly #constraints: Constraints;
  readonly #earlier: EarlierCandidate[] = [];

  constructor(run: Run, subject: Subject, sides: Omit<Sides<Case>, "test">, options: SearchOptions) {
    this.#run = run;
    this.#subject = subject;
    this.#sides = sides;
    this.#options = options;
    const queries = subject.cases.map(({ query }) => query);
    this.#constraints = { ...options, copiesACase: copyDetector(queries, subject.skill.description) };
  }

  async find(): Promise<Findings> {
    const { description } = this.#subject.skill;
    const [train = []] = await this.#measure("original", "train", [description]);
    const [validation = []] = await this.#measure("original", "validation", [description]);
    this.#run.emit({ type: "baseline", train: scoreOf(train), validation: scoreOf(validation) });

    const original = { description, train, validation };
    const found: Findings = {
      original,
      incumbent: original,
      leader: null,
      rounds: [],
      stopReason: "errors",
      undecided: tooManyUnscored([...train, ...validation]),
    };
    if (!found.undecided) found.stopReason = await this.#playRounds(found);
    // A search that lost most of its rounds to the proposer's errors has not shown that nothing is better.
    const lostRounds = found.rounds.filter(({ candidates }) => candidates.length === 0).length;
    if (lostRounds * 2 > found.rounds.length) found.undecided = true;
    if (found.stopReason === "no-candidates" && found.rounds.length === 0) this.#run.warn(NO_CANDIDATE);
    found.stopReason = this.#run.trials.stop?.cause ?? found.stopReason;
    return found;
  }

  async #playRounds(found: Findings): Promise<Findings["stopReason"]> {
    for (let round = 1; round <= this.#options.rounds && !this.#run.trials.stop; round++) {
      const { incumbent } = found;
      if (![...incumbent.train, ...incumbent.validation].some(isWrong)) return "perfect";

      const proposed = await this.#propose(round, incumbent);
      if (proposed?.length === 0) return "no-candidates";
      const candidates = await this.#judge(`round ${round}`, proposed ?? [], found);
      found.rounds.push({ candidates });
      this.#run.emit({ type: "round", round, candidates });
    }
    return "rounds";
  }

  /** Null if the proposer failed. */
  async #propose(round: number, { description, train }: Contender): Promise<string[] | null> {
    const { skill, siblings } = this.#subject;
    const known = { skill: { ...skill, description }, siblings, train, earlier: this.#earlier };
    const { proposer, keep, maxLength } = this.#options;
    const brief = briefFor(round, known, { keep, maxLength, count: proposer.mostCandidates(round) });
    const { trials } = this.#run;
    try {
      const proposed = await withDeadline(PROPOSER_TIMEOUT_SECONDS, trials.signal, (signal) =>
        proposer.propose(brief, signal),
      );
      return proposed.map(oneLine);
    } catch (error) {
      if (error instanceof FatalAgentError)
        trials.halt({ cause: "errors", message: `Stopped: ${error.message}` });
      if (!trials.stop) this.#run.warn(`The proposer failed in round ${round}: ${messageOf(error)}`);
      return null;
    }
  }

  /** Only the round's best on train goes on to validation: each look there is a chance to keep noise. */
  async #judge(stage: string, descriptions: readonly string[], found: Findings): Promise<Candidate[]> {
    const { incumbent } = found;
    const candidates = this.#checked(descriptions);
    const fit = candidates.filter(({ reason }) => reason === "");
    const measured = await this.#measure(
      stage,
      "train",
      fit.map(({ description }) => description),
    );
    const settle = (candidate: Candidate, { result, reason }: Decision): void => {
      candidate.kept = result === "kept";
      candidate.reason = reason;
      if (result === "undecided") found.undecided = true;
    };

    const runners: { candidate: Candidate; train: CaseResult[] }[] = [];
    for (const [index, candidate] of fit.entries()) {
      const train = measured[index] ?? [];
      candidate.train = scoreOf(onSharedCases(train, incumbent.train));
      const failed = train.filter(isWrong).map(({ query }) => query);
      this.#earlier.push({
        description: candidate.description,
        train: candidate.train,
        failed,
        refused: null,
      });
      const dropped = screenOnTrain(incumbent, train);
      settle(candidate, dropped ?? { result: "dropped", reason: "not the round's best on train" });
      if (!dropped) runners.push({ candidate, train });
    }

    const [best] = runners.sort((a, b) => aheadOnTrain(a.train, b.train));
    if (!best) return candidates;
    const { description } = best.candidate;
    const [validation = []] = await this.#measure(stage, "validation", [description]);
    const contender = { description, train: best.train, validation };
    const decision = applyKeepRule(incumbent, contender);
    best.candidate.validation = scoreOf(onSharedCases(validation, incumbent.validation));
    settle(best.candidate, decision);
    if (decision.result === "kept") {
      found.incumbent = contender;
      found.leader = null;
    } else if (
      decision.result === "leads" &&
      (!found.leader || aheadOnTrain(best.train, found.leader.train) < 0)
    ) {
      found.leader = contender;
    }
    return candidates;
  }

  /** Candidates with the reason for refusing them, which is empty for those that deserve trials. */
  #checked(descriptions: readonly string[]): Candidate[] {
    const seen = new Set([this.#subject.skill, ...this.#earlier].map(({ description }) => description));
    return descriptions.map((description) => {
      const refused = seen.has(description)
        ? "it was tried before"
        : refusalOf(description, this.#constraints);
      seen.add(description);
      if (refused) this.#earlier.push({ description, train: null, failed: [], refused });
      return { description, kept: false, reason: refused ?? "", train: null, validation: null };
    });
  }

  #measure(
    stage: string,
    side: "train" | "validation",
    descriptions: readonly string[],
  ): Promise<CaseResult[][]> {
    const { skill, siblings } = this.#subject;
    const cases = this.#sides[side];
    return this.#run.trials.measure({
      stage: `${stage}, ${side}`,
      skill: skill.name,
      siblings,
      descriptions,
      cases,
    });
  }
}

function aheadOnTrain(a: readonly CaseResult[], b: readonly CaseResult[]): number {
  const [first, second] = [scoreOf(onSharedCases(a, b)), scoreOf(onSharedCases(b, a))];
  return first && second ? byMerit(first, second) : 0;
}
