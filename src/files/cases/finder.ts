// Finds each skill's trigger cases, in all the files around it.

import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { FileError, Remark } from "../../core/remarks.js";
import { remembering } from "../../core/remembering.js";
import type { SkillFinder } from "../discovery.js";
import { isFolder, isInside, shown } from "../paths.js";
import { casePathsOf } from "../scan.js";
import type { SkillFile } from "../skill-file.js";
import { buildIndex, type Shelf } from "./case-index.js";
import type { Claim, FoundCase } from "./claims.js";
import { mergeCases } from "./merge.js";
import { OWN_SHAPE, type Reading, readCases } from "./reading.js";

export interface Suite {
  cases: FoundCase[];
  /** The files and case folders that the cases came from, and those that could not be read. */
  readings: Reading[];
  remarks: Remark[];
  errors: FileError[];
}

interface Preview {
  own: Claim[];
  others: FoundCase[];
}

export class CaseFinder {
  readonly #skills: SkillFinder;
  readonly #shelfAt = remembering((skillPath: string | null) => buildIndex(this.#skills, skillPath));

  constructor(skills: SkillFinder) {
    this.#skills = skills;
  }

  /** If `file` is given, no other file is read. It may be a folder. */
  suiteOf(skill: SkillFile, file?: string): Suite {
    const entry = this.#skills.entryAt(skill.path);
    const readings =
      file === undefined ? this.shelfOf(skill).readingsOf(entry) : this.#given(resolve(file), skill);
    const { cases, remarks } = mergeCases(readings, entry);
    return { cases, readings, remarks, errors: readings.flatMap(({ error }) => error ?? []) };
  }

  /** The cases that `path` would give if it held `text`: those of this skill, and those of all others. */
  preview(skill: SkillFile, path: string, text: string, isGiven: boolean): Preview {
    const entry = this.#skills.entryAt(skill.path);
    const given = isGiven ? entry : undefined;
    const { claims } = readCases(path, this.shelfOf(skill).places, { text, given });
    return {
      own: claims.filter((claim) => claim.entry === entry),
      others: claims.flatMap((claim) => (claim.entry === entry ? [] : claim.item)),
    };
  }

  /** Every file under --dir that might have held cases. */
  readings(): Reading[] {
    return this.#shelfAt(null).readings();
  }

  /** The folder for new cases. It is outside the skill, because installers copy a skill's whole folder. */
  ownFolderOf(skill: SkillFile): string {
    const name = /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u.test(skill.name)
      ? skill.name
      : basename(dirname(skill.path));
    return join(this.#skills.rootOf(skill.path), "evals", "skills", name);
  }

  noCasesError(skill: SkillFile, file: string | undefined, draftCommand: string): InputError {
    if (file !== undefined)
      return new InputError(
        `${file}: it has no trigger cases for ${skill.name}. Write them as ${OWN_SHAPE}.`,
      );
    const place = shown(join(this.ownFolderOf(skill), "triggers.json"));
    return new InputError(
      `${skill.name} has no trigger cases. Write them in ${place} as ${OWN_SHAPE}, name a file with --cases, or have a model draft some: ${draftCommand}`,
    );
  }

  #given(path: string, skill: SkillFile): Reading[] {
    const given = this.#skills.entryAt(skill.path);
    const paths = isFolder(path) ? casePathsOf(this.#skills.survey(path)) : [path];
    return paths.map((one) => readCases(one, this.shelfOf(skill).places, { given }));
  }

  shelfOf({ path }: SkillFile): Shelf {
    const isCovered = isInside(this.#skills.dir, this.#skills.rootOf(path)) && this.#skills.wasFound(path);
    return this.#shelfAt(isCovered ? null : path);
  }
}
