import { formatPatch, structuredPatch } from "diff";

/** A patch for `git apply`. `path` has forward slashes and starts where the patch is applied. */
export function gitPatch(path: string, before: string, after: string): string {
  const patch = structuredPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
    context: 3,
  });
  return formatPatch({ ...patch, isGit: true });
}
