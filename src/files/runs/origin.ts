// Whether a saved run may have come from someone else, with a clone.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Environment } from "../../io/environment.js";
import { displayPath } from "../fs/paths.js";
import { withFileErrors } from "../fs/text-file.js";
import { trackingOf } from "../git/tracking.js";

/** Why a run's record, its job.json or run.json, is not known to be the user's own. Null if nothing says so. */
export function whyMayBeForeign(record: string, env: Environment): string | null {
  const tracking = trackingOf(record, env);
  if (tracking.state === "unknown")
    return `git could not say whether the run came with a clone (${tracking.cause})`;
  return tracking.state === "tracked" ? "the run is tracked by git, and may have come with a clone" : null;
}

/** Going on with a run appends to its files, and cuts some short. Through a link, that could be any file. */
export function checkHasNoLinks(folder: string): void {
  for (const entry of withFileErrors("read", folder, () => readdirSync(folder, { withFileTypes: true }))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) checkHasNoLinks(path);
    else if (!entry.isFile())
      throw new InputError(
        `${displayPath(path)} is a link or a special file, and resume writes only to a run's own files. Put a plain file or folder in its place, or make a new run.`,
      );
  }
}
