import { InputError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { readJson } from "./text-file.js";

export function readCandidates(path: string): string[] {
  const { root, placeOf } = readJson(path);
  const items = root.type === "array" ? (root.children ?? []) : [];
  const wrong =
    items.length === 0 ? root : items.find(({ type, value }) => type !== "string" || !oneLine(value));
  if (wrong) {
    throw new InputError(
      `${placeOf(wrong)}: expected an array of descriptions. Write it as ["First text.", "Second text."].`,
    );
  }
  return items.map(({ value }) => oneLine(value));
}
