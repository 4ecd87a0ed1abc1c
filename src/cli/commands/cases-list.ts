import { resolve } from "node:path";
import { faultTexts, reviewCases } from "../../core/case-review.js";
import { remarkText } from "../../core/remarks.js";
import type { FoundCase } from "../../files/cases/claims.js";
import { portablePath } from "../../files/paths.js";
import { casesText, type SkillCases } from "../../report/cases-text.js";
import type { ScopeFlags } from "../flags.js";
import { EXIT, type Invocation } from "../invocation.js";
import { messagesOf, Scope, throwIfAny } from "../scope.js";

export async function casesListCommand(flags: ScopeFlags, { output }: Invocation): Promise<number> {
  const scope = new Scope(flags, output.warn);
  const relative = (path: string): string => portablePath(scope.finder.dir, resolve(path));
  const listed = ({
    query,
    shouldTrigger,
    expectedSkill,
    split,
    modelLabelled,
    origin,
  }: FoundCase): SkillCases["cases"][number] => ({
    query,
    shouldTrigger,
    expectedSkill,
    split: split ?? null,
    modelLabelled: modelLabelled ?? false,
    file: relative(origin.file),
    line: origin.line,
  });

  const readings = flags.skill === undefined && flags.cases === undefined ? scope.cases.readings() : [];
  const strays = readings.flatMap((reading) => reading.strays);
  const unmatched = [...new Set(strays.map(({ skill }) => skill))].map((name) => ({
    name,
    cases: strays.filter(({ skill }) => skill === name).map(({ item }) => listed(item)),
  }));
  const onlyStrays = strays.length > 0 && scope.finder.entries().length === 0;
  const found = (onlyStrays ? [] : scope.skills()).map((skill) => ({ skill, ...scope.suiteOf(skill) }));
  for (const remark of readings.flatMap(({ remarks }) => remarks)) output.warn(remarkText(remark));
  const errors = [...found.flatMap((suite) => suite.errors), ...readings.flatMap(({ error }) => error ?? [])];
  if (found.length === 1) throwIfAny(errors);

  const skills = found.map(({ skill, cases }) => {
    if (cases.length === 0 && flags.cases !== undefined) throw scope.noCasesError(skill);
    const siblings = cases.length > 0 ? scope.siblingsOf(skill).map(({ name }) => name) : [];
    for (const text of faultTexts(skill.name, reviewCases(skill.name, cases, siblings))) output.warn(text);
    return {
      name: skill.name,
      path: relative(skill.path),
      description: skill.description,
      cases: cases.map(listed),
    };
  });
  const resultFiles = readings.flatMap(({ path, holdsResults }) => (holdsResults ? relative(path) : []));
  const listing = { skills, unmatched, resultFiles };
  // One broken file does not hide the rest of a collection.
  const error = errors.length > 0 ? messagesOf(errors) : undefined;
  const bare = found.find(({ cases }) => cases.length === 0)?.skill;
  const rest = found.flatMap(({ skill, cases }) => (cases.length > 0 ? skill : []));
  output.result({ ...listing, error }, (terminal) => casesText(terminal, listing), [
    bare && scope.stepFor([bare]),
    scope.stepFor(rest),
  ]);
  if (error === undefined) return EXIT.done;
  output.printError(error);
  return EXIT.badInput;
}
