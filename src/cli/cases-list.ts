import { portablePath } from "../files/text-file.js";
import { casesText } from "../report/cases-text.js";
import type { ScopeFlags } from "./flags.js";
import { EXIT, type Invocation } from "./invocation.js";
import { findSkills } from "./scope.js";

export async function casesListCommand(flags: ScopeFlags, { output }: Invocation): Promise<number> {
  const { finder, found } = findSkills(flags, output.warn);
  const skills = found.map(({ skill, cases }) => ({
    name: skill.name,
    path: portablePath(finder.dir, skill.path),
    description: skill.description,
    cases: cases.map(({ query, shouldTrigger, expectedSkill }) => ({
      query,
      shouldTrigger,
      expectedSkill: expectedSkill ?? null,
    })),
  }));
  output.result({ skills }, (terminal) => casesText(terminal, skills));
  return EXIT.done;
}
