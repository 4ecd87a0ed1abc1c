import { readCandidates } from "../files/candidates-file.js";
import { patchPathOf } from "../files/skill-file.js";
import type { OptimizeFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import { start } from "./start.js";

export function optimizeCommand(flags: OptimizeFlags, invocation: Invocation): Promise<number> {
  return start(
    flags,
    invocation,
    ({ skill }) => ({
      kind: "optimize",
      candidates: flags.candidates === undefined ? null : readCandidates(flags.candidates),
      file: { text: skill.text, patchPath: patchPathOf(skill, flags.dir) },
    }),
    { withSiblingCases: true },
  );
}
