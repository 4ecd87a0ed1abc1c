import { dirname, join, resolve } from "node:path";
import { foldersUpFrom, isFile, isRepository } from "../fs/paths.js";
import { readText } from "../fs/text-file.js";

/** The top of the repository that holds `folder`. For a git worktree, that of the checkout which it was made from. */
export function mainCheckout(folder: string): string | undefined {
  const repository = foldersUpFrom(folder).find(isRepository);
  if (!repository || !isFile(join(repository, ".git"))) return repository;
  const [, gitFolder] = /^gitdir: (.+)[\\/]worktrees[\\/]/.exec(readText(join(repository, ".git"))) ?? [];
  return gitFolder && dirname(resolve(repository, gitFolder));
}
