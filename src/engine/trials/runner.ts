import type { Case } from "../../core/cases.js";
import { digest } from "../../core/digest.js";
import type { RunEvent } from "../../core/events.js";
import type { Agent, OfferedSkill, TrialCache } from "../../core/ports.js";
import { type Attempt, type History, isFailure, type Purpose, type TrialRecord } from "../../core/records.js";
import { remembering, rememberingObjects } from "../../core/remembering.js";
import type { Redact } from "../../core/secrets.js";
import type { SkillSource } from "../../core/sources.js";
import { type Ending, safeTrace, type Trial, type TrialResult, trialResult } from "../../core/trial.js";
import type { Budget } from "../budget.js";
import type { Caller } from "../caller.js";
import type { Stopper } from "../stopper.js";

/** So many different trials failing in a row is an outage, not bad luck: before any answer, and after. */
const HOPELESS = { unproven: 12, proven: 24 };

/** A description of the skill under test, among its siblings. */
export interface Listing {
  skill: string;
  description: string;
  skills: readonly OfferedSkill[];
  id: string;
}

interface Order {
  listing: Listing;
  item: Pick<Case, "id" | "query">;
  run: number;
  /** Other skills on offer whose loads must be known too. */
  sharedWith?: readonly string[];
  /** The trials that it is compared with. The cache serves it only beside those, in case the agent has drifted. */
  rivals?: string;
}

interface Parts {
  agent: Agent;
  timeout: number;
  caller: Caller;
  budget: Budget;
  stopper: Stopper;
  cache: TrialCache | null;
  earlier: History;
  redact: Redact;
  emit: (event: RunEvent) => void;
}

type Identity = Omit<TrialRecord, keyof Attempt | keyof TrialResult>;

/** In a collection, each skill's whole text is a part of every other's listing. */
const digestOf = rememberingObjects((source: SkillSource) => digest(JSON.stringify(source)));

export function listingOf(skill: OfferedSkill, siblings: readonly OfferedSkill[]): Listing {
  const skills = [skill, ...siblings].sort((a, b) => (a.name < b.name ? -1 : 1));
  const id = digest(
    JSON.stringify(
      skills.map(({ name, description, source }) => [
        name,
        description,
        ...(source ? [digestOf(source)] : []),
      ]),
    ),
  );
  return { skill: skill.name, description: skill.description, skills, id };
}

/** The `rivals` of trials that are set against each other. A lone one has none. */
export function rivalsKey(trials: readonly Pick<Order, "listing" | "run">[]): string {
  return trials.length > 1 ? trials.map(({ listing, run }) => [listing.id, run]).join() : "";
}

/** Gets each trial from the run's own record, from the cache, or else from the agent. */
export class TrialRunner {
  /** Names that the agent loaded though they were not on offer. */
  readonly strangers = new Set<string>();
  /** How many of the scored trials ended in each way. */
  readonly endings = new Map<Ending | undefined, number>();
  lastError: string | null;
  readonly #parts: Parts;
  readonly #cacheKeyOf: (listingId: string) => string;
  readonly #earlier: Map<string, Trial>;
  readonly #nextRun = new Map<string, number>();
  #progress = { stage: "", done: 0, total: 0 };
  #failuresInARow = 0;
  #proven = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { name, model, fingerprint } = parts.agent;
    this.#cacheKeyOf = remembering((id: string) => digest(JSON.stringify([name, model, fingerprint]) + id));
    // A control that did not fire is run again, since the user has mended something.
    const usable = parts.earlier.trials.filter(({ purpose }) => purpose !== "control");
    const settled = [
      ...usable.filter(({ status }) => status === "given-up" && !parts.earlier.retryFailures),
      ...usable.filter(({ loaded }) => loaded),
    ];
    this.#earlier = new Map(settled.map((trial) => [keyOf(trial), trial.loaded && trialResult.parse(trial)]));
    this.lastError = settled.findLast(({ error }) => error)?.error ?? null;
  }

  /** Sets `count` trial numbers aside, and gives the first. */
  claimRuns({ skill, id }: Listing, query: string, count: number): number {
    const key = JSON.stringify([skill, id, query]);
    const first = this.#nextRun.get(key) ?? 0;
    this.#nextRun.set(key, first + count);
    return first;
  }

  /** Starts the trials in the order given. A trial that failed, or that the run did not reach, is null. */
  runAll(stage: string, purpose: Purpose, orders: readonly Order[]): Promise<Trial[]> {
    if (this.#progress.stage !== stage) this.#progress = { stage, done: 0, total: 0 };
    const progress = this.#progress;
    const advance = (done: number, total: number): void => {
      progress.done += done;
      progress.total += total;
      if (!this.#parts.stopper.stop) this.#parts.emit({ type: "progress", ...progress });
    };
    if (orders.length > 0) advance(0, orders.length);
    return Promise.all(
      orders.map(async ({ listing, item, run, sharedWith = [], rivals = "" }) => {
        const { skill, description, id } = listing;
        const trial = {
          stage,
          purpose,
          skill,
          ...(sharedWith.length > 0 && { sharedWith }),
          description,
          listing: id,
          caseId: item.id,
          query: item.query,
          run,
        };
        const earlier = this.#earlier.get(keyOf(trial));
        const result = earlier === undefined ? await this.#fetch(trial, listing.skills, rivals) : earlier;
        for (const name of result?.loaded ?? [])
          if (!isOffered(name, listing.skills)) this.strangers.add(name);
        if (result) this.endings.set(result.endedBy, (this.endings.get(result.endedBy) ?? 0) + 1);
        advance(1, 0);
        return result;
      }),
    );
  }

  async #fetch(trial: Identity, offered: readonly OfferedSkill[], rivals: string): Promise<Trial> {
    const { agent, caller, budget, emit, redact, timeout } = this.#parts;
    const { query, run, skill, sharedWith = [], purpose } = trial;
    const targets = [skill, ...sharedWith];
    const cache = purpose === "control" ? null : this.#parts.cache;
    // Where trials stop at their target, even those that ran to the end are a biased sample for another skill.
    const keys = cache && {
      listing: this.#cacheKeyOf(trial.listing),
      trial: digest(
        JSON.stringify([
          agent.stopsAtTarget ? targets.join("\n") : null,
          query,
          purpose,
          run,
          agent.rehearsal ? "" : rivals,
        ]),
      ),
    };
    const cached = keys && cache.get(keys.listing, keys.trial);
    if (cached) {
      budget.usage.cached++;
      const free = { error: null, costUsd: 0, unsureUsd: 0 };
      emit({ type: "trial", trial: { ...trial, status: "cached", ...cached, ...free } });
      return cached;
    }

    let attempt: ReturnType<Agent["trial"]> | undefined;
    return caller.call({
      counter: "trials",
      seconds: timeout,
      retries: agent.batched ? "few" : "many",
      attempt: async (call) => {
        attempt ??= agent.trial({ query, run, skills: offered }, targets);
        const result = await attempt(call);
        return {
          ...result,
          ...(result.trace && { trace: safeTrace(result.trace, redact) }),
          loaded: result.loaded.map((name) => (isOffered(name, offered) ? name : redact(name))),
        };
      },
      onEnd: (ended, result, firstFailure) => {
        emit({ type: "trial", trial: { ...trial, loaded: null, ...result, ...ended } });
        if (result && keys) cache.set(keys.listing, keys.trial, result);
        if (result) [this.#proven, this.#failuresInARow] = [true, 0];
        // A batch's failures all arrive at once, so they are no sign of an outage.
        if (isFailure(ended)) this.#noteFailure(ended.error, firstFailure && !agent.batched);
      },
    });
  }

  #noteFailure(error: string | null, isFirst: boolean): void {
    this.#parts.budget.usage.errors++;
    this.lastError = error;
    if (isFirst && ++this.#failuresInARow >= HOPELESS[this.#proven ? "proven" : "unproven"]) {
      const message = `Stopped, since ${this.#failuresInARow} trials in a row failed. The last: ${error}`;
      this.#parts.stopper.halt("errors", message);
    }
  }
}

function keyOf({ skill, listing, query, purpose, run }: Identity): string {
  return JSON.stringify([skill, listing, query, purpose, run]);
}

function isOffered(name: string, skills: readonly OfferedSkill[]): boolean {
  return skills.some((skill) => skill.name === name);
}
