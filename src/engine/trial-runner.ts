import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import { byId, type Case } from "../core/cases.js";
import type { CaseResult } from "../core/documents.js";
import { FatalAgentError, messageOf } from "../core/errors.js";
import type { RunEvent, TrialRecord } from "../core/events.js";
import { caseResult, type Trial } from "../core/outcomes.js";
import type { Agent, ListedSkill } from "../core/ports.js";
import type { TrialSettings } from "../core/settings.js";
import { withDeadline } from "./deadline.js";

const ATTEMPTS = 3;
/** An agent that has failed this many cases and answered none is not going to. */
const HOPELESS_CASES = 8;

export interface Stop {
  cause: "errors" | "interrupted";
  message: string;
}

export interface Measurement {
  stage: string;
  skill: string;
  siblings: readonly ListedSkill[];
  descriptions: readonly string[];
  cases: readonly Case[];
}

/** Runs trials, with concurrency, time-outs and retries. Once stopped, it leaves what remains unscored. */
export class TrialRunner {
  readonly usage = { trials: 0, errors: 0 };
  /** Names that the agent loaded though they were not on offer. */
  readonly strangers = new Set<string>();
  stop: Stop | null = null;
  lastError: string | null = null;
  readonly #agent: Agent;
  readonly #settings: TrialSettings;
  readonly #emit: (event: RunEvent) => void;
  readonly #outer: AbortSignal | undefined;
  readonly #limit: LimitFunction;
  readonly #controller = new AbortController();
  readonly #trialsSoFar = new Map<string, number>();
  readonly #failedCases = new Set<string>();
  #hasAnswered = false;

  constructor(agent: Agent, settings: TrialSettings, emit: (event: RunEvent) => void, signal?: AbortSignal) {
    this.#agent = agent;
    this.#settings = settings;
    this.#emit = emit;
    this.#outer = signal;
    this.#limit = pLimit(settings.concurrency);
    setMaxListeners(0, this.signal);
    if (signal?.aborted) this.#interrupt();
    signal?.addEventListener("abort", this.#interrupt);
  }

  /** Aborts when the run stops. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  halt(stop: Stop): void {
    this.stop ??= stop;
    this.#controller.abort(new Error(stop.message));
  }

  close(): void {
    this.#outer?.removeEventListener("abort", this.#interrupt);
  }

  /** Fresh trials of each description on each case: one list of results a description, in the cases' order. */
  async measure({ stage, skill, siblings, descriptions, cases }: Measurement): Promise<CaseResult[][]> {
    const { runs, threshold } = this.#settings;
    const arms = descriptions.map((description) => ({
      description,
      listing: [{ name: skill, description }, ...siblings].sort((a, b) => (a.name < b.name ? -1 : 1)),
      trials: new Map(cases.map((item) => [item, [] as Promise<Trial>[]])),
    }));
    const total = arms.length * cases.length * runs;
    let done = 0;
    if (total > 0) this.#emit({ type: "progress", stage, done, total });

    // Descriptions take turns, so that an outage or a drift in the agent hits all of them alike.
    const ordered = cases.toSorted(byId);
    for (let repeat = 0; repeat < runs; repeat++) {
      for (const item of ordered) {
        for (const { description, listing, trials } of arms) {
          const run = this.#nextRun(skill, description, item.query);
          const record = { stage, skill, description, caseId: item.id, query: item.query, run };
          const trial = this.#limit(async () => {
            const loaded = await this.#trial(record, listing);
            this.#emit({ type: "progress", stage, done: ++done, total });
            return loaded;
          });
          trials.get(item)?.push(trial);
        }
      }
    }
    return Promise.all(
      arms.map(({ trials }) =>
        Promise.all(
          [...trials].map(async ([item, pending]) =>
            caseResult(item, skill, await Promise.all(pending), threshold),
          ),
        ),
      ),
    );
  }

  readonly #interrupt = (): void => this.halt({ cause: "interrupted", message: "The run was interrupted." });

  #nextRun(...identity: string[]): number {
    const key = JSON.stringify(identity);
    const run = this.#trialsSoFar.get(key) ?? 0;
    this.#trialsSoFar.set(key, run + 1);
    return run;
  }

  async #trial(
    record: Omit<TrialRecord, "loaded" | "error">,
    listing: readonly ListedSkill[],
  ): Promise<Trial> {
    const { query, run, skill } = record;
    for (let attempt = 0; attempt < ATTEMPTS && !this.stop; attempt++) {
      this.usage.trials++;
      const skills = listing.map(({ name, description }) => ({ name, description }));
      const result = await withDeadline(this.#settings.timeout, this.signal, (signal) =>
        this.#agent.trial({ query, skills, run, signal }, skill),
      ).then(
        (loaded) => ({ loaded, error: null }),
        (error: unknown) => ({ loaded: null, error: this.#noteFailure(error) }),
      );
      this.#emit({ type: "trial", trial: { ...record, ...result } });
      if (result.loaded) {
        this.#hasAnswered = true;
        for (const name of result.loaded) {
          if (!listing.some((offered) => offered.name === name)) this.strangers.add(name);
        }
        return result.loaded;
      }
    }
    if (!this.#hasAnswered && this.#failedCases.add(record.caseId).size >= HOPELESS_CASES) {
      this.halt({
        cause: "errors",
        message: `Stopped, since every trial failed. The last: ${this.lastError}`,
      });
    }
    return null;
  }

  #noteFailure(error: unknown): string {
    if (this.stop) return "cut short when the run stopped";
    this.usage.errors++;
    this.lastError = messageOf(error);
    if (error instanceof FatalAgentError)
      this.halt({ cause: "errors", message: `Stopped: ${error.message}` });
    return this.lastError;
  }
}
