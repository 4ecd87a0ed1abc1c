// Finds the descriptions that were edited since a commit.
import { InputError } from "../../core/errors.js";
import { FileError, orFileError } from "../../core/remarks.js";
import { descriptionsAt } from "../../files/git-history.js";
import type { Task } from "../../files/runs/job.js";
import type { SkillFile } from "../../files/skill-file.js";
import type { Scope } from "../scope.js";
import type { Assignment } from "./start.js";

type Judging = Omit<Extract<Task, { kind: "against" }>, "description" | "oldSiblings">;

/** The named skill's edit alone, beside its siblings as they are now. */
export function oneEdit(scope: Scope, judging: Judging): Assignment | [] {
  const [skill] = scope.skills();
  const description = descriptionsAt(judging.ref)(skill.path);
  if (description === null) throw new InputError(isNew(skill, judging.ref));
  if (description === skill.description) return [];
  return {
    task: { ...judging, description, oldSiblings: [] },
    subjects: scope.subjects({ withSiblingCases: true }),
  };
}

/** Each edited skill, as part of the whole change. */
export function allEdits(scope: Scope, judging: Judging, warn: (message: string) => void): Assignment[] {
  const descriptionThen = descriptionsAt(judging.ref);
  const oldOf = (path: string): string | FileError | null => orFileError(() => descriptionThen(path));
  scope.refuseBroken(({ path }) => typeof oldOf(path) === "string", `in ${judging.ref}`);
  const edited = new Map<SkillFile, string>();
  for (const skill of scope.skills()) {
    const old = oldOf(skill.path);
    if (old === null) warn(isNew(skill, judging.ref));
    else if (old instanceof FileError) warn(`${skill.name} is not judged. ${old.message}`);
    else if (old !== skill.description) edited.set(skill, old);
  }
  const oldSiblings = [...edited].map(([skill, description]) => ({ path: scope.pathOf(skill), description }));
  const among = scope.skillsWithCases([...edited.keys()], true);
  return scope.subjects({ withSiblingCases: true, among }).map((subject) => ({
    task: { ...judging, description: edited.get(subject.skill) ?? "", oldSiblings },
    subjects: [subject],
  }));
}

function isNew({ name }: SkillFile, ref: string): string {
  return `${name} is not in ${ref}, so there is nothing to judge it against. Score it with "triggerfit eval".`;
}
