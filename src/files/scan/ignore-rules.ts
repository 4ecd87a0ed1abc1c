import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { foldersUpFrom, foldersUpToRepository, isFile, isInside, portablePath } from "../fs/paths.js";
import { readText, withFileErrors } from "../fs/text-file.js";

/** A later one overrides an earlier one. */
const IGNORE_FILES = [".git/info/exclude", ".gitignore", ".triggerfitignore"];

interface FolderPatterns {
  folder: string;
  patterns: Ignore;
}

/** The ignore files that apply in a folder, the nearest first. */
export class IgnoreRules {
  readonly #levels: readonly FolderPatterns[];

  private constructor(levels: readonly FolderPatterns[]) {
    this.#levels = levels;
  }

  /**
   * The rules from the folders above.
   * Any that ignore `folder` itself are dropped, since the user asked for it.
   */
  static above(folder: string): IgnoreRules {
    const rules = foldersUpToRepository(folder)
      .slice(1)
      .reduceRight((outer, above) => outer.within(above), new IgnoreRules([]));
    const ignoresFolder = ({ folder: base, patterns }: FolderPatterns): boolean =>
      patterns.ignores(`${portablePath(base, folder)}/`);
    return new IgnoreRules(rules.#levels.filter((level) => !ignoresFolder(level)));
  }

  /** Adds the folder's own ignore files. `names` are its entries, if the caller has listed them already. */
  within(folder: string, names?: readonly string[]): IgnoreRules {
    const files = IGNORE_FILES.filter((name) => names?.includes(name.replace(/\/.*/, "")) ?? true)
      .map((name) => join(folder, name))
      .filter(isFile);
    if (files.length === 0) return this;
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true });
    for (const file of files) patterns.add(readPatterns(file));
    return new IgnoreRules([{ folder, patterns }, ...this.#levels]);
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const { folder, patterns } of this.#levels) {
      const { ignored, unignored } = patterns.test(portablePath(folder, path) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** Whether a scan from `root` would skip this file. The file need not exist yet. */
export function isIgnored(file: string, root: string): boolean {
  let rules = IgnoreRules.above(root);
  const steps = foldersUpFrom(file).filter((step) => step !== root && isInside(root, step));
  for (const step of steps.toReversed()) {
    rules = rules.within(dirname(step));
    if (rules.ignores(step, step !== file)) return true;
  }
  return false;
}

/** git accepts any bytes in its own ignore files, so only ours must be valid text. */
function readPatterns(file: string): string {
  return file.endsWith(".triggerfitignore")
    ? readText(file)
    : withFileErrors("read", file, () => readFileSync(file, "utf8"));
}
