// Reads the sample project that --fixture names. Trials get copies, so none can change the original.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Fixture } from "../../core/skills/source.js";
import { displayFolder, isFolder, portablePath } from "../fs/paths.js";
import { digestOfEntries, type FileEntries, readFolder } from "../fs/read-folder.js";
import { SKILL_FILE } from "../skills/skill-file.js";

/** These would give an agent skills, commands, hooks, servers, permissions, secrets or the cases' labels. */
const EXCLUDED =
  /(?:^|\/)(?:\.(?:claude|claude-plugin|agents|codex|gemini|opencode|mcp\.json|env|env\.local)|opencode\.jsonc?|node_modules|SKILL\.md|evals\/skills|\.git\/(?:hooks|worktrees|modules|commondir|config\.worktree))(?:\/|$)/i;
/** The same for Copilot CLI. The other programs do not read these, so their trials keep them. */
const EXCLUDED_FOR_COPILOT =
  /(?:^|\/)(?:\.(?:copilot|plugin|lsp\.json|vscode\/mcp\.json)|\.github\/(?:skills|agents|hooks|extensions|copilot|plugin|(?:plugin|mcp|lsp)\.json|allowed_models\.txt))(?:\/|$)/i;
/** git rewrites these even when nothing has changed, so they are left out of the digest. */
const VOLATILE_GIT_FILES = /(?:^|\/)\.git\/(?!HEAD$|refs\/|packed-refs$)/;
/**
 * The settings that git needs to read a repository.
 * Others are dropped, since they can name a program or a folder.
 */
const SAFE_GIT_SETTINGS = {
  core: /^[ \t]*(?:repositoryformatversion|filemode|ignorecase|precomposeunicode|autocrlf) *= *\w+$/gim,
  extensions: /^[ \t]*(?:objectformat|refstorage) *= *\w+$/gim,
};

/** `withheld` are paths to leave out: the runs folder, which changes with every trial, and files with labels. */
export function readFixture(
  given: string,
  withheld: readonly string[],
  warn: (message: string) => void,
  agent: string,
): Fixture {
  if (!isFolder(given))
    throw new InputError(`--fixture ${displayFolder(given)}: there is no such folder. Check the path.`);
  const root = realpathSync(given);
  const hidden = new Set(withheld.map((path) => (existsSync(path) ? realpathSync(path) : resolve(path))));
  const excludesPath = (path: string): boolean =>
    EXCLUDED.test(path) || (agent === "copilot" && EXCLUDED_FOR_COPILOT.test(path));
  const isExcluded = (real: string): boolean =>
    real !== root &&
    (hidden.has(real) ||
      excludesPath(portablePath(root, real)) ||
      existsSync(join(real, SKILL_FILE)) ||
      isExcluded(dirname(real)));

  const { entries, leftOut } = readFolder(root, {
    title: "the fixture",
    boundary: root,
    excludesPath,
    // A .git that is a file or a link points to a repository elsewhere, which git would then write to.
    excludesTarget: (real, link) =>
      isExcluded(real) || (basename(link) === ".git" && !lstatSync(link).isDirectory()),
    tooLargeMessage: (limit) =>
      `--fixture ${displayFolder(given)} has ${limit}. Give a small sample project.`,
    warn,
  });
  return {
    entries: entries.map(sanitizeGitConfig),
    leftOut: leftOut.filter((path) => !VOLATILE_GIT_FILES.test(path)),
    digest: digestOfEntries(entries.filter(({ path }) => !VOLATILE_GIT_FILES.test(path))),
  };
}

function sanitizeGitConfig(entry: FileEntries[number]): FileEntries[number] {
  if (!entry.content || !/(?:^|\/)\.git\/config$/i.test(entry.path)) return entry;
  const text = Buffer.from(entry.content).toString();
  const lines = Object.entries(SAFE_GIT_SETTINGS).flatMap(([section, kept]) => [
    `[${section}]`,
    ...(text.match(kept) ?? []),
  ]);
  return { ...entry, content: Buffer.from(`${lines.join("\n")}\n`) };
}
