// Tries each case with the skill and without it.
import type { z } from "zod";
import { CHECK_ARMS, type CheckArm, type CheckTrial } from "../core/schema/check-documents.js";
import { isFailure } from "../core/schema/records.js";
import { sum } from "../core/scoring/metrics.js";
import type { CallRequest } from "../engine/calls/executor.js";
import type { Run } from "../engine/run.js";
import { digest } from "../util/digest.js";
import { groupBy } from "../util/group-by.js";

export interface PairedCase<Result> extends Pick<CallRequest<Result>, "seconds" | "retries"> {
  name: string;
  /** All that its results depend on. A resumed run keeps a trial only while this is the same. */
  setUp: unknown;
  result: z.ZodType<Result>;
  createAttempt(arm: CheckArm, trialIndex: number): CallRequest<Result>["attempt"];
}

export interface ArmTrials<Result> {
  results: Result[];
  /** The last error of each trial that has no result. One that a stop kept from running is not here. */
  errors: string[];
  costUsd: number;
}

/** The arms take turns, so that a limit or a change at the server cannot fall on one alone. */
export function runBothArms<Result>(
  run: Run,
  stage: string,
  cases: readonly PairedCase<Result>[],
): Promise<Record<CheckArm, ArmTrials<Result>>[]> {
  const { runs } = run.settings;
  const earlier = groupBy(run.history.checkTrials ?? [], ({ key }) => key);
  const total = cases.length * runs * CHECK_ARMS.length;
  let done = 0;
  run.emit({ type: "progress", stage, done, total });
  return Promise.all(
    cases.map(async (one) => {
      const setUp = digest(JSON.stringify([one.name, one.setUp]));
      const none = (): ArmTrials<Result> => ({ results: [], errors: [], costUsd: 0 });
      const arms = { with: none(), without: none() };
      const trials = Array.from({ length: runs }, (_, index) =>
        (index % 2 === 0 ? CHECK_ARMS : CHECK_ARMS.toReversed()).map(async (arm) => {
          const label = { key: `${setUp}-${arm}-${index}`, case: one.name, arm, run: index };
          const { result, attempts } = await runTrial(run, one, label, earlier.get(label.key) ?? []);
          const error = attempts.findLast(isFailure)?.error;
          arms[arm].costUsd += sum(attempts.map(({ costUsd }) => costUsd));
          if (result !== null) arms[arm].results.push(result);
          else if (error) arms[arm].errors.push(error);
          run.emit({ type: "progress", stage, done: ++done, total });
        }),
      );
      await Promise.all(trials.flat());
      return arms;
    }),
  );
}

/** A case is scored in both arms or in neither, and needs half of its trials in each. Gives why it is not. */
export function whyUnscored(arms: Record<CheckArm, ArmTrials<unknown>>, runs: number): string | null {
  const short = CHECK_ARMS.find((arm) => 2 * arms[arm].results.length < runs);
  if (!short) return null;
  const [error] = arms[short].errors;
  return error ? `its trials ${short} the skill failed: ${error}` : "the run stopped first";
}

async function runTrial<Result>(
  run: Run,
  { seconds, retries, result: schema, createAttempt }: PairedCase<Result>,
  label: Pick<CheckTrial, "key" | "case" | "arm" | "run">,
  earlier: readonly CheckTrial[],
): Promise<{ result: Result | null; attempts: CheckTrial[] }> {
  const attempts = [...earlier];
  const saved = schema.safeParse(attempts.find(({ status }) => status === "done")?.result).data;
  const result =
    saved ??
    (await run.executor.call({
      counter: "trials",
      seconds,
      retries,
      attempt: createAttempt(label.arm, label.run),
      onEnd: (ended, value) => {
        const trial = { ...label, ...ended, result: value };
        attempts.push(trial);
        run.emit({ type: "check-trial", trial });
      },
    }));
  return { result, attempts };
}
