// Pieces for telling whether a program reads a SKILL.md. Each is strict in its own way.
import { readFileSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { FileError, orFileError } from "../../core/diagnostics.js";
import { InputError } from "../../core/errors.js";
import type { Tree } from "../data/tree.js";
import { parseYaml } from "../data/yaml.js";
import { displayPath } from "../fs/paths.js";
import { withFileErrors } from "../fs/text-file.js";
import { type Cause, hiddenBy } from "./cause.js";
import type { FoundSkill } from "./set-up.js";

export const NO_FRONTMATTER = [
  "it does not start with frontmatter",
  'Start the file with name and description between two "---" lines.',
] as const;
export const NO_NAME = [
  "its frontmatter has no name",
  'Add a line "name: " with the name of its folder.',
] as const;
export const NO_DESCRIPTION = [
  "its frontmatter has no description text",
  'Add a line such as "description: What it does."',
] as const;

/** What a program finds wrong with a SKILL.md. The line is 1 unless it is given. */
export type Fault = readonly [problem: string, cure: string, line?: number];

export function causeOfHiddenFolder({ path, folder }: FoundSkill, program: string): Cause | null {
  const hidden = relative(folder.path, dirname(path))
    .split(sep)
    .find((name) => name.startsWith("."));
  if (!hidden) return null;
  return hiddenBy("hidden-folder", {
    file: displayPath(path),
    line: 1,
    problem: `it lies in ${hidden}, and ${program} skips a folder whose name starts with a dot.`,
    cure: "Rename that folder, or move the skill out of it.",
  });
}

/** `findFault` is the program's own way of reading the text of a SKILL.md. */
export function causeOfFrontmatter(
  { path, file }: FoundSkill,
  program: string,
  findFault: (text: string) => Fault | null,
): Cause | null {
  const fault = faultIn(() => findFault(file instanceof InputError ? readLoosely(path) : file.text));
  if (!fault) return null;
  const [problem, cure, line = 1] = fault;
  return hiddenBy("frontmatter", {
    file: displayPath(path),
    line,
    problem: `${problem}, so ${program} skips it.`,
    cure,
  });
}

/** Bytes that are not UTF-8 become U+FFFD. */
export function readLoosely(path: string): string {
  return withFileErrors("read", path, () => readFileSync(path, "utf8"));
}

function faultIn(find: () => Fault | null): Fault | null {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!(error instanceof FileError)) return ["it cannot be read", "Check its permissions."];
    const { problem, cure, line } = error.diagnostic;
    return [problem.replace(/\.$/, ""), cure, line];
  }
}

/** If `source` is not valid YAML, `mend` gets each line and it is tried again. Throws the first error. */
export function parseMended(source: string, mend: (line: string) => string): Tree {
  const control = source.search(/[^\P{Cc}\t\r\n\x85]/u);
  if (control >= 0) {
    const line = source.slice(0, control).split("\n").length + 1;
    throw new FileError({ file: "", line }, "this line holds a control character.", "Remove it.");
  }
  const parse = (text: string): Tree | FileError => {
    const tree = orFileError(() => parseYaml(text, "", 2));
    // Unlike ours, the programs' parsers let a quote or a bracket go on in a line that is not indented.
    const isOpen = tree instanceof FileError && /Missing closing|sufficiently indented/.test(tree.message);
    return isOpen ? orFileError(() => parseYaml(text.replace(/^(?![\w-]+:\s|[\s#-])/gm, " "), "", 2)) : tree;
  };
  const strict = parse(source);
  const tree = strict instanceof FileError ? parse(source.split(/\r?\n/).map(mend).join("\n")) : strict;
  if (tree instanceof FileError) throw strict;
  return tree;
}

export function findRepeatedKey({ entries = [] }: Tree, matters: (key: string) => boolean): Fault | null {
  const seen = new Set<string>();
  const [key, tree] = entries.find(([name]) => matters(name) && (seen.has(name) || !seen.add(name))) ?? [];
  return tree ? [`"${key}" is given twice`, "Remove one.", tree.line] : null;
}

export function isText({ value, number }: Tree): boolean {
  return typeof value === "string" && number === undefined;
}
