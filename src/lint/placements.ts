// What the programs would make of the author's skills where they lie. For lint, and for the warnings before a run.
import { dirname, join } from "node:path";
import { InputError } from "../core/errors.js";
import { PROGRAM_TITLES, PROGRAMS, type ProgramName } from "../core/provider-names.js";
import { isFile, isFolder } from "../files/fs/paths.js";
import type { Cause } from "../files/installed/cause.js";
import { placeAmongCopies } from "../files/installed/copies.js";
import { Installation, type InstalledSkill } from "../files/installed/installation.js";
import { SET_UPS } from "../files/installed/programs.js";
import type { UserPlace } from "../files/installed/set-up.js";
import type { SkillFinder } from "../files/skills/finder.js";
import { programFolderOf } from "../files/skills/program-folders.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import { groupBy } from "../util/group-by.js";
import { memoize } from "../util/memoize.js";
import { joinWithAnd } from "../util/text.js";

export type User = Omit<UserPlace, "cwd">;

/** How one program stands to one skill. */
export interface ProgramPlacement {
  program: ProgramName;
  /** Whether the skill, or a copy of it, lies in a folder that is meant for this program. */
  isInstalledFor: boolean;
  /** For a skill that is not installed, it may also be that the program lists an older copy. */
  cause: Cause | null;
  /** Another skill of its name that is listed beside it. */
  namesake: InstalledSkill | undefined;
  /** Whether the program finds the skill at all, or a copy with the same description. */
  isFound: boolean;
  /** Whether it is listed from the very place where it lies. */
  isListedInPlace: boolean;
  /** The folder of the skill that it lies inside. */
  findOuter(): string | undefined;
}

export class Placements {
  readonly #finder: SkillFinder;
  readonly #user: User;
  readonly #installationsIn = memoize((cwd: string) =>
    memoize((program: ProgramName) => this.#read(program, cwd)),
  );
  readonly #programsIn = memoize((cwd: string) =>
    PROGRAMS.filter((program) => this.#hasSignOf(program, cwd)),
  );

  constructor(finder: SkillFinder, user: User) {
    this.#finder = finder;
    this.#user = user;
  }

  /** As for a user who has no skills or settings of their own, so that the answers are the same on every machine. */
  static ofRepository(finder: SkillFinder): Placements {
    return new Placements(finder, { env: {}, home: join(finder.dir, ".git", "no-home") });
  }

  /** The programs of which the project or the home folder shows a sign. The others are not worth reading. */
  programsNear(skill: SkillFile): ProgramName[] {
    return this.#programsIn(this.#projectOf(skill));
  }

  /** A program whose settings cannot be read is left out. */
  of(skill: SkillFile, programs: readonly ProgramName[]): ProgramPlacement[] {
    const cwd = this.#projectOf(skill);
    return programs.flatMap((program) => {
      const installation = this.#installationsIn(cwd)(program);
      const placed = installation && this.#orWarn(program, () => this.#place(skill, installation));
      return placed ?? [];
    });
  }

  /** A skill in `packages/a/.claude/skills` is meant for those who work in `packages/a`. */
  #projectOf({ path }: SkillFile): string {
    const place = programFolderOf(path);
    return place?.isInSkills && place.project !== this.#user.home ? place.project : this.#finder.dir;
  }

  #hasSignOf(program: ProgramName, cwd: string): boolean {
    const { folders = [] } = this.#orWarn(program, () => SET_UPS[program]({ ...this.#user, cwd })) ?? {};
    return (
      folders.some(
        ({ path, scope }) =>
          isMeantFor(program, path) && isFolder(scope === "personal" ? dirname(path) : path),
      ) || ["json", "jsonc"].some((extension) => isFile(join(cwd, `${program}.${extension}`)))
    );
  }

  #place(skill: SkillFile, installation: Installation): ProgramPlacement {
    const { program } = installation;
    const placement = placeAmongCopies(skill, installation, this.#finder);
    const { installed, cause } = placement;
    const [copy] = placement.copies;
    return {
      program,
      isInstalledFor: [installed, copy].some((one) => one && isMeantFor(program, one.path)),
      cause,
      namesake: installed ? copy : undefined,
      isFound: installed !== null,
      isListedInPlace: installed?.path === skill.path && !installed.cause,
      findOuter: () => installation.outerSkillOf(skill),
    };
  }

  #read(program: ProgramName, cwd: string): Installation | null {
    return this.#orWarn(
      program,
      () => new Installation(program, { ...this.#user, cwd }, this.#finder.readAt),
    );
  }

  #orWarn<T>(program: ProgramName, read: () => T): T | null {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#user.warn?.(`What ${PROGRAM_TITLES[program]} would list is not checked. ${error.message}`);
      return null;
    }
  }
}

function isMeantFor(program: ProgramName, path: string): boolean {
  return programFolderOf(path)?.programs.includes(program) ?? true;
}

/** Whether the user would meet the cause: they have the skill for that program, or have set the program up to hide it. */
export function isInUse({ isInstalledFor, isFound, cause }: ProgramPlacement): boolean {
  if (cause?.kind !== "setting") return isInstalledFor;
  // A program's default counts only for someone who has the program, and so has the folder of its settings.
  return (isInstalledFor || isFound) && isFolder(dirname(cause.file));
}

/** A cause that holds for one program or several. */
export interface SharedCause extends Cause {
  programs: ProgramName[];
}

/** Programs that stop at the same line for the same kind of reason have one cause. It is in the first one's words. */
export function shareCauses(placements: readonly ProgramPlacement[]): SharedCause[] {
  const found = placements.flatMap(({ program, cause }) => (cause ? { ...cause, program } : []));
  return [...groupBy(found, ({ kind, file, line }) => [kind, file, line].join("\n")).values()].flatMap(
    (same) =>
      same.slice(0, 1).map(({ program, ...cause }) => ({
        ...cause,
        programs: [...new Set(same.map((one) => one.program))],
      })),
  );
}

export function formatPrograms(programs: readonly ProgramName[]): string {
  return joinWithAnd(programs.map((program) => PROGRAM_TITLES[program]));
}
