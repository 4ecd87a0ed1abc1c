import { DEFAULTS } from "../core/defaults.js";
import type { Agent, TrialCache } from "../core/ports.js";
import { newRunIdentity, type RunIdentity } from "../core/run-id.js";
import { type RunHeader, SCHEMA_VERSION } from "../core/schema/documents.js";
import type { RunEvent } from "../core/schema/events.js";
import type { Plan } from "../core/schema/plan.js";
import type { History } from "../core/schema/records.js";
import type { TrialSettings } from "../core/schema/settings.js";
import { VERSION } from "../core/version.js";
import { Warnings } from "../core/warnings.js";
import { createRedactor, type Redact } from "../util/secrets.js";
import { formatUsd } from "../util/text.js";
import { Budget } from "./calls/budget.js";
import { Executor } from "./calls/executor.js";
import { Stopper } from "./calls/stopper.js";
import { Throttle } from "./calls/throttle.js";
import { TrialRunner } from "./trials/runner.js";

/** A run whose input has been checked. Nothing is called or spent before `perform`. */
export interface PreparedRun<Document, RunPlan = Plan> {
  plan: RunPlan;
  /** Looks at what the agent lists, which is free, and throws if that makes the run pointless. */
  check(): Promise<void>;
  perform(): Promise<Document>;
}

interface RunParts {
  agent: Agent;
  settings: TrialSettings;
  identity?: RunIdentity;
  /** What a stopped run had done. It is played again from the start, on the answers that it already has. */
  history?: History | undefined;
  signal?: AbortSignal | undefined;
  onEvent?: (event: RunEvent) => void;
  warnings?: Warnings;
  cache?: TrialCache | null;
  redact?: Redact;
  /** Runs that come before it, and use up the same limits. */
  after?: readonly Budget[] | undefined;
}

type CommonHeader = Pick<
  RunHeader,
  "schemaVersion" | "triggerfitVersion" | "id" | "startedAt" | "stoppedBy" | "usage"
>;

/** What every command that calls a model works with: its limits, its calls, its events and its warnings. */
export class Run {
  readonly identity: RunIdentity;
  readonly agent: Agent;
  readonly settings: TrialSettings;
  readonly history: History;
  readonly stopper: Stopper;
  readonly budget: Budget;
  readonly executor: Executor;
  readonly trials: TrialRunner;
  readonly warnings: Warnings;
  readonly redact: Redact;
  readonly emit: (event: RunEvent) => void;
  /** The skill that warnings are about, where a run takes several in turn. */
  topic: string | null = null;

  constructor(options: RunParts) {
    const {
      agent,
      history = { trials: [], proposals: [] },
      redact = createRedactor([]),
      cache = null,
    } = options;
    // Enough trials at a time to keep every thread of the embedding model busy.
    const settings = agent.rehearsal
      ? { ...options.settings, runs: 1, concurrency: 16, exhaustive: true }
      : options.settings;
    const { maxTrials = agent.paid ? DEFAULTS.paidTrials : null, maxCostUsd = null, timeout } = settings;
    const emit = options.onEvent ?? (() => {});
    const stopper = new Stopper(options.signal);
    const budget = new Budget({ maxTrials, maxCostUsd }, history, stopper, options.after);
    const throttle = new Throttle(agent.batched ? Infinity : settings.concurrency, stopper);
    const executor = new Executor({ budget, throttle, stopper, redact });

    this.identity = options.identity ?? newRunIdentity();
    this.agent = agent;
    this.settings = settings;
    this.history = history;
    this.stopper = stopper;
    this.budget = budget;
    this.executor = executor;
    this.trials = new TrialRunner({
      agent,
      timeout,
      executor,
      budget,
      stopper,
      cache,
      history,
      redact,
      emit,
    });
    this.warnings = options.warnings ?? new Warnings();
    this.redact = redact;
    this.emit = emit;
  }

  get stopped(): boolean {
    return this.stopper.stop !== null;
  }

  warn(text: string): void {
    this.warnings.add(this.topic === null || text.includes(this.topic) ? text : `${this.topic}: ${text}`);
  }

  /** Ends the calls, warns of a stop, and gives the fields that every kind of result starts with. */
  close(costIsKnown: boolean): CommonHeader {
    const { usage, unsureUsd } = this.budget;
    this.stopper.close();
    const { stop } = this.stopper;
    if (unsureUsd > 0) {
      this.warn(
        `Some requests ended without a bill. They are left out of the cost, and may add up to ${formatUsd(unsureUsd)}.`,
      );
    }
    if (stop) this.warn(stop.message);
    return {
      schemaVersion: SCHEMA_VERSION,
      triggerfitVersion: VERSION,
      id: this.identity.id,
      startedAt: this.identity.startedAt,
      stoppedBy: stop?.cause ?? null,
      usage: { ...usage, costUsd: costIsKnown ? Number(usage.costUsd.toFixed(8)) : null },
    };
  }
}
