// Lists the files under a folder that may be transcripts.
import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { listEntries } from "../../files/fs/list.js";
import type { ReadContext } from "./rows.js";

export interface ListedFile {
  path: string;
  bytes: number;
  modifiedMs: number;
}

/** Claude Code keeps its subagents' transcripts in the first. */
const SKIPPED_FOLDERS = new Set(["subagents", "node_modules", ".git"]);

/**
 * The regular files whose paths within `root` match `pattern`, at most `depth` folders down.
 * It follows links, and enters no folder twice.
 */
export async function* listFiles(
  root: string,
  { pattern, depth }: { pattern: RegExp; depth: number },
  { signal, warn }: ReadContext,
): AsyncGenerator<ListedFile> {
  const entered = new Set<string>();

  async function* walk(prefix: string, depthLeft: number): AsyncGenerator<ListedFile> {
    const folder = join(root, prefix);
    const real = await realpath(folder).catch(() => folder);
    if (entered.has(real)) return;
    entered.add(real);
    for (const entry of listEntries(folder, warn)) {
      signal.throwIfAborted();
      const [name, path] = [prefix + entry.name, join(folder, entry.name)];
      if (entry.isFile() && !pattern.test(name)) continue;
      // Null for a dangling link, a link loop, or a file that has just been removed.
      const stats = await stat(path).catch(() => null);
      if (stats?.isFile() && pattern.test(name)) yield { path, bytes: stats.size, modifiedMs: stats.mtimeMs };
      if (stats?.isDirectory() && depthLeft > 0 && !SKIPPED_FOLDERS.has(entry.name))
        yield* walk(`${name}/`, depthLeft - 1);
    }
  }

  yield* walk("", depth);
}
