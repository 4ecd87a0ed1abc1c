import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of the first of these programs on the PATH. With none, the test is skipped and says why. */
export function required(skip, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (found) return found;
  const reason = `${names[0]} is not on the PATH`;
  console.warn(`Skipped, since ${reason}.`);
  return skip(reason);
}
