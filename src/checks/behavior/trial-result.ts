import { z } from "zod";
import { LOGIN_CURE } from "../../agents/claude/login.js";
import type { StagedSkill } from "../../agents/harness/adapter.js";
import { classifyHttpError } from "../../agents/model-errors.js";
import { TransientError } from "../../core/errors.js";
import type { PluginEvalOutput } from "./plugin-eval.js";
import type { TrialTranscript } from "./transcript.js";

/**
 * A grader that throws is an error.
 * The exception is a file that the agent never wrote, which is a real failure.
 */
const GRADER_ERROR = /^grader threw: (?!.*does not exist)/s;

export const behaviorTrialResult = z.object({
  fired: z.boolean(),
  /** For each grader that was run, why it failed, or null. */
  failures: z.array(z.string().nullable()),
});

export type BehaviorTrialResult = z.infer<typeof behaviorTrialResult>;

/**
 * Throws for a trial that ended in an error.
 * `claude plugin eval` would score it 0, which would distort the lift.
 */
export function toTrialResult(
  output: PluginEvalOutput,
  { offered, loaded, failure, wasAnswered }: TrialTranscript,
  expected: { skills: readonly StagedSkill[]; tools: readonly string[]; graders: number },
): BehaviorTrialResult {
  const { aborted, error, graders, costUsd, judgeCostUsd, skippedPaidGraders } = output;
  const fired = expected.skills.some(({ name }) => loaded.has(name));
  if (aborted)
    return {
      fired,
      failures: Array(expected.graders).fill(
        `the mock of ${aborted.tool} ended the trial: ${aborted.reason}`,
      ),
    };
  const trialError = failure ?? (error ? new Error(addFlagHint(error)) : findGraderError(graders));
  // Do not retry once money is spent.
  // Claude Code has retried already, and each attempt pays for the whole task.
  if (trialError)
    throw trialError instanceof TransientError && costUsd > 0 ? new Error(trialError.message) : trialError;
  // A skill that runs in a fork leaves no reply in the transcript, so its cost is the only sign that it ran.
  if (!wasAnswered && costUsd <= judgeCostUsd + 1e-9)
    throw new Error("the task never reached the model; its transcript says why");
  const missingMock = expected.tools.find(
    (tool) => tool.startsWith("mcp__") && !offered?.tools.includes(tool),
  );
  if (missingMock) throw new Error(`the mock of ${missingMock} did not start`);
  const failures = Array.from({ length: expected.graders }, (_, index) => {
    const grade = graders.find(({ name }) => name === `g${index}`);
    if (!grade || skippedPaidGraders) throw new Error("Claude Code did not run every grader");
    return grade.passed ? null : grade.explanation.replace(/^grader threw: .*?(path ")/, "$1");
  });
  return { fired, failures };
}

function findGraderError(graders: PluginEvalOutput["graders"]): Error | undefined {
  const thrown = graders.find(
    ({ passed, explanation }) => !passed && GRADER_ERROR.test(explanation),
  )?.explanation;
  if (thrown === undefined) return undefined;
  const message = `a check could not be made: ${thrown.replace(GRADER_ERROR, "")}`;
  const status = Number(/API Error: (40[1-4])\b/.exec(thrown)?.[1]);
  return status ? classifyHttpError({ status, message, loginCure: LOGIN_CURE }) : new Error(message);
}

function addFlagHint(error: string): string {
  const flag = /number of turns/i.test(error) ? "--max-turns" : /timed out/i.test(error) && "--timeout";
  return `${error.replace(/^exit \d+: /, "")}${flag ? `. Raise ${flag}` : ""}`;
}
