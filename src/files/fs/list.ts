// Lists one folder.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import type { InputError } from "../../core/errors.js";
import { compareText } from "../../util/text.js";
import { withFileErrors } from "./text-file.js";

/** The extensions of JSON, YAML and CSV files. */
export const DATA_FILE = /\.(?:json[lc]?|ndjson|ya?ml|[ct]sv)$/i;

/** Sorted by name. A folder that cannot be read gives a warning and no entries. */
export function listEntries(folder: string, warn: (message: string) => void): Dirent[] {
  try {
    const entries = withFileErrors("read", folder, () => readdirSync(folder, { withFileTypes: true }));
    return entries.sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    warn((error as InputError).message);
    return [];
  }
}

/** Sorted. Empty if the folder is missing or cannot be read. */
export function listNames(folder: string): string[] {
  return listEntries(folder, () => {}).map(({ name }) => name);
}

/** Like `listNames`, with the folder before each name. */
export function listPaths(folder: string): string[] {
  return listNames(folder).map((name) => join(folder, name));
}
