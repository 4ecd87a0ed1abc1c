import { DEFAULTS } from "../core/defaults.js";
import { type RunHeader, SCHEMA_VERSION } from "../core/documents.js";
import { runIdAt } from "../core/run-id.js";
import type { Redact } from "../core/secrets.js";
import type { TrialSettings } from "../core/settings.js";
import { dollars } from "../core/text.js";
import { VERSION } from "../core/version.js";
import { Budget } from "./budget.js";
import { Caller } from "./caller.js";
import { Stopper } from "./stopper.js";
import { Throttle } from "./throttle.js";

interface BaseOptions {
  settings: Pick<TrialSettings, "maxTrials" | "maxCostUsd" | "concurrency">;
  paid: boolean;
  signal: AbortSignal | undefined;
  redact: Redact;
  resumes: Pick<RunHeader, "id" | "startedAt"> | null | undefined;
  /** The calls that a resumed run has made already. */
  history: ConstructorParameters<typeof Budget>[1];
  /** Runs that come before it, and use up the same limits. */
  after?: readonly Budget[] | undefined;
}

type Head = Pick<
  RunHeader,
  "schemaVersion" | "triggerfitVersion" | "id" | "startedAt" | "stoppedBy" | "usage"
>;

/** What every run has: an id, and calls that keep to its limits. */
export abstract class BaseRun {
  readonly id: string;
  readonly startedAt: string;
  readonly stopper: Stopper;
  readonly budget: Budget;
  readonly caller: Caller;

  constructor({ settings, paid, signal, redact, resumes, history, after }: BaseOptions) {
    const { maxTrials = paid ? DEFAULTS.paidTrials : null, maxCostUsd = null, concurrency } = settings;
    const stopper = new Stopper(signal);
    this.startedAt = resumes?.startedAt ?? new Date().toISOString();
    this.id = resumes?.id ?? runIdAt(this.startedAt);
    this.stopper = stopper;
    this.budget = new Budget({ maxTrials, maxCostUsd }, history, stopper, after);
    this.caller = new Caller({
      budget: this.budget,
      throttle: new Throttle(concurrency, stopper),
      stopper,
      redact,
    });
  }

  abstract warn(message: string): void;

  /** Ends the calls, and warns of a stop. */
  protected close(costIsKnown: boolean): Head {
    const { usage, unsureUsd } = this.budget;
    this.stopper.close();
    const { stop } = this.stopper;
    if (unsureUsd > 0) {
      this.warn(
        `Some requests ended without a bill. They are left out of the cost, and may add up to ${dollars(unsureUsd)}.`,
      );
    }
    if (stop) this.warn(stop.message);
    return {
      schemaVersion: SCHEMA_VERSION,
      triggerfitVersion: VERSION,
      id: this.id,
      startedAt: this.startedAt,
      stoppedBy: stop?.cause ?? null,
      usage: { ...usage, costUsd: costIsKnown ? Number(usage.costUsd.toFixed(8)) : null },
    };
  }
}
