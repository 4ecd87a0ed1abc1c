import { InputError } from "../core/errors.js";
import { FileError, orFileError } from "../core/remarks.js";
import { oneLine } from "../core/text.js";
import { readCandidates } from "../files/candidates-file.js";
import { descriptionsAt } from "../files/git-history.js";
import type { SkillFile } from "../files/skill-file.js";
import type { CompareFlags } from "./flags.js";
import type { Invocation } from "./invocation.js";
import type { Scope } from "./scope.js";
import { type Assignment, start } from "./start.js";

export function compareCommand(flags: CompareFlags, invocation: Invocation): Promise<number> {
  const { against, skill, candidates, description = [] } = flags;
  if (against !== undefined) {
    return start(flags, invocation, (scope) =>
      skill === undefined ? allEdits(scope, against, invocation.output.warn) : oneEdit(scope, against),
    );
  }
  const given = candidates === undefined ? description.map(oneLine) : readCandidates(candidates);
  if (given.length === 0)
    throw new InputError(
      "There is nothing to compare. Give --description TEXT, --candidates FILE or --against GIT_REF.",
    );
  if (given.includes("")) throw new InputError("--description is empty. Give it the text to score.");
  if (skill === undefined)
    throw new InputError("Name the skill that the descriptions are for, with --skill.");

  return start(flags, invocation, (scope) => {
    const subjects = scope.subjects();
    const present = given.length === 1 ? subjects.map(({ skill }) => skill.description) : [];
    return { task: { kind: "compare", descriptions: [...present, ...given] }, subjects };
  });
}

function oneEdit(scope: Scope, ref: string): Assignment | [] {
  const [skill] = scope.skills();
  const description = descriptionsAt(ref)(skill.path);
  if (description === null) throw new InputError(isNew(skill, ref));
  if (description === skill.description) return [];
  return {
    task: { kind: "against", ref, description },
    subjects: scope.subjects({ withSiblingCases: true }),
  };
}

function allEdits(scope: Scope, ref: string, warn: (message: string) => void): Assignment[] {
  const oldDescriptionOf = descriptionsAt(ref);
  const edited = new Map<SkillFile, string>();
  for (const skill of scope.skills()) {
    const old = orFileError(() => oldDescriptionOf(skill.path));
    if (old === null) warn(isNew(skill, ref));
    else if (old instanceof FileError) warn(`${skill.name} is not judged. ${old.message}`);
    else if (old !== skill.description) edited.set(skill, old);
  }
  const among = scope.skillsWithCases([...edited.keys()], true);
  return scope.subjects({ withSiblingCases: true, among }).map((subject) => ({
    task: { kind: "against", ref, description: edited.get(subject.skill) ?? "" },
    subjects: [subject],
  }));
}

function isNew({ name }: SkillFile, ref: string): string {
  return `${name} is not in ${ref}, so there is nothing to judge it against. Score it with "triggerfit eval".`;
}
