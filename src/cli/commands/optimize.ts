import { InputError } from "../../core/errors.js";
import { readCandidates } from "../../files/candidates-file.js";
import { patchPathOf } from "../../files/skill-rewrite.js";
import { checkWritable } from "../../files/writing.js";
import { limitsIn, type OptimizeFlags } from "../flags.js";
import type { Invocation } from "../invocation.js";
import { start } from "../runs/start.js";

export function optimizeCommand(flags: OptimizeFlags, invocation: Invocation): Promise<number> {
  const { all = false, candidates, dir } = flags;
  const { maxBroken } = limitsIn(flags);
  if (maxBroken !== null && !all)
    throw new InputError(
      '--max-broken needs --all. To hold one rewrite to it, apply that and run "triggerfit compare --against HEAD".',
    );
  return start(flags, invocation, (scope, byAgent) => {
    if (byAgent.length > 1)
      throw new InputError(
        "optimize takes one agent and one model. Check its rewrite on the others with compare.",
      );
    if (!all) scope.onlySkill(", or give --all for every skill that has cases");
    const subjects = scope.subjects({ withSiblingCases: true });
    if (byAgent[0]?.write) for (const { skill } of subjects) checkWritable(skill.path);
    const files = subjects.map(({ skill }) => ({
      path: scope.pathOf(skill),
      text: skill.text,
      patchPath: patchPathOf(skill, dir),
    }));
    return {
      task: {
        kind: "optimize",
        all,
        candidates: candidates === undefined ? null : readCandidates(candidates),
        files,
        maxBroken,
      },
      subjects: scope.forRun(subjects),
    };
  });
}
