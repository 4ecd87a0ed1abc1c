// Reads a folder into memory. So no trial can reach the original, or see an edit made during the run.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Fixture } from "../../core/skills/source.js";
import { digest } from "../../util/digest.js";
import { memoizeByObject } from "../../util/memoize.js";
import { isInside } from "./paths.js";
import { withFileErrors } from "./text-file.js";

const COPY_LIMITS = { files: 20_000, megabytes: 200 };

export type FileEntries = Fixture["entries"];

interface CopyRules {
  /** What to call the folder in a warning. */
  title: string;
  /** The real path of the folder that a link must stay in. */
  boundary: string;
  /** Tested on the path inside the copy, before any link is followed. */
  excludesPath(path: string): boolean;
  /** Tested on the real path, after links are followed. */
  excludesTarget(real: string, link: string): boolean;
  tooLargeMessage(limit: string): string;
  warn(message: string): void;
}

export function readFolder(root: string, rules: CopyRules): Pick<Fixture, "entries" | "leftOut"> {
  const entries: FileEntries = [];
  const leftOut: string[] = [];
  let bytes = 0;

  const visit = (link: string, path: string, ancestors: readonly string[]): void => {
    if (rules.excludesPath(path)) return;
    const real = existsSync(link) ? realpathSync(link) : null;
    if (real === null || !isInside(rules.boundary, real) || ancestors.includes(real)) {
      rules.warn(
        `The link ${path} in ${rules.title} is not copied, since it leads nowhere, outside or in a circle.`,
      );
      return;
    }
    if (rules.excludesTarget(real, link)) return;
    const stats = statSync(real);
    bytes += stats.isFile() ? stats.size : 0;
    if (entries.length >= COPY_LIMITS.files || bytes > COPY_LIMITS.megabytes * 1e6) {
      throw new InputError(
        rules.tooLargeMessage(
          `over ${COPY_LIMITS.files} files or ${COPY_LIMITS.megabytes} MB, and is copied for every trial`,
        ),
      );
    }
    if (stats.isFile())
      entries.push({
        path,
        content: withFileErrors("read", link, () => readFileSync(real)),
        mode: stats.mode,
      });
    if (!stats.isDirectory()) return;
    entries.push({ path, content: null, mode: stats.mode });
    visitAll(real, `${path}/`, ancestors);
  };
  const visitAll = (folder: string, prefix: string, ancestors: readonly string[]): void => {
    for (const name of withFileErrors("read", folder, () => readdirSync(folder)).sort()) {
      const before = entries.length;
      visit(join(folder, name), prefix + name, [...ancestors, folder]);
      if (entries.length === before) leftOut.push(prefix + name);
    }
  };
  visitAll(realpathSync(root), "", []);
  return { entries, leftOut };
}

/** Memoized, because every case of a plugin has the same files. */
const digestOfFile = memoizeByObject((content: Uint8Array) => digest(content));

export function digestOfEntries(entries: FileEntries): string {
  return digest(JSON.stringify(entries.map(({ path, content }) => [path, content && digestOfFile(content)])));
}
