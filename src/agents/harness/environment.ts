import { join } from "node:path";
import type { Environment } from "../../io/environment.js";
import { omitMatching } from "../../util/objects.js";

/** Even a git command that only looks can start a program, or refresh the index of a repository elsewhere. */
const gitSettings = (root: string): [string, string][] => [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", join(root, "no-hooks")],
  ["diff.autoRefreshIndex", "false"],
  ["safe.bareRepository", "explicit"],
];

/** The environment without what points at the user's project, and with temporary files inside `root`. */
export function confineToFolder(env: Environment, root: string, cwd: string): Environment {
  const tmp = join(root, "tmp");
  return {
    ...omitMatching(
      env,
      /^(?:GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)|OLDPWD|INIT_CWD|TE?MP|TMPDIR)$/i,
    ),
    ...{
      PWD: cwd,
      GIT_CEILING_DIRECTORIES: root,
      TMPDIR: tmp,
      TMP: tmp,
      TEMP: tmp,
      NO_COLOR: "1",
    },
  };
}

/** The environment without the user's settings for git and the shell, which could make a harmless command do more. */
export function withoutUserSettings(env: Environment, root: string): Environment {
  const settings = gitSettings(root);
  return {
    ...omitMatching(env, /^(?:GIT_(?!CEILING_)|BASH_FUNC_|(?:BASH_ENV|ENV|CDPATH|RIPGREP_CONFIG_PATH)$)/i),
    GIT_CONFIG_GLOBAL: join(root, "no-git-settings"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
}
