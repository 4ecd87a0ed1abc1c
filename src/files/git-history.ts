// A skill's description as it was at an earlier commit.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../core/errors.js";
import { remembering } from "../core/remembering.js";
import { described, parseFrontmatter } from "./frontmatter.js";
import { folderName, portablePath } from "./paths.js";

/** A clone's own settings must not start a program. */
export function git(cwd: string, ...args: string[]): string | null {
  const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout : null;
}

/** Gives, for a SKILL.md, its description at `ref`, or null if it was not there. It follows a rename that git sees. */
export function descriptionsAt(ref: string): (path: string) => string | null {
  const stateOf = remembering((root: string) => {
    const commit = git(root, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`)?.trim();
    if (commit) return { commit, oldPaths: remembering(() => renamesSince(root, commit)) };
    throw new InputError(
      `--against ${ref}: the repository in ${folderName(root)} has no such branch, tag or commit. Check the name. A shallow clone must fetch it first, and may know a branch only as origin/NAME.`,
    );
  });
  return (given) => {
    const real = realpathSync(given);
    const root = git(dirname(real), "rev-parse", "--show-toplevel")?.replace(/\n$/, "");
    if (!root) {
      throw new InputError(
        `--against needs git, and ${folderName(dirname(given))} is in no repository that it can read. Give the old text with --description.`,
      );
    }
    const { commit, oldPaths } = stateOf(root);
    const path = portablePath(root, real);
    const textAt = (old: string | undefined): string | null =>
      old ? git(root, "cat-file", "blob", `${commit}:${old}`) : null;
    const text = textAt(path) ?? textAt(oldPaths(null).get(path));
    const file = `${ref}:${path}`;
    return text === null ? null : described(parseFrontmatter(text, file), file).description;
  };
}

function renamesSince(root: string, commit: string): Map<string, string> {
  const listing =
    git(root, "diff", "--no-ext-diff", "--name-status", "-z", "-M30%", "--diff-filter=R", commit, "--") ?? "";
  return new Map(
    [...listing.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = "", to = ""]) => [to, from]),
  );
}
