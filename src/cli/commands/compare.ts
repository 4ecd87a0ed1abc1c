import { InputError } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import { readCandidates } from "../../files/candidates-file.js";
import { type CompareFlags, limitsIn } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { allEdits, oneEdit } from "../runs/edits.js";
import { start } from "../runs/start.js";

export function compareCommand(flags: CompareFlags, invocation: Invocation): Promise<number> {
  const { against, skill, candidates, description = [] } = flags;
  if (against !== undefined) {
    const judging = { kind: "against" as const, ref: against, bar: limitsIn(flags) };
    return start(flags, invocation, (scope) =>
      skill === undefined ? allEdits(scope, judging, invocation.output.warn) : oneEdit(scope, judging),
    );
  }
  const given = candidates === undefined ? description.map(oneLine) : readCandidates(candidates);
  if (given.length === 0)
    throw new InputError(
      "There is nothing to compare. Give --description TEXT, --candidates FILE or --against GIT_REF.",
    );
  if (given.includes("")) throw new InputError("--description is empty. Give it the text to score.");

  return start(flags, invocation, (scope) => {
    scope.onlySkill();
    const subjects = scope.subjects();
    const present = given.length === 1 ? subjects.map(({ skill }) => skill.description) : [];
    return { task: { kind: "compare", descriptions: [...present, ...given] }, subjects };
  });
}
