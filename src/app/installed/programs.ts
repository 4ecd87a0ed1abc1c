// Whose installed skills an agent is offered.
import { join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { isProgram, PROGRAM_TITLES, PROGRAMS, type ProgramName } from "../../core/provider-names.js";
import { listPaths } from "../../files/fs/list.js";
import { isFolder } from "../../files/fs/paths.js";
import { Installation, type InstalledSkill } from "../../files/installed/installation.js";
import { programFolderOf } from "../../files/skills/program-folders.js";
import type { Environment } from "../../io/environment.js";
import type { Context } from "../context.js";
import { homeFolder } from "../environment.js";

type Reader = Pick<Context, "env" | "warn">;

interface Installations {
  /** The one whose skills are offered. */
  source: Installation;
  /** The one whose settings are followed. */
  settings: Installation;
}

/**
 * An agent that is no program lists as Claude Code does, with the skills of the first program that the user has any for.
 * A program that reads the project's own skills comes before one that does not.
 */
export function installationsFor(agent: string, dir: string, reader: Reader): Installations {
  const settings = readInstallation(isProgram(agent) ? agent : "claude", dir, reader);
  if (isProgram(agent)) return { source: settings, settings };
  let first: Installation | undefined;
  for (const program of PROGRAMS) {
    const source = program === settings.program ? settings : readOrWarn(program, dir, reader);
    if (!source?.skills.some(({ folder }) => folder.scope !== "project")) continue;
    if (source.skills.some(({ folder }) => folder.scope === "project") || !hasProgramFolder(dir))
      return { source, settings };
    first ??= source;
  }
  return { source: first ?? settings, settings };
}

/** The skills of every program, listed or not. */
export function allInstalled(dir: string, env: Environment): InstalledSkill[] {
  return PROGRAMS.flatMap((program) => readOrWarn(program, dir, { env, warn: () => {} })?.skills ?? []);
}

function hasProgramFolder(dir: string): boolean {
  return listPaths(dir).some(
    (path) => isFolder(join(path, "skills")) && programFolderOf(join(path, "skills")) !== null,
  );
}

function readInstallation(program: ProgramName, dir: string, { env, warn }: Reader): Installation {
  return new Installation(program, { env, home: homeFolder(env), cwd: resolve(dir), warn });
}

/** The broken settings of a program that the run is not about must not stop it. */
function readOrWarn(program: ProgramName, dir: string, reader: Reader): Installation | null {
  try {
    return readInstallation(program, dir, reader);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reader.warn(`The skills of ${PROGRAM_TITLES[program]} were not looked at. ${error.message}`);
    return null;
  }
}
