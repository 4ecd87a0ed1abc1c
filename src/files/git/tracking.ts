// Whether git tracks a file. Only a clear answer counts as "no", since a guard depends on it.

import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { Environment } from "../../io/environment.js";
import { runGit } from "../../io/git.js";
import { excerpt } from "../../util/text.js";
import { foldersUpFrom, isInside, isRepository, portablePath } from "../fs/paths.js";
import { withFileErrors } from "../fs/text-file.js";

const TIMEOUT_MS = 60_000;
const SUBMODULE_MODE = "160000";
/** Most of git's variables can point it at another repository or index. These hold settings, such as safe.directory. */
const SETTINGS = /^GIT_(?:CONFIG|TEST)_/i;

export type TrackingState = { state: "tracked" | "untracked" } | { state: "unknown"; cause: string };

interface Repository {
  root: string;
  env: Environment;
}

class GitFailure extends Error {}

/** A file counts as tracked also if a link on the way to it is. Where there is no repository, git is not needed. */
export function trackingOf(file: string, env: Environment): TrackingState {
  const { real, links } = withFileErrors("read", file, () => followLinks(resolve(file)));
  try {
    const tracked = [real, ...links].some((path) =>
      repositoriesAround(path, env).some((repository) => tracks(repository, path)),
    );
    return { state: tracked ? "tracked" : "untracked" };
  } catch (error) {
    if (error instanceof GitFailure) return { state: "unknown", cause: error.message };
    throw error;
  }
}

/** Where a path leads, and where each link on the way lies. */
function followLinks(path: string): { real: string; links: string[] } {
  if (dirname(path) === path) return { real: path, links: [] };
  const above = followLinks(dirname(path));
  const here = join(above.real, basename(path));
  if (!lstatSync(here).isSymbolicLink()) return { real: here, links: above.links };
  // Not resolved as text: ".." after a link leads up from where that link points.
  const target = readlinkSync(here);
  const { real, links } = followLinks(isAbsolute(target) ? target : `${above.real}${sep}${target}`);
  return { real, links: [...above.links, here, ...links] };
}

/** Every repository that holds the path, since the innermost may have arrived together with the files. */
function repositoriesAround(path: string, env: Environment): Repository[] {
  const plain = Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_/i.test(name) || SETTINGS.test(name)),
  );
  const found = foldersUpFrom(dirname(path))
    .filter((folder) => lstatSync(join(folder, ".git"), { throwIfNoEntry: false }))
    // Without the ceiling, git passes over a damaged repository and answers for the next one up.
    .map((root) => ({ root, env: { ...plain, GIT_CEILING_DIRECTORIES: dirname(root) } }));
  if (found.length > 0 || !env.GIT_DIR) return found;
  // A work tree need not hold its repository.
  const root = resolve(env.GIT_WORK_TREE ?? ".");
  return isInside(root, path) ? [{ root, env: { ...plain, GIT_DIR: resolve(env.GIT_DIR) } }] : [];
}

/** The last commit is read as well as the index, since git takes a lost index for an empty one. */
function tracks(repository: Repository, path: string): boolean {
  const { root } = repository;
  const wanted = normalizeName(portablePath(root, path));
  const head = queryGit(repository, ["rev-parse", "--verify", "--quiet", "HEAD"], { mayFindNothing: true });
  if (head !== null && !/^[\da-f]{40,}\s*$/.test(head)) throw new GitFailure("its answer could not be read");
  const listings = [
    queryGit(repository, ["ls-files", "--stage", "-z"]),
    head && queryGit(repository, ["ls-tree", "-r", "-z", head.trim()]),
  ];
  return listings
    .flatMap((listing) => listing?.split("\0") ?? [])
    .some((line) => {
      const name = line.slice(line.indexOf("\t") + 1);
      if (!line.startsWith(SUBMODULE_MODE)) return normalizeName(name) === wanted;
      // A submodule answers for its own files, unless it has lost its repository.
      return wanted.startsWith(`${normalizeName(name)}/`) && !isRepository(join(root, name));
    });
}

/** Some file systems ignore letter case, and how an accent is encoded. */
function normalizeName(name: string): string {
  return name.normalize().toLowerCase();
}

function queryGit(
  { root, env }: Repository,
  args: readonly string[],
  { mayFindNothing = false } = {},
): string | null {
  // A repository's own settings must not move its work tree or fetch anything.
  const { status, stdout, stderr, error } = runGit(["--work-tree=.", ...args], {
    cwd: root,
    env: { ...env, GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1" },
    timeoutMs: TIMEOUT_MS,
  });
  if (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new GitFailure(isMissing ? "git is not on the PATH" : error.message);
  }
  if (status === 0) return stdout.toString();
  if (mayFindNothing && status === 1 && stderr.length === 0) return null;
  const [firstLine = ""] = stderr.toString().split("\n");
  throw new GitFailure(firstLine ? excerpt(firstLine, 200) : "it failed, and gave no reason");
}
