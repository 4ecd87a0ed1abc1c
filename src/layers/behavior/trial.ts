// Turns the output of `claude plugin eval` into a trial's result, or into an error.
import { resolve } from "node:path";
import { z } from "zod";
import { LOGIN_CURE } from "../../agents/claude/login.js";
import { refusalError } from "../../agents/failures.js";
import type { StagedSkill } from "../../agents/harness/adapter.js";
import { TransientError } from "../../core/errors.js";
import { shellWords } from "../../core/text.js";
import type { Entries } from "../../files/folder-copy.js";
import { fileEntry } from "./arms.js";
import { CASE, INPUTS } from "./copies.js";
import type { Evaluated } from "./plugin-eval.js";
import type { Grader, Task } from "./task.js";
import type { Transcript } from "./transcript.js";

const SCAFFOLD = "set-up-workspace.sh";
/**
 * A grader that throws is an error.
 * The exception is a file that the agent never wrote, which is a real failure.
 */
const GRADER_FAULT = /^grader threw: (?!.*does not exist)/s;

export const trialResult = z.object({
  fired: z.boolean(),
  /** For each grader that was run, why it failed, or null. */
  failures: z.array(z.string().nullable()),
});

export type TrialResult = z.infer<typeof trialResult>;

export function needsScaffold({ inputs, context }: Pick<Task, "inputs" | "context">): boolean {
  return inputs.length > 0 || context.scaffold_script !== undefined;
}

/** Graders are named by their index, because the author's names may repeat. */
export function caseEntries(
  task: Pick<Task, "path" | "inputs" | "execution" | "context">,
  prompt: string,
  graders: readonly Grader[],
): Entries {
  const { scaffold_script: own } = task.context;
  const caseYaml = {
    schema_version: "1.1",
    name: "case",
    execution: { ...task.execution, prompt },
    context: { ...task.context, ...(needsScaffold(task) && { scaffold_script: SCAFFOLD }) },
    graders: graders.map((grader, index) => ({ ...grader, name: `g${index}`, arm: undefined })),
  };
  // An author's script is run in place, not copied, since it may need the files around it.
  const script = own
    ? `exec bash ${shellWords(resolve(task.path, own))}`
    : `cp -R "$(dirname "$0")/${INPUTS}/." .`;
  return [
    fileEntry(`${CASE}/case.yaml`, JSON.stringify(caseYaml)),
    fileEntry(`${CASE}/${SCAFFOLD}`, `${script}\n`),
  ];
}

/**
 * Throws for a trial that ended in an error.
 * `claude plugin eval` would score it 0, which would distort the lift.
 */
export function resultOf(
  evaluated: Evaluated,
  { offered, loaded, failure, wasAnswered }: Transcript,
  expected: { skills: readonly StagedSkill[]; tools: readonly string[]; graders: number },
): TrialResult {
  const { aborted, error, graders, costUsd, judgeCostUsd, skippedPaidGraders } = evaluated;
  const fired = expected.skills.some(({ name }) => loaded.has(name));
  if (aborted)
    return {
      fired,
      failures: Array(expected.graders).fill(
        `the mock of ${aborted.tool} ended the trial: ${aborted.reason}`,
      ),
    };
  const fault = failure ?? (error ? new Error(withCure(error)) : graderFault(graders));
  // Do not retry once money is spent.
  // Claude Code has retried already, and each attempt pays for the whole task.
  if (fault) throw fault instanceof TransientError && costUsd > 0 ? new Error(fault.message) : fault;
  // A skill that runs in a fork leaves no reply in the transcript, so its cost is the only sign that it ran.
  if (!wasAnswered && costUsd <= judgeCostUsd + 1e-9)
    throw new Error("the task never reached the model; its transcript says why");
  const lost = expected.tools.find((tool) => tool.startsWith("mcp__") && !offered?.tools.includes(tool));
  if (lost) throw new Error(`the mock of ${lost} did not start`);
  const failures = Array.from({ length: expected.graders }, (_, index) => {
    const grade = graders.find(({ name }) => name === `g${index}`);
    if (!grade || skippedPaidGraders) throw new Error("Claude Code did not run every grader");
    return grade.passed ? null : grade.explanation.replace(/^grader threw: .*?(path ")/, "$1");
  });
  return { fired, failures };
}

function graderFault(graders: Evaluated["graders"]): Error | undefined {
  const said = graders.find(
    ({ passed, explanation }) => !passed && GRADER_FAULT.test(explanation),
  )?.explanation;
  if (said === undefined) return undefined;
  const message = `a check could not be made: ${said.replace(GRADER_FAULT, "")}`;
  const status = Number(/API Error: (40[1-4])\b/.exec(said)?.[1]);
  return status ? refusalError({ status, message, loginCure: LOGIN_CURE }) : new Error(message);
}

function withCure(error: string): string {
  const flag = /number of turns/i.test(error) ? "--max-turns" : /timed out/i.test(error) && "--timeout";
  return `${error.replace(/^exit \d+: /, "")}${flag ? `. Raise ${flag}` : ""}`;
}
