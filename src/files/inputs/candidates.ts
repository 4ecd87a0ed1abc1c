// The file that --candidates names: a JSON array of descriptions.
import { FileError } from "../../core/diagnostics.js";
import { oneLine } from "../../util/text.js";
import { readJson } from "../data/json.js";
import { type Tree, textOf } from "../data/tree.js";
import { displayPath } from "../fs/paths.js";

export function readCandidates(path: string): string[] {
  return parseCandidates(readJson(path), path);
}

/** For `optimize`, the file may also be an object with an array, or a single description, under each skill's name. */
export function readCandidatesBySkill(path: string): string[] | Map<string, string[]> {
  const root = readJson(path);
  const bySkill = new Map<string, string[]>();
  for (const [name, tree] of root.entries ?? []) {
    const listed = parseCandidates(tree.items ? tree : { ...tree, items: [tree] }, path);
    bySkill.set(name, [...(bySkill.get(name) ?? []), ...listed]);
  }
  return bySkill.size > 0 ? bySkill : parseCandidates(root, path);
}

function parseCandidates(root: Tree, path: string): string[] {
  const { items = [] } = root;
  const invalid =
    items.length === 0 ? root : items.find(({ value }) => typeof value !== "string" || !oneLine(value));
  if (invalid) {
    const origin = { file: displayPath(path), line: invalid.line };
    throw new FileError(
      origin,
      "expected an array of descriptions.",
      'Write it as ["First text.", "Second text."].',
    );
  }
  return items.map((item) => oneLine(textOf(item)));
}
