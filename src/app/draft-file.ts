import type { TriggerCase } from "../core/cases.js";
import { InputError } from "../core/errors.js";
import { ownFormatText } from "../files/cases/own-format.js";
import { type Destination, destinationOf } from "../files/cases/saving.js";
import type { SkillFile } from "../files/skill-file.js";
import { checkWritable, writeText } from "../files/writing.js";
import type { Project } from "./project.js";

/** These stand in for the drafts, so that their file is known to be fit before anything is spent. */
const SAMPLES = [true, false].map((shouldTrigger) => ({
  query: "A trial.",
  shouldTrigger,
  modelLabelled: true,
}));

/** The case file that drafts are added to. It is read anew each time, since the author may edit it while the model writes. */
export class DraftFile {
  /** Null until something has been written. */
  path: string | null = null;
  created = false;
  readonly #destinationOf: (cases: readonly TriggerCase[]) => Destination;

  /** `given` is the file that the user named, if any. */
  constructor(project: Project, skill: SkillFile, given: string | undefined) {
    this.#destinationOf = (cases) => destinationOf(skill, cases, project, given);
  }

  /** Throws unless cases can be added. Gives the path that they would go to. */
  check(): string {
    const { path } = this.#destinationOf(SAMPLES);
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
      throw new InputError(`${error.message} These are the cases, to save by hand:\n${ownFormatText(cases)}`);
    }
  }
}
