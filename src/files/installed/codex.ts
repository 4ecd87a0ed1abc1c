import { join } from "node:path";
import { foldersUpFrom, isRepository } from "../fs/paths.js";
import type { ProgramSetUp, UserPlace } from "./set-up.js";

export function codexSetUp({ env, home, cwd }: UserPlace): ProgramSetUp {
  const project = [".codex", ".agents"].map((name) => join(cwd, name, "skills"));
  const personal = [join(home, ".agents", "skills"), join(env.CODEX_HOME || join(home, ".codex"), "skills")];
  return {
    folders: [
      ...project.map((path) => ({ path, scope: "project" as const, depth: 6 })),
      ...personal.map((path) => ({ path, scope: "personal" as const, depth: 6 })),
    ],
    listsNamesakes: true,
    installFolder: join(cwd, ".agents", "skills"),
    listedAs: ({ name }) => name,
    causeOf: () => null,
    settings: [],
    otherFiles: [],
    repository: foldersUpFrom(cwd).find(isRepository) ?? null,
  };
}
