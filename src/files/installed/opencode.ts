import { join } from "node:path";
import { foldersUpFrom, isRepository } from "../fs/paths.js";
import type { ProgramSetUp, UserPlace } from "./set-up.js";

export function opencodeSetUp({ env, home, cwd }: UserPlace): ProgramSetUp {
  const project = [".opencode", ".agents", ".claude"].map((name) => join(cwd, name, "skills"));
  const personal = [
    join(home, ".agents", "skills"),
    join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", "skills"),
  ];
  return {
    folders: [
      ...project.map((path) => ({ path, scope: "project" as const, depth: 8 })),
      ...personal.map((path) => ({ path, scope: "personal" as const, depth: 8 })),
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
