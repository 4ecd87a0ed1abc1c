// Whose installed skills an agent is offered.
import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { isProgram, PROGRAM_TITLES, PROGRAMS, type ProgramName } from "../../core/provider-names.js";
import { Installation } from "../../files/installed/installation.js";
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

/** An agent that is no program lists as Claude Code does, with the skills of the first program that the user has any for. */
export function installationsFor(agent: string, dir: string, reader: Reader): Installations {
  const settings = readInstallation(isProgram(agent) ? agent : "claude", dir, reader);
  if (isProgram(agent)) return { source: settings, settings };
  for (const program of PROGRAMS) {
    const source = program === settings.program ? settings : readOrWarn(program, dir, reader);
    if (source?.skills.some(({ folder }) => folder.scope !== "project")) return { source, settings };
  }
  return { source: settings, settings };
}

/** All that --exclude could mean, on any agent. */
export function namesOfInstalled(dir: string, env: Environment): string[] {
  return PROGRAMS.flatMap(
    (program) => readOrWarn(program, dir, { env, warn: () => {} })?.skills ?? [],
  ).flatMap(({ name, listedAs }) => [name, listedAs]);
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
