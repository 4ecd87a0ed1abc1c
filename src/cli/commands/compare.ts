import { InputError } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import { readCandidates } from "../../files/candidates-file.js";
import { type CompareFlags, limitsIn } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { changeAssignments } from "../runs/change/assignments.js";
import { start } from "../runs/start.js";

export function compareCommand(flags: CompareFlags, invocation: Invocation): Promise<number> {
  const { against: ref, candidates, description = [] } = flags;
  if (ref !== undefined) {
    const bar = limitsIn(flags);
    return start(flags, invocation, (scope, byAgent) =>
      changeAssignments(scope, { ref, bar, flags, byAgent }, invocation),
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
    const subjects = scope.forRun(scope.subjects());
    const present = given.length === 1 ? subjects.map(({ skill }) => skill.description) : [];
    return { task: { kind: "compare", descriptions: [...present, ...given] }, subjects };
  });
}
