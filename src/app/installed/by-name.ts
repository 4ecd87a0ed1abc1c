// A skill that the user names may be installed without lying under --dir: a personal one, or one that git ignores.
import { basename, dirname } from "node:path";
import { displayPath } from "../../files/fs/paths.js";
import type { Environment } from "../../io/environment.js";
import { allInstalled } from "./programs.js";

/** Its SKILL.md, as the user would type it. A copy that is listed comes before one that is not. */
export function findInstalledSkill(wanted: string, dir: string, env: Environment): string | undefined {
  const named = allInstalled(dir, env).filter(({ name, listedAs, path }) =>
    [name, listedAs, basename(dirname(path))].includes(wanted),
  );
  const found = named.find(({ cause }) => !cause) ?? named[0];
  return found && displayPath(found.path);
}
