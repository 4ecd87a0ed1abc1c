// Is the result better than without the skill?
import pLimit from "p-limit";
import type { Harness } from "../../agents/harness/harness.js";
import { inspect } from "../../agents/harness/inspection.js";
import { CHARACTERS_A_TOKEN, type Price, priceOfTokens } from "../../agents/prices.js";
import { InputError } from "../../core/errors.js";
import type { BehaviorCase, BehaviorResult, Skip } from "../../core/layer-documents.js";
import { isTooManyUnscored } from "../../core/outcomes.js";
import { didYouMean } from "../../core/suggestion.js";
import { firstNames } from "../../core/text.js";
import type { Run } from "../../engine/run.js";
import type { SkillFile } from "../../files/skill-file.js";
import { type PairedCase, runBothArms, whyUnscored } from "../both-arms.js";
import { nothingFound, type Selection } from "../finder.js";
import { finishCheck, type PreparedCheck } from "../run.js";
import { Copies } from "./copies.js";
import { findTasks } from "./find.js";
import { pluginEval } from "./plugin-eval.js";
import { type Prepared, preparer, type Settings } from "./preparing.js";
import { caseScores, summaries } from "./scores.js";
import type { Task } from "./task.js";
import { transcriptOf } from "./transcript.js";
import { resultOf, type TrialResult, trialResult } from "./trial.js";

/** A guess, for estimates: a trial reads its first request this many times over, allowing for the cache, and writes these tokens. */
const USUAL = { readings: 2, output: 2000, requestBytes: 70_000 };
const SECONDS = { task: 300, grading: 300 };

interface BehaviorOptions extends Settings {
  /** The names of the only cases to run. */
  case: string[];
  concurrency: number;
  out: string;
  siblingsOf(skill: SkillFile): SkillFile[];
  signal: AbortSignal;
  warn(message: string): void;
}

export async function prepareBehavior(
  selection: Selection,
  harness: Harness,
  options: BehaviorOptions,
): Promise<PreparedCheck> {
  const { runs, signal, warn } = options;
  const { found, skipped, paths } = findTasks(selection);
  if (found.length === 0)
    throw nothingFound(selection, "cases of behaviour", "a scenario beside a behaviors.yaml", skipped);
  const tasks = selectTasks(found, options.case);
  for (const task of found.filter((one) => !tasks.includes(one)))
    skipped.push(skipOf(task, "--case leaves it out"));

  const { standing, model, tariff, capture } = await inspect(
    harness,
    [],
    { price: null, capped: false },
    signal,
  );
  const { finder } = selection;
  const copies = new Copies(finder, options.siblingsOf, [options.out, ...paths], warn);
  const prepare = preparer({
    harness,
    copies,
    plugins: finder.plugins,
    settings: options,
    usualModel: model,
    signal,
    warn,
  });
  const all = await pLimit(options.concurrency).map(tasks, prepare);
  const runnable = all.filter((one) => one.skipped === null);
  skipped.unshift(...all.flatMap(skipsIn));

  const trialUsd = priceOfTrial(tariff.price, capture instanceof Error ? USUAL.requestBytes : capture.bytes);
  const trials = 2 * runs * runnable.length;
  return {
    agent: { name: "claude", model },
    plan: {
      cases: runnable.length,
      trials,
      likelyCostUsd: trialUsd && trialUsd * trials,
      ...standing,
      skipped,
    },
    async perform(run): Promise<BehaviorResult> {
      const trialCost = { dearestUsd: 0, guessUsd: trialUsd ?? 0 };
      const tried = await runBothArms(
        run,
        "behavior",
        runnable.map((one, index) => pairedCaseOf(one, index + 1, { harness, run, trialCost })),
      );
      const unscored: Skip[] = [];
      const cases = all.map((one): BehaviorCase => {
        const arms = tried[runnable.indexOf(one)] ?? null;
        const reason = arms && whyUnscored(arms, runs);
        if (reason) unscored.push(skipOf(one.task, reason));
        const { skill, name } = skipOf(one.task, "");
        return {
          skill,
          name,
          file: one.task.file,
          ...caseScores(one.checks, arms, { isScored: !reason, passBar: options.passBar }),
        };
      });
      const neverLoaded = cases
        .filter(({ lift, fired }) => lift && lift.value !== 0 && fired === 0)
        .map(({ name }) => name);
      if (neverLoaded.length > 0)
        warn(
          `The skill never loaded in ${firstNames(neverLoaded, 5)}, so the difference there is chance or a sibling's. Try "triggerfit eval".`,
        );
      const header = finishCheck(run, {
        anyScored: unscored.length < runnable.length,
        hasTooManyUnscored: isTooManyUnscored(unscored.length, runnable.length),
        failed: cases.some(({ status }) => status === "fail"),
        skipped: [...unscored, ...skipped],
      });
      const { passBar, judgeTier, judgeModel = null, allowTools } = options;
      return {
        ...header,
        kind: "behavior",
        settings: { runs, passBar, judgeTier, judgeModel, allowTools },
        cases,
        ...summaries(cases),
      };
    },
  };
}

function selectTasks(tasks: readonly Task[], wanted: readonly string[]): Task[] {
  const names = tasks.map(({ name }) => name);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `--case ${unknown}: there is no such case. ${didYouMean(unknown, names)}The cases are ${firstNames(names, 12)}.`,
    );
  return tasks.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}

function skipOf({ name, skills }: Task, reason: string): Skip {
  return { skill: skills.length === 1 ? skills[0].name : null, name, reason };
}

function skipsIn({ task, checks, skipped }: Prepared): Skip[] {
  return [
    ...(skipped === null ? [] : [skipOf(task, skipped)]),
    ...checks.flatMap((check) =>
      check.skipped === null ? [] : skipOf({ ...task, name: `${task.name}: ${check.name}` }, check.skipped),
    ),
  ];
}

function priceOfTrial(price: Price | null, requestBytes: number): number | null {
  return priceOfTokens(price, (USUAL.readings * requestBytes) / CHARACTERS_A_TOKEN, USUAL.output);
}

function pairedCaseOf(
  { task, checks, skills, tools, arms, setUp }: Prepared,
  number: number,
  {
    harness,
    run,
    trialCost,
  }: { harness: Harness; run: Run; trialCost: { dearestUsd: number; guessUsd: number } },
): PairedCase<TrialResult> {
  const graders = checks.filter(({ isRun }) => isRun).length;
  const stem = `${number}-${task.name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}`;
  return {
    name: task.name,
    setUp,
    result: trialResult,
    seconds: (task.execution.timeout_seconds ?? SECONDS.task) + SECONDS.grading,
    retries: "none",
    createAttempt: (arm, index) => async (call) => {
      // A trial cannot be stopped halfway and still be scored, so the limit is held between trials.
      const usd = trialCost.dearestUsd || trialCost.guessUsd;
      const reservation = await call.reserve(usd, usd);
      const evaluated = await pluginEval(harness, arms[arm], call.signal);
      if (evaluated instanceof Error) throw evaluated;
      reservation.settle(evaluated.costUsd);
      trialCost.dearestUsd = Math.max(trialCost.dearestUsd, evaluated.costUsd);
      run.emit({
        type: "transcript",
        name: `${stem}-${arm}-${index + 1}.jsonl`,
        text: run.redact(evaluated.trace),
      });
      return resultOf(evaluated, transcriptOf(harness, evaluated.trace, arms[arm].prompt, skills), {
        skills,
        tools,
        graders,
      });
    },
  };
}
