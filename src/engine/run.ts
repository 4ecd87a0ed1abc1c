import { faultTexts, reviewCases } from "../core/case-review.js";
import { prepareCases, type TriggerCase } from "../core/cases.js";
import { DEFAULTS } from "../core/defaults.js";
import { type CaseResult, type RunHeader, SCHEMA_VERSION } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { isScored, statusOf, tooManyUnscored } from "../core/outcomes.js";
import type { Plan } from "../core/plan.js";
import type { Agent, TrialCache } from "../core/ports.js";
import type { History } from "../core/records.js";
import { runIdAt } from "../core/run-id.js";
import { type Redact, redactor } from "../core/secrets.js";
import type { TrialSettings } from "../core/settings.js";
import type { Subject } from "../core/subject.js";
import { dollars, excerpt, plural } from "../core/text.js";
import { Budget } from "./budget.js";
import { Caller } from "./caller.js";
import { Stopper } from "./stopper.js";
import { Throttle } from "./throttle.js";
import { TrialRunner } from "./trial-runner.js";

/** A run whose input has been checked. Nothing is called or spent before `perform`. */
export interface Work<Document> {
  plan: Plan;
  /** Looks at what the agent lists, which is free, and throws if that makes the run pointless. */
  check(): Promise<void>;
  perform(): Promise<Document>;
}

export interface RunOptions {
  agent: Agent;
  settings: TrialSettings;
  signal?: AbortSignal | undefined;
  onEvent?: (event: RunEvent) => void;
  cache?: TrialCache | null;
  redact?: Redact;
  /** A stopped run to go on with. It is played again from the start, on the answers that it already has. */
  resumes?: (History & Pick<RunHeader, "id" | "startedAt">) | null;
  /** Runs that come before it, and use up the same limits. */
  after?: readonly Budget[];
}

/** What `eval`, `compare` and `optimize` share: an id, calls, warnings and the head of the document. */
export class Run {
  readonly id: string;
  readonly startedAt: string;
  readonly agent: Agent;
  readonly settings: TrialSettings;
  readonly history: History;
  readonly stopper: Stopper;
  readonly budget: Budget;
  readonly caller: Caller;
  readonly trials: TrialRunner;
  readonly redact: Redact;
  readonly emit: (event: RunEvent) => void;
  /** The skill that warnings are about, where a run takes several in turn. */
  topic: string | null = null;
  readonly #warnings = new Set<string>();

  constructor(options: RunOptions) {
    const { agent, settings, signal, resumes, cache = null, redact = redactor([]) } = options;
    this.startedAt = resumes?.startedAt ?? new Date().toISOString();
    this.id = resumes?.id ?? runIdAt(this.startedAt);
    this.agent = agent;
    this.redact = redact;
    // Enough trials at a time to keep every thread of the embedding model busy.
    this.settings = agent.rehearsal ? { ...settings, runs: 1, concurrency: 16, exhaustive: true } : settings;
    this.history = resumes ?? { trials: [], proposals: [] };
    this.emit = options.onEvent ?? (() => {});

    const { maxTrials = agent.paid ? DEFAULTS.paidTrials : null, maxCostUsd = null } = settings;
    const stopper = new Stopper(signal);
    const budget = new Budget({ maxTrials, maxCostUsd }, this.history, stopper, options.after);
    const throttle = new Throttle(agent.batched ? Infinity : this.settings.concurrency, stopper);
    const caller = new Caller({ budget, throttle, stopper, redact });
    [this.stopper, this.budget, this.caller] = [stopper, budget, caller];
    this.trials = new TrialRunner({
      agent,
      timeout: settings.timeout,
      caller,
      budget,
      stopper,
      cache,
      earlier: this.history,
      redact,
      emit: this.emit,
    });
  }

  get stopped(): boolean {
    return this.stopper.stop !== null;
  }

  warn(text: string): void {
    const message = this.topic === null || text.includes(this.topic) ? text : `${this.topic}: ${text}`;
    if (this.#warnings.has(message)) return;
    this.#warnings.add(message);
    this.emit({ type: "warning", message });
  }

  prepare({ skill, siblings, cases }: Subject<TriggerCase>): Subject {
    if (cases.length === 0) throw new InputError(`${skill.name} has no cases. Give it at least one.`);
    const names = siblings.map(({ name }) => name);
    for (const text of faultTexts(skill.name, reviewCases(skill.name, cases, names))) this.warn(text);
    return { skill, siblings, cases: prepareCases(cases, names) };
  }

  /** Ends the run. Each of `measured` is a set of results that the document's conclusions rest on. */
  finish(plan: Plan, measured: readonly (readonly CaseResult[])[], undecided = false): RunHeader {
    this.stopper.close();
    const { stop } = this.stopper;
    const stoppedBy = stop?.cause ?? null;
    this.#warnOfFaults(measured.flat(), measured.some(tooManyUnscored));
    const { name, model, rehearsal } = this.agent;
    const { runs, threshold, seed, exhaustive } = this.settings;
    const { usage } = this.budget;
    return {
      schemaVersion: SCHEMA_VERSION,
      id: this.id,
      startedAt: this.startedAt,
      status: statusOf(measured, stoppedBy, undecided),
      stoppedBy,
      agent: { name, model },
      rehearsal,
      settings: { runs, threshold, seed, exhaustive },
      usage: { ...usage, costUsd: plan.likelyCostUsd === null ? null : Number(usage.costUsd.toFixed(8)) },
      gates: [],
      warnings: [...this.#warnings],
    };
  }

  #warnOfFaults(results: readonly CaseResult[], untrusted: boolean): void {
    const { lastError, strangers } = this.trials;
    const { usage, unsureUsd } = this.budget;
    if (strangers.size > 0) {
      this.warn(
        `The agent loaded skills that were not on offer: ${excerpt([...strangers].sort().join(", "), 200)}. They count as other skills.${this.agent.listing ? "" : " Check that it gives names exactly as listed."}`,
      );
    }
    if (unsureUsd > 0) {
      this.warn(
        `Some requests ended without a bill. They are left out of the cost, and may add up to ${dollars(unsureUsd)}.`,
      );
    }
    if (this.stopper.stop) {
      this.warn(this.stopper.stop.message);
    } else if (lastError !== null) {
      const unscored = new Set(results.flatMap((result) => (isScored(result) ? [] : result.id)));
      const left = unscored.size > 0 ? ` and ${plural(unscored.size, "case")} stayed unscored` : "";
      this.warn(
        `${plural(usage.errors, "trial")} failed${left}. Failures are never scored. The last: ${lastError}`,
      );
      if (untrusted) this.warn("More than a tenth of the cases are unscored. Mend the cause, and go on.");
    }
  }
}
