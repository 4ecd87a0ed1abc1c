import { faultTexts, reviewCases } from "../core/case-review.js";
import { prepareCases, type TriggerCase } from "../core/cases.js";
import type { CaseResult, RunHeader } from "../core/documents.js";
import { InputError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { isScored, statusOf, tooManyUnscored } from "../core/outcomes.js";
import type { Plan } from "../core/plan.js";
import type { Agent, TrialCache } from "../core/ports.js";
import type { History } from "../core/records.js";
import { type Redact, redactor } from "../core/secrets.js";
import type { TrialSettings } from "../core/settings.js";
import type { Subject } from "../core/subject.js";
import { excerpt, plural } from "../core/text.js";
import { BaseRun } from "./base-run.js";
import type { Budget } from "./budget.js";
import { endingWarnings } from "./ending-warnings.js";
import { TrialRunner } from "./trials/runner.js";

/** A run whose input has been checked. Nothing is called or spent before `perform`. */
export interface Work<Document> {
  plan: Plan;
  /** Looks at what the agent lists, which is free, and throws if that makes the run pointless. */
  check(): Promise<void>;
  perform(): Promise<Document>;
}

interface RunOptions {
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

/** What `eval`, `compare` and `optimize` share: trials, warnings and the head of the document. */
export class Run extends BaseRun {
  readonly agent: Agent;
  readonly settings: TrialSettings;
  readonly history: History;
  readonly trials: TrialRunner;
  readonly redact: Redact;
  readonly emit: (event: RunEvent) => void;
  /** The skill that warnings are about, where a run takes several in turn. */
  topic: string | null = null;
  readonly #warnings = new Set<string>();

  constructor(options: RunOptions) {
    const { agent, signal, resumes, after, cache = null, redact = redactor([]) } = options;
    // Enough trials at a time to keep every thread of the embedding model busy.
    const settings = agent.rehearsal
      ? { ...options.settings, runs: 1, concurrency: 16, exhaustive: true }
      : options.settings;
    const history = resumes ?? { trials: [], proposals: [] };
    const concurrency = agent.batched ? Infinity : settings.concurrency;
    super({
      settings: { ...settings, concurrency },
      paid: agent.paid,
      signal,
      redact,
      resumes,
      history,
      after,
    });
    this.agent = agent;
    this.redact = redact;
    this.settings = settings;
    this.history = history;
    this.emit = options.onEvent ?? (() => {});
    const { caller, budget, stopper } = this;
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
    const head = this.close(plan.likelyCostUsd !== null);
    this.#warnOfFaults(measured.flat(), measured.some(tooManyUnscored));
    const { name, model, rehearsal } = this.agent;
    const { runs, threshold, seed, exhaustive } = this.settings;
    for (const text of endingWarnings(this.trials.endings, this.agent.paid)) this.warn(text);
    return {
      ...head,
      status: statusOf(measured, head.stoppedBy, undecided),
      agent: { name, model },
      rehearsal,
      settings: { runs, threshold, seed, exhaustive },
      gates: [],
      warnings: [...this.#warnings],
    };
  }

  #warnOfFaults(results: readonly CaseResult[], untrusted: boolean): void {
    const { lastError, strangers } = this.trials;
    const { usage } = this.budget;
    if (strangers.size > 0) {
      this.warn(
        `The agent loaded skills that were not on offer: ${excerpt([...strangers].sort().join(", "), 200)}. They count as other skills.${this.agent.listing ? "" : " Check that it gives names exactly as listed."}`,
      );
    }
    if (!this.stopped && lastError !== null) {
      const unscored = new Set(results.flatMap((result) => (isScored(result) ? [] : result.id)));
      const left = unscored.size > 0 ? ` and ${plural(unscored.size, "case")} stayed unscored` : "";
      this.warn(
        `${plural(usage.errors, "trial")} failed${left}. Failures are never scored. The last: ${lastError}`,
      );
      if (untrusted)
        this.warn(
          "More than a tenth of the cases, or most of the positives or negatives, are unscored. Mend the cause, and go on.",
        );
    }
  }
}
