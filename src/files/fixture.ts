// A fixture is read once and never written to, so no trial can reach the original through a link.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.js";
import type { Fixture } from "../core/sources.js";
import { digestOfEntries, type Entries, readFolder } from "./folder-copy.js";
import { folderName, isFolder, portablePath } from "./paths.js";
import { SKILL_FILE } from "./skill-file.js";

/** These would give an agent skills, commands, hooks, servers, permissions, secrets or the cases' labels. */
const LEFT_OUT =
  /(?:^|\/)(?:\.(?:claude|claude-plugin|agents|codex|gemini|opencode|mcp\.json|env|env\.local)|opencode\.jsonc?|node_modules|SKILL\.md|evals\/skills|\.git\/(?:hooks|worktrees|modules|commondir|config\.worktree))(?:\/|$)/i;
/** git rewrites its other files even when nothing has changed. */
const UNSTEADY = /(?:^|\/)\.git\/(?!HEAD$|refs\/|packed-refs$)/;
/** What git needs to read a repository. Its other settings can name a program to run, or a folder elsewhere. */
const GIT_SETTINGS = {
  core: /^[ \t]*(?:repositoryformatversion|filemode|ignorecase|precomposeunicode|autocrlf) *= *\w+$/gim,
  extensions: /^[ \t]*(?:objectformat|refstorage) *= *\w+$/gim,
};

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
  const isLeftOut = (real: string): boolean =>
    real !== root &&
    (hidden.has(real) ||
      LEFT_OUT.test(portablePath(root, real)) ||
      existsSync(join(real, SKILL_FILE)) ||
      isLeftOut(dirname(real)));

  const { entries, leftOut } = readFolder(root, {
    title: "the fixture",
    bounds: root,
    leavesOut: (path) => LEFT_OUT.test(path),
    // A .git that is a file or a link stands for a repository elsewhere, which git would write to.
    hides: (real, link) => isLeftOut(real) || (basename(link) === ".git" && !lstatSync(link).isDirectory()),
    tooLarge: (limit) => `--fixture ${folderName(given)} has ${limit}. Give a small sample project.`,
    warn,
  });
  return {
    entries: entries.map(withInertGitSettings),
    leftOut: leftOut.filter((path) => !UNSTEADY.test(path)),
    digest: digestOfEntries(entries.filter(({ path }) => !UNSTEADY.test(path))),
  };
}

function withInertGitSettings(entry: Entries[number]): Entries[number] {
  if (!entry.content || !/(?:^|\/)\.git\/config$/i.test(entry.path)) return entry;
  const text = Buffer.from(entry.content).toString();
  const lines = Object.entries(GIT_SETTINGS).flatMap(([section, kept]) => [
    `[${section}]`,
    ...(text.match(kept) ?? []),
  ]);
  return { ...entry, content: Buffer.from(`${lines.join("\n")}\n`) };
}
