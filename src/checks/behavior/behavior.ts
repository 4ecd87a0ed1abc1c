// Is the result better than without the skill?
import pLimit from "p-limit";
import type { Harness } from "../../agents/harness/harness.js";
import { inspect } from "../../agents/harness/inspection.js";
import { CHARACTERS_PER_TOKEN, type Price, priceOfTokens } from "../../agents/prices.js";
import { InputError } from "../../core/errors.js";
import type { BehaviorCase, BehaviorResult, Skip } from "../../core/schema/check-documents.js";
import { isTooManyUnscored } from "../../core/scoring/outcomes.js";
import type { Run } from "../../engine/run.js";
import type { SkillFile } from "../../files/skills/skill-file.js";
import { didYouMean } from "../../util/did-you-mean.js";
import { firstNames } from "../../util/text.js";
import { type PairedCase, runBothArms, whyUnscored } from "../both-arms.js";
import { finishCheck, type PreparedCheck } from "../check.js";
import { nothingFoundError, type SkillSelection } from "../finder.js";
import { findBehaviorTasks } from "./find.js";
import { runPluginEval } from "./plugin-eval.js";
import { type BehaviorSettings, createTaskPreparer, type PreparedTask } from "./prepare.js";
import { scoreCase, summarizeBySkill } from "./scores.js";
import type { BehaviorTask } from "./task.js";
import { parseTranscript } from "./transcript.js";
import { TrialFiles } from "./trial-files.js";
import { type BehaviorTrialResult, behaviorTrialResult, toTrialResult } from "./trial-result.js";

/** A guess, for estimates: a trial reads its first request this many times over, allowing for the cache, and writes these tokens. */
const USUAL = { readings: 2, output: 2000, requestBytes: 70_000 };
const SECONDS = { task: 300, grading: 300 };

interface BehaviorOptions extends BehaviorSettings {
  /** The names of the only cases to run. */
  case: string[];
  concurrency: number;
  out: string;
  siblingsOf(skill: SkillFile): SkillFile[];
  signal: AbortSignal;
  warn(message: string): void;
}

export async function prepareBehavior(
  selection: SkillSelection,
  harness: Harness,
  options: BehaviorOptions,
): Promise<PreparedCheck> {
  const { runs, signal, warn } = options;
  const { found, skipped, paths } = findBehaviorTasks(selection);
  if (found.length === 0)
    throw nothingFoundError(selection, "cases of behaviour", "a scenario beside a behaviors.yaml", skipped);
  const tasks = selectTasks(found, options.case);
  for (const task of found.filter((one) => !tasks.includes(one)))
    skipped.push(skipOf(task, "--case leaves it out"));

  const { status, model, pricing, capture } = await inspect(
    harness,
    [],
    { price: null, capped: false },
    signal,
  );
  const { finder } = selection;
  const trialFiles = new TrialFiles(finder, options.siblingsOf, [options.out, ...paths], warn);
  const prepare = createTaskPreparer({
    harness,
    trialFiles,
    plugins: finder.plugins,
    settings: options,
    defaultModel: model,
    signal,
    warn,
  });
  const all = await pLimit(options.concurrency).map(tasks, prepare);
  const runnable = all.filter((one) => one.skipped === null);
  skipped.unshift(...all.flatMap(skipsIn));

  const trialUsd = priceOfTrial(pricing.price, capture instanceof Error ? USUAL.requestBytes : capture.bytes);
  const trials = 2 * runs * runnable.length;
  return {
    agent: { name: "claude", model },
    plan: {
      cases: runnable.length,
      trials,
      likelyCostUsd: trialUsd && trialUsd * trials,
      ...status,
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
          ...scoreCase(one.checks, arms, { isScored: !reason, passBar: options.passBar }),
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
        ...summarizeBySkill(cases),
      };
    },
  };
}

function selectTasks(tasks: readonly BehaviorTask[], wanted: readonly string[]): BehaviorTask[] {
  const names = tasks.map(({ name }) => name);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `--case ${unknown}: there is no such case. ${didYouMean(unknown, names)}The cases are ${firstNames(names, 12)}.`,
    );
  return tasks.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}

function skipOf({ name, skills }: BehaviorTask, reason: string): Skip {
  return { skill: skills.length === 1 ? skills[0].name : null, name, reason };
}

function skipsIn({ task, checks, skipped }: PreparedTask): Skip[] {
  return [
    ...(skipped === null ? [] : [skipOf(task, skipped)]),
    ...checks.flatMap((check) =>
      check.skipped === null ? [] : skipOf({ ...task, name: `${task.name}: ${check.name}` }, check.skipped),
    ),
  ];
}

function priceOfTrial(price: Price | null, requestBytes: number): number | null {
  return priceOfTokens(price, (USUAL.readings * requestBytes) / CHARACTERS_PER_TOKEN, USUAL.output);
}

function pairedCaseOf(
  { task, checks, skills, tools, arms, setUp }: PreparedTask,
  position: number,
  {
    harness,
    run,
    trialCost,
  }: { harness: Harness; run: Run; trialCost: { dearestUsd: number; guessUsd: number } },
): PairedCase<BehaviorTrialResult> {
  const graders = checks.filter(({ isGraded }) => isGraded).length;
  const stem = `${position}-${task.name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}`;
  return {
    name: task.name,
    setUp,
    result: behaviorTrialResult,
    seconds: (task.execution.timeout_seconds ?? SECONDS.task) + SECONDS.grading,
    retries: "none",
    createAttempt: (arm, index) => async (call) => {
      // A trial cannot be stopped halfway and still be scored, so the limit is held between trials.
      const usd = trialCost.dearestUsd || trialCost.guessUsd;
      const reservation = await call.reserve(usd, usd);
      const evaluated = await runPluginEval(harness, arms[arm], call.signal);
      if (evaluated instanceof Error) throw evaluated;
      reservation.settle(evaluated.costUsd);
      trialCost.dearestUsd = Math.max(trialCost.dearestUsd, evaluated.costUsd);
      run.emit({
        type: "transcript",
        name: `${stem}-${arm}-${index + 1}.jsonl`,
        text: run.redact(evaluated.trace),
      });
      return toTrialResult(evaluated, parseTranscript(harness, evaluated.trace, arms[arm].prompt, skills), {
        skills,
        tools,
        graders,
      });
    },
  };
}
