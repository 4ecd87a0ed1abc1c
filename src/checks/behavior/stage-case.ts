// Writes a case in the form that `claude plugin eval` is given.
import { resolve } from "node:path";
import type { FileEntries } from "../../files/fs/read-folder.js";
import { quoteForShell } from "../../util/text.js";
import type { Grader } from "./grader.js";
import { fileEntry } from "./plugin-variants.js";
import type { BehaviorTask } from "./task.js";
import { CASE_FOLDER, INPUTS_FOLDER } from "./trial-files.js";

const SCAFFOLD_SCRIPT = "set-up-workspace.sh";

export function needsScaffold({ inputs, context }: Pick<BehaviorTask, "inputs" | "context">): boolean {
  return inputs.length > 0 || context.scaffold_script !== undefined;
}

/** Graders are named by their index, because the author's names may repeat. */
export function buildCaseFiles(
  task: Pick<BehaviorTask, "path" | "inputs" | "execution" | "context">,
  prompt: string,
  graders: readonly Grader[],
): FileEntries {
  const { scaffold_script: own } = task.context;
  const caseYaml = {
    schema_version: "1.1",
    name: "case",
    execution: { ...task.execution, prompt },
    context: { ...task.context, ...(needsScaffold(task) && { scaffold_script: SCAFFOLD_SCRIPT }) },
    graders: graders.map((grader, index) => ({ ...grader, name: `g${index}`, arm: undefined })),
  };
  // An author's script is run in place, not copied, since it may need the files around it.
  const script = own
    ? `exec bash ${quoteForShell(resolve(task.path, own))}`
    : `cp -R "$(dirname "$0")/${INPUTS_FOLDER}/." .`;
  return [
    fileEntry(`${CASE_FOLDER}/case.yaml`, JSON.stringify(caseYaml)),
    fileEntry(`${CASE_FOLDER}/${SCAFFOLD_SCRIPT}`, `${script}\n`),
  ];
}
