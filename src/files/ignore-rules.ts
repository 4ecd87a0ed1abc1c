import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { foldersUpFrom, foldersUpToRepository, isFile, isInside, portablePath } from "./paths.js";
import { attempt, readText } from "./text-file.js";

/** A later one overrides an earlier one. */
const IGNORE_FILES = [".git/info/exclude", ".gitignore", ".triggerfitignore"];

interface Layer {
  folder: string;
  patterns: Ignore;
}

/** The ignore files that hold in a folder, the nearest first. */
export class IgnoreRules {
  readonly #layers: readonly Layer[];

  private constructor(layers: readonly Layer[]) {
    this.#layers = layers;
  }

  /** The rules from the folders above. A user who names an ignored folder wants to see what is in it. */
  static above(folder: string): IgnoreRules {
    const rules = foldersUpToRepository(folder)
      .slice(1)
      .reduceRight((outer, above) => outer.within(above), new IgnoreRules([]));
    const hidesAll = ({ folder: base, patterns }: Layer): boolean =>
      patterns.ignores(`${portablePath(base, folder)}/`);
    return new IgnoreRules(rules.#layers.filter((layer) => !hidesAll(layer)));
  }

  /** `names` are the folder's entries, if they are known. */
  within(folder: string, names?: readonly string[]): IgnoreRules {
    const files = IGNORE_FILES.filter((name) => names?.includes(name.replace(/\/.*/, "")) ?? true)
      .map((name) => join(folder, name))
      .filter(isFile);
    if (files.length === 0) return this;
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true });
    for (const file of files) patterns.add(patternsIn(file));
    return new IgnoreRules([{ folder, patterns }, ...this.#layers]);
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const { folder, patterns } of this.#layers) {
      const { ignored, unignored } = patterns.test(portablePath(folder, path) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** Whether a walk from `root` would pass over this file, which need not exist yet. */
export function isIgnored(file: string, root: string): boolean {
  let rules = IgnoreRules.above(root);
  const steps = foldersUpFrom(file).filter((step) => step !== root && isInside(root, step));
  for (const step of steps.toReversed()) {
    rules = rules.within(dirname(step));
    if (rules.ignores(step, step !== file)) return true;
  }
  return false;
}

/** git's own files are read as git reads them, whatever bytes they hold. */
function patternsIn(file: string): string {
  return file.endsWith(".triggerfitignore")
    ? readText(file)
    : attempt("read", file, () => readFileSync(file, "utf8"));
}
