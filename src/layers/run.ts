// What the three commands share: recorded trials in two arms, and the head of the document.
import type { z } from "zod";
import { digest } from "../core/digest.js";
import { groupedBy } from "../core/grouping.js";
import {
  ARMS,
  type Arm,
  type LayerDocument,
  type LayerHeader,
  type LayerPlan,
  type LayerTrial,
  type Skip,
} from "../core/layer-documents.js";
import { sum } from "../core/metrics.js";
import { statusFrom } from "../core/outcomes.js";
import { isFailure } from "../core/records.js";
import type { Redact } from "../core/secrets.js";
import type { TrialSettings } from "../core/settings.js";
import { plural } from "../core/text.js";
import { BaseRun } from "../engine/base-run.js";
import type { Task } from "../engine/caller.js";

/** A command whose input has been checked. Nothing is spent before `perform`. */
export interface LayerWork {
  agent: LayerHeader["agent"];
  /** Null if no model is called. */
  plan: LayerPlan | null;
  perform(run: LayerRun): Promise<LayerDocument>;
}

interface LayerRunOptions {
  work: Omit<LayerWork, "perform">;
  settings: TrialSettings;
  signal: AbortSignal;
  redact: Redact;
  resumes: (Pick<LayerHeader, "id" | "startedAt"> & { trials: readonly LayerTrial[] }) | null;
  record(trial: LayerTrial): void;
  /** Saves a trial's transcript under this file name. */
  keep(name: string, text: string): void;
  progress(done: number, total: number): void;
  warn(message: string): void;
}

/** One case, to be tried with the skill and without it. */
export interface Pairing<Result> extends Pick<Task<Result>, "seconds" | "retries"> {
  name: string;
  /** All that its results depend on. A resumed run keeps a trial only while this is the same. */
  setUp: unknown;
  result: z.ZodType<Result>;
  attempter(arm: Arm, run: number): Task<Result>["attempt"];
}

export interface ArmTrials<Result> {
  results: Result[];
  /** The last error of each trial that has no result. One that a stop kept from running is not here. */
  errors: string[];
  costUsd: number;
}

/** How a layer's own part of the document came out. */
interface Conclusion {
  anyScored: boolean;
  /** Whether errors left more than a tenth of the cases unscored. */
  isSpoilt: boolean;
  failed: boolean;
  skipped: Skip[];
}

export class LayerRun extends BaseRun {
  readonly #options: LayerRunOptions;
  readonly #earlier: Map<string, LayerTrial[]>;
  #lastError: string | null = null;

  constructor(options: LayerRunOptions) {
    const trials = options.resumes?.trials ?? [];
    super({ ...options, paid: options.work.plan !== null, history: { trials, proposals: [] } });
    this.#earlier = groupedBy(trials, ({ key }) => key);
    this.#options = options;
  }

  warn(message: string): void {
    this.#options.warn(message);
  }

  keep(name: string, transcript: string): void {
    this.#options.keep(name, this.#options.redact(transcript));
  }

  /** The arms take turns, so that a limit or a change at the server cannot fall on one alone. */
  inBothArms<Result>(pairings: readonly Pairing<Result>[]): Promise<Record<Arm, ArmTrials<Result>>[]> {
    const { settings, progress } = this.#options;
    const total = pairings.length * settings.runs * ARMS.length;
    let done = 0;
    progress(done, total);
    return Promise.all(
      pairings.map(async (pairing) => {
        const setUp = digest(JSON.stringify([pairing.name, pairing.setUp]));
        const none = (): ArmTrials<Result> => ({ results: [], errors: [], costUsd: 0 });
        const arms = { with: none(), without: none() };
        const trials = Array.from({ length: settings.runs }, (_, run) =>
          (run % 2 === 0 ? ARMS : ARMS.toReversed()).map(async (arm) => {
            await this.#trial(
              pairing,
              { key: `${setUp}-${arm}-${run}`, case: pairing.name, arm, run },
              arms[arm],
            );
            progress(++done, total);
          }),
        );
        await Promise.all(trials.flat());
        return arms;
      }),
    );
  }

  finish({ anyScored, isSpoilt, failed, skipped }: Conclusion): LayerHeader {
    const { work } = this.#options;
    // Claude Code reports the bill of a task, also on a model whose price is not known beforehand.
    const head = this.close(work.plan?.likelyCostUsd !== null || this.budget.usage.costUsd > 0);
    if (head.stoppedBy === null && this.#lastError !== null)
      this.warn(
        `${plural(head.usage.errors, "trial")} failed. Failures are never scored. The last: ${this.#lastError}`,
      );
    const status = statusFrom(head.stoppedBy, { anyScored, isSpoilt });
    return {
      ...head,
      status,
      agent: work.agent,
      rehearsal: false,
      ok: status === "complete" && !failed,
      skipped,
      warnings: [],
    };
  }

  async #trial<Result>(
    { seconds, retries, result: schema, attempter }: Pairing<Result>,
    label: Pick<LayerTrial, "key" | "case" | "arm" | "run">,
    into: ArmTrials<Result>,
  ): Promise<void> {
    const attempts = [...(this.#earlier.get(label.key) ?? [])];
    const kept = schema.safeParse(attempts.find(({ status }) => status === "done")?.result).data;
    const result =
      kept ??
      (await this.caller.call({
        counter: "trials",
        seconds,
        retries,
        attempt: attempter(label.arm, label.run),
        onEnd: (ended, value) => {
          const trial = { ...label, ...ended, result: value };
          attempts.push(trial);
          this.#options.record(trial);
          if (!isFailure(ended)) return;
          this.budget.usage.errors++;
          this.#lastError = ended.error;
        },
      }));
    into.costUsd += sum(attempts.map(({ costUsd }) => costUsd));
    const error = attempts.findLast(isFailure)?.error;
    if (result !== null) into.results.push(result);
    else if (error) into.errors.push(error);
  }
}

/** A case is scored in both arms or in neither, and needs half of its trials in each. Gives why it is not. */
export function whyUnscored(arms: Record<Arm, ArmTrials<unknown>>, runs: number): string | null {
  const short = ARMS.find((arm) => 2 * arms[arm].results.length < runs);
  if (!short) return null;
  const [error] = arms[short].errors;
  return error ? `its trials ${short} the skill failed: ${error}` : "the run stopped first";
}
