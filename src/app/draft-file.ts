import type { TriggerCase } from "../core/cases/case.js";
import { InputError } from "../core/errors.js";
import { type CaseDestination, chooseDestination } from "../files/cases/write/destination.js";
import { formatCases } from "../files/cases/write/own-format.js";
import { checkWritable, writeText } from "../files/fs/write.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import type { Project } from "./project.js";

/** These stand in for the drafts, so that their file is known to be fit before anything is spent. */
export function sampleDrafts(areForTrain: boolean): TriggerCase[] {
  const split = areForTrain ? "train" : undefined;
  return [true, false].map((shouldTrigger) => ({
    query: "A trial.",
    shouldTrigger,
    split,
    modelLabelled: true,
  }));
}

/** The case file that drafts are added to. It is read anew each time, since the author may edit it while the model writes. */
export class DraftFile {
  /** Null until something has been written. */
  path: string | null = null;
  created = false;
  readonly #destinationOf: (cases: readonly TriggerCase[]) => CaseDestination;

  /** `given` is the file that the user named, if any. */
  constructor(project: Project, skill: SkillFile, given: string | undefined) {
    this.#destinationOf = (cases) => chooseDestination(skill, cases, project, given);
  }

  /** Throws unless these cases can be added. Gives the path that they would go to. */
  check(cases: readonly TriggerCase[]): string {
    const { path } = this.#destinationOf(cases);
    checkWritable(path);
    return path;
  }

  /** Drafts that were paid for are put in the error if they cannot be saved. */
  add(cases: readonly TriggerCase[]): void {
    try {
      const { path, text, isNew } = this.#destinationOf(cases);
      writeText(path, text);
      this.path = path;
      this.created ||= isNew;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${error.message} These are the cases, to save by hand:\n${formatCases(cases)}`);
    }
  }
}
