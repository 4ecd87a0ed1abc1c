// A fixture is read once and never written to, so no trial can reach the original through a link.

import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../core/digest.js";
import { InputError } from "../core/errors.js";
import type { Fixture } from "../core/sources.js";
import { folderName, isFolder, isInside, portablePath } from "./paths.js";
import { SKILL_FILE } from "./skill-file.js";
import { attempt } from "./text-file.js";

const MOST = { files: 20_000, megabytes: 200 };

/** These would give an agent skills, commands, hooks, servers, permissions, secrets or the cases' labels. */
const LEFT_OUT =
  /(?:^|\/)(?:\.(?:claude|claude-plugin|agents|codex|gemini|opencode|mcp\.json|env|env\.local)|opencode\.jsonc?|node_modules|SKILL\.md|evals\/skills|\.git\/(?:hooks|worktrees|modules))(?:\/|$)/i;
/** git rewrites its other files even when nothing has changed. */
const UNSTEADY = /(?:^|\/)\.git\/(?!HEAD$|refs\/|packed-refs$)/;

/** `withheld` are the folder of runs, which changes with every trial, and the files with the cases' labels. */
export function readFixture(
  given: string,
  withheld: readonly string[],
  warn: (message: string) => void,
): Fixture {
  if (!isFolder(given))
    throw new InputError(`--fixture ${folderName(given)}: there is no such folder. Check the path.`);
  const root = realpathSync(given);
  const hidden = new Set(withheld.map((path) => (existsSync(path) ? realpathSync(path) : resolve(path))));
  const entries: Fixture["entries"] = [];
  const leftOut: string[] = [];
  let bytes = 0;

  const isLeftOut = (real: string): boolean =>
    real !== root &&
    (hidden.has(real) ||
      LEFT_OUT.test(portablePath(root, real)) ||
      existsSync(join(real, SKILL_FILE)) ||
      isLeftOut(dirname(real)));

  const visit = (link: string, path: string, above: readonly string[]): void => {
    if (LEFT_OUT.test(path)) return;
    const real = existsSync(link) ? realpathSync(link) : null;
    if (real === null || !isInside(root, real) || above.includes(real)) {
      warn(
        `The fixture's link ${path} is not copied, since it leads nowhere, out of the fixture or in a circle.`,
      );
      return;
    }
    const stats = statSync(real);
    // A .git that is a file or a link stands for a repository elsewhere, which git would write to.
    if (isLeftOut(real) || (basename(link) === ".git" && !lstatSync(link).isDirectory())) return;
    bytes += stats.isFile() ? stats.size : 0;
    if (entries.length >= MOST.files || bytes > MOST.megabytes * 1e6) {
      throw new InputError(
        `--fixture ${folderName(given)} has over ${MOST.files} files or ${MOST.megabytes} MB, and is copied for every trial. Give a small sample project.`,
      );
    }
    if (stats.isFile())
      entries.push({ path, content: attempt("read", link, () => readFileSync(real)), mode: stats.mode });
    if (!stats.isDirectory()) return;
    entries.push({ path, content: null, mode: stats.mode });
    visitAll(real, `${path}/`, above);
  };
  const visitAll = (folder: string, prefix: string, above: readonly string[]): void => {
    for (const name of attempt("read", folder, () => readdirSync(folder)).sort()) {
      const before = entries.length;
      visit(join(folder, name), prefix + name, [...above, folder]);
      if (entries.length === before && !UNSTEADY.test(prefix + name)) leftOut.push(prefix + name);
    }
  };
  visitAll(root, "", []);

  const steady = entries.filter(({ path }) => !UNSTEADY.test(path));
  return {
    entries,
    leftOut,
    digest: digest(JSON.stringify(steady.map(({ path, content }) => [path, content && digest(content)]))),
  };
}
