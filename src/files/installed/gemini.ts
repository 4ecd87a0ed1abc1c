import { join } from "node:path";
import { foldersUpFrom, isRepository } from "../fs/paths.js";
import type { ProgramSetUp, UserPlace } from "./set-up.js";

export function geminiSetUp({ env, home, cwd }: UserPlace): ProgramSetUp {
  const project = [".agents", ".gemini"].map((name) => join(cwd, name, "skills"));
  const personal = [join(home, ".agents", "skills"), join(env.GEMINI_CLI_HOME || home, ".gemini", "skills")];
  return {
    folders: [
      ...project.map((path) => ({ path, scope: "project" as const, depth: 1 })),
      ...personal.map((path) => ({ path, scope: "personal" as const, depth: 1 })),
    ],
    listsNamesakes: false,
    installFolder: join(cwd, ".agents", "skills"),
    listedAs: ({ name }) => name,
    causeOf: () => null,
    settings: [],
    otherFiles: [],
    repository: foldersUpFrom(cwd).find(isRepository) ?? null,
  };
}
