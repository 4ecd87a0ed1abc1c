import { existsSync } from "node:fs";
import { appendFile, copyFile, link, mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Fixture } from "../../core/skills/source.js";
import type { Environment } from "../../io/environment.js";
import { gitOutput, runGit } from "../../io/git.js";
import { memoize } from "../../util/memoize.js";
import { type Launch, PROJECT } from "./adapter.js";
import { EMPTY_REPOSITORY } from "./empty-repository.js";
import { confineToFolder, withoutUserSettings } from "./environment.js";

const OWNER_WRITES = 0o200;

/** Fills a private folder. Nothing in it is a link until the last step, so nothing is written through one. */
export async function stageFolder(
  root: string,
  { files, copies = {}, links = {}, env }: Launch,
  fixture: Fixture | null,
): Promise<void> {
  const project = join(root, PROJECT);
  await Promise.all([project, join(root, "tmp")].map((path) => mkdir(path, { recursive: true })));
  await writeEntries(project, fixture?.entries ?? []);
  // An agent looks for skills in the folders above, up to the nearest .git, and a model expects git to work.
  if (!existsSync(join(project, ".git", "HEAD"))) await writeEntries(project, EMPTY_REPOSITORY);
  await Promise.all(
    Object.entries(files).map(async ([path, text]) => writeFile(await makeParentFolder(root, path), text)),
  );
  // Claude Code's own git calls read the user's settings, in which a file's attributes could name a filter to run.
  await writeFile(await makeParentFolder(project, ".git/info/attributes"), "* !filter !diff\n");
  await hideFromGit(
    project,
    fixture?.leftOut ?? [],
    withoutUserSettings(confineToFolder(env, root, project), root),
  );

  for (const [path, original] of Object.entries(copies).filter(([, original]) => existsSync(original)))
    await copyFile(original, await makeParentFolder(root, path));
  // A login is linked, not copied: if the trial renewed a copy, the user's own would stop working.
  for (const [path, original] of Object.entries(links).filter(([, original]) => existsSync(original))) {
    const place = await makeParentFolder(root, path);
    // Windows allows a symbolic link only to some users.
    await symlink(original, place, "file").catch(() => link(original, place));
  }
}

export async function writeEntries(folder: string, entries: Fixture["entries"]): Promise<void> {
  const make = memoize((inner: string) => mkdir(join(folder, inner), { recursive: true }));
  for (const { path, content, mode } of entries) {
    await make(content ? dirname(path) : path);
    if (content) await writeFile(join(folder, path), content, { mode: mode | OWNER_WRITES });
  }
}

async function makeParentFolder(root: string, path: string): Promise<string> {
  await mkdir(dirname(resolve(root, path)), { recursive: true });
  return resolve(root, path);
}

/** Agents show the model `git status`, where the skills put in and left out would stand as changes. */
async function hideFromGit(project: string, leftOut: readonly string[], env: Environment): Promise<void> {
  await appendFile(await makeParentFolder(project, ".git/info/exclude"), "\n/.claude/\n/.agents/\n");
  if (leftOut.length === 0 || !existsSync(join(project, ".git", "index"))) return;
  const paths = leftOut.map((path) => `:(literal)${path}`);
  const input = gitOutput(["--work-tree=.", "ls-files", "-z", "--", ...paths], { cwd: project, env });
  if (input)
    runGit(["--work-tree=.", "update-index", "--skip-worktree", "-z", "--stdin"], {
      cwd: project,
      env,
      input,
    });
}
