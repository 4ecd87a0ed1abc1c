// A copy of a repository's skills and cases as they were at a commit, which can be read like the working tree.

import { copyFileSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Environment } from "../../io/environment.js";
import { type GitOptions, gitOutput, runGit } from "../../io/git.js";
import { memoize } from "../../util/memoize.js";
import { DATA_FILE } from "../fs/list.js";
import { displayFolder, displayPath, isFile, isInside, isRepository, nearestExisting } from "../fs/paths.js";
import { withFileErrors } from "../fs/text-file.js";
import { isSkillFileName } from "../skills/skill-file.js";

const LINK = "120000";
const SUBMODULE = "160000";
/** Beside skills and data files, these decide what is found. */
const ALSO_READ = /(?:^|[\\/])(?:\.gitignore|\.triggerfitignore|pyvenv\.cfg|prompt\.md|graders[\\/][^\\/]+)$/;

interface TreeEntry {
  mode: string;
  id: string;
  /** In the working tree. */
  path: string;
  isChanged: boolean;
}

interface SnapshotOptions {
  ref: string;
  /** The ref is looked up in this folder's repository. */
  dir: string;
  /** The SKILL.md files in scope. They may lie in other repositories. */
  skills: readonly string[];
  /** Files to copy whatever their names. */
  files: readonly string[];
  /** For git. */
  env: Environment;
  warn(message: string): void;
}

export class GitSnapshot {
  /** The copies of SKILL.md files that the working tree no longer has. */
  readonly deletedSkills: string[] = [];
  readonly #folder: string;
  readonly #options: SnapshotOptions;
  readonly #roots = new Set<string>();
  readonly #rootOf = memoize((folder: string) => revParse(this.#gitIn(folder), "--show-toplevel"));

  /** Fills `folder`, which must be empty. */
  constructor(folder: string, options: SnapshotOptions) {
    this.#folder = folder;
    this.#options = options;
    const { ref, dir, skills, warn } = options;
    const own = this.#rootOf(realpathSync(dir));
    const rootsWithoutRef = new Set<string>();
    for (const root of new Set([own, ...skills.map((path) => this.#rootAbove(path))])) {
      if (root === null || this.#covers(root) || this.#copyRef(root)) continue;
      if (root === own) throw noSuchRefError(ref, root);
      rootsWithoutRef.add(root);
    }
    const [first] = rootsWithoutRef;
    if (this.#roots.size === 0) throw first ? noSuchRefError(ref, first) : noRepositoryError(dir);
    for (const root of rootsWithoutRef)
      warn(`The repository in ${displayFolder(root)} has no ${ref}, so its skills are taken as unchanged.`);
  }

  /** Where the copy of a file or folder is, or would be. */
  copyOf(path: string): string {
    const existing = nearestExisting(resolve(path));
    return this.#copyPathOf(join(realpathSync(existing), relative(existing, path)));
  }

  /** The path in the working tree that a copy stands for. The file may no longer be there. */
  originalOf(copy: string): string {
    const relativePath = relative(this.#folder, copy);
    return sep === "/" ? `/${relativePath}` : relativePath.replace(sep, `:${sep}`);
  }

  /** Whether git has, or would take, this file. An ignored file is not part of a change. */
  isVersioned(path: string): boolean {
    const root = this.#rootAbove(path);
    return (
      root !== null &&
      this.#covers(root) &&
      gitOutput(["check-ignore", "-q", realpathSync(path)], this.#gitIn(root)) === null
    );
  }

  #gitIn(cwd: string): GitOptions {
    return { cwd, env: this.#options.env };
  }

  #copyPathOf(real: string): string {
    // On Windows, the drive becomes a folder.
    return join(this.#folder, sep === "/" ? real : real.replace(":", ""));
  }

  /** The nearest folder with a .git is asked, so that git is not started for every skill. */
  #rootAbove(path: string): string | null {
    let folder = dirname(realpathSync(path));
    while (!isRepository(folder) && dirname(folder) !== folder) folder = dirname(folder);
    return this.#rootOf(folder);
  }

  #covers(root: string): boolean {
    if (this.#roots.has(root)) return true;
    const outer = superprojectOf(this.#gitIn(root));
    return outer !== null && this.#covers(outer);
  }

  /** False if neither the repository has the ref, nor one that it is a submodule of. */
  #copyRef(root: string): boolean {
    const args = ["rev-parse", "--verify", "--end-of-options", `${this.#options.ref}^{commit}`];
    const commit = gitOutput(args, this.#gitIn(root))?.trim();
    if (commit) this.#copyCommit(root, commit);
    const outer = commit ? null : superprojectOf(this.#gitIn(root));
    return outer === null ? Boolean(commit) : this.#copyRef(outer);
  }

  #copyCommit(root: string, commit: string): void {
    this.#roots.add(root);
    const entries = readTree(this.#gitIn(root), commit);
    const links = entries.filter(({ mode }) => mode === LINK);
    const targets = readBlobs(this.#gitIn(root), links).map((text, index) =>
      resolve(dirname(links[index]?.path ?? ""), text.toString()),
    );
    const named = new Set([
      ...targets,
      ...this.#options.files.filter(isFile).map((path) => realpathSync(path)),
    ]);
    const files = entries.filter(
      ({ mode, path }) => ![LINK, SUBMODULE].includes(mode) && (named.has(path) || isWorthCopying(path)),
    );
    const changed = files.filter(({ isChanged }) => isChanged);
    const unchanged = files.filter(({ isChanged }) => !isChanged).map(({ path }) => path);

    this.#writeCopy(join(root, ".git"), (copy) => mkdirSync(copy, { recursive: true }));
    // Unchanged files are copied from the working tree, where git's filters have been applied to them.
    // A sparse checkout may lack some, and then both sides of the comparison do.
    for (const path of [...unchanged, join(root, ".git/info/exclude")].filter(isFile))
      this.#writeCopy(path, (copy) => copyFileSync(path, copy));
    for (const [index, content] of readBlobs(this.#gitIn(root), changed).entries()) {
      const { path } = changed[index] as TreeEntry;
      this.#writeCopy(path, (copy) => writeFileSync(copy, content));
      if (isSkillFileName(basename(path)) && !existsSync(path))
        this.deletedSkills.push(this.#copyPathOf(path));
    }
    for (const entry of entries) if (entry.mode === SUBMODULE) this.#copySubmodule(entry);
    // Every link leads into the snapshot, so nothing can be written outside it.
    for (const [index, { path }] of links.entries()) {
      const target = this.#copyPathOf(targets[index] ?? path);
      this.#writeCopy(path, (copy) => symlinkSync(target, copy, isFile(target) ? "file" : "junction"));
    }
  }

  /** A submodule is taken at the commit that the outer repository had for it. */
  #copySubmodule({ path, id, isChanged }: TreeEntry): void {
    const { ref, skills, warn } = this.#options;
    if (isRepository(path) && gitOutput(["cat-file", "-e", `${id}^{commit}`], this.#gitIn(path)) !== null) {
      this.#copyCommit(path, id);
    } else if (skills.some((skill) => isInside(path, realpathSync(skill))) && isRepository(path)) {
      throw new InputError(
        `--against ${ref}: the submodule ${displayPath(path)} lacks the commit that it had there. Fetch it: git -C ${displayPath(path)} fetch origin ${id}`,
      );
    } else if (isChanged) {
      warn(
        `The submodule ${displayPath(path)} has changed, and cannot be read as it was in ${ref}. Any skills that it had are not judged.`,
      );
    }
  }

  #writeCopy(path: string, write: (copy: string) => void): void {
    const copy = this.#copyPathOf(path);
    withFileErrors("write", copy, () => {
      mkdirSync(dirname(copy), { recursive: true });
      write(copy);
    });
  }
}

function isWorthCopying(path: string): boolean {
  return isSkillFileName(basename(path)) || DATA_FILE.test(path) || ALSO_READ.test(path);
}

function revParse(git: GitOptions, flag: string): string | null {
  const path = gitOutput(["rev-parse", flag], git)?.replace(/\n$/, "");
  return path ? resolve(path) : null;
}

function superprojectOf(git: GitOptions): string | null {
  return revParse(git, "--show-superproject-working-tree");
}

function readTree(git: GitOptions, commit: string): TreeEntry[] {
  const root = git.cwd;
  const tree = gitOutput(["ls-tree", "-r", "-z", commit], git);
  const diff = gitOutput(
    ["diff", "--no-ext-diff", "--no-renames", "--ignore-submodules=dirty", "--name-only", "-z", commit, "--"],
    git,
  );
  if (tree === null || diff === null) throw unreadableError(root);
  const changed = new Set(diff.split("\0"));
  return [...tree.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)]
    .map(([, mode = "", id = "", name = ""]) => ({
      mode,
      id,
      path: join(root, name),
      isChanged: changed.has(name),
    }))
    .filter(({ path }) => path !== root && isInside(root, path));
}

/** As bytes, since a case file need not be UTF-8. */
function readBlobs(git: GitOptions, entries: readonly TreeEntry[]): Buffer[] {
  if (entries.length === 0) return [];
  const input = entries.map(({ id }) => `${id}\n`).join("");
  const { status, stdout } = runGit(["cat-file", "--batch=%(objectsize)"], { ...git, input });
  if (status !== 0) throw unreadableError(git.cwd);
  let offset = 0;
  return entries.map(() => {
    const start = stdout.indexOf("\n", offset) + 1;
    const size = Number(stdout.toString("utf8", offset, start));
    if (Number.isNaN(size)) throw unreadableError(git.cwd);
    offset = start + size + 1;
    return stdout.subarray(start, start + size);
  });
}

function unreadableError(root: string): InputError {
  return new InputError(
    `--against: git cannot read the earlier files in ${displayFolder(root)}. Fetch them, or check the repository with "git fsck".`,
  );
}

function noSuchRefError(ref: string, root: string): InputError {
  return new InputError(
    `--against ${ref}: the repository in ${displayFolder(root)} has no such branch, tag or commit. Check the name. A shallow clone must fetch it first, and may know a branch only as origin/NAME.`,
  );
}

function noRepositoryError(dir: string): InputError {
  return new InputError(
    `--against needs git, and ${displayFolder(dir)} is in no repository that it can read. Give the old text with --description.`,
  );
}
