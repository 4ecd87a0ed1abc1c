// The file that --candidates names: a JSON array of descriptions.
import { FileError } from "../../core/diagnostics.js";
import { oneLine } from "../../util/text.js";
import { readJson } from "../data/json.js";
import { textOf } from "../data/tree.js";
import { displayPath } from "../fs/paths.js";

export function readCandidates(path: string): string[] {
  const root = readJson(path);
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
