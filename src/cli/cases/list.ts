import { resolve } from "node:path";
import { faultTexts, reviewCases } from "../../core/case-review.js";
import { portablePath } from "../../files/paths.js";
import { casesText } from "../../report/cases-text.js";
import type { ScopeFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { messagesOf, Scope, throwIfAny } from "../scope.js";

export async function casesListCommand(flags: ScopeFlags, { output }: Invocation): Promise<number> {
  const scope = new Scope(flags, output.warn);
  const relative = (path: string): string => portablePath(scope.finder.dir, resolve(path));
  const found = scope.skills().map((skill) => ({ skill, ...scope.suiteOf(skill) }));
  const errors = found.flatMap((suite) => suite.errors);
  if (found.length === 1) throwIfAny(errors);

  const skills = found.map(({ skill, cases }) => {
    if (cases.length === 0 && flags.cases !== undefined) throw scope.cases.noCasesError(skill, flags.cases);
    const siblings = cases.length > 0 ? scope.siblingsOf(skill).map(({ name }) => name) : [];
    for (const text of faultTexts(skill.name, reviewCases(skill.name, cases, siblings))) output.warn(text);
    return {
      name: skill.name,
      path: relative(skill.path),
      description: skill.description,
      cases: cases.map(
        ({ query, shouldTrigger, expectedSkill, split = null, modelLabelled = false, origin }) => ({
          query,
          shouldTrigger,
          expectedSkill,
          split,
          modelLabelled,
          file: relative(origin.file),
          line: origin.line,
        }),
      ),
    };
  });
  const resultFiles =
    flags.skill === undefined && flags.cases === undefined
      ? scope.cases.readings().flatMap(({ path, holdsResults }) => (holdsResults ? relative(path) : []))
      : [];
  // One broken file does not hide the rest of a collection.
  const error = errors.length > 0 ? messagesOf(errors) : undefined;
  output.result({ skills, resultFiles, error }, (terminal) => casesText(terminal, skills, resultFiles));
  if (error === undefined) return EXIT.done;
  output.printError(error);
  return EXIT.badInput;
}
