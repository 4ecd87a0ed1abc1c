// Writes a run's rewrites into their SKILL.md files.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { SearchFinding } from "../../core/schema/search.js";
import {
  findingsIn,
  hasKeptRewrite,
  rewriteOf,
  type SearchResult,
  whyUnsafeToApply,
} from "../../core/scoring/rewrites.js";
import { whyNotWritable } from "../../core/skills/candidate-checks.js";
import { displayPath } from "../../files/fs/paths.js";
import { writeDescriptions } from "../../files/skills/apply-description.js";
import type { Context } from "../context.js";

export interface DescriptionEdit {
  skill: string;
  path: string;
  /** The descriptions that `to` was judged against. No other is replaced. */
  from: readonly string[];
  to: string;
}

export interface Rewritten extends DescriptionEdit {
  /** What the file had, which may be `to` already. */
  was: string;
}

export type WriteOutcome = "written" | "not-written" | "failed";

/** For --write. A failure costs a warning, and not the result that was paid for. */
export function writeIfProven(document: SearchResult, dir: string, { note, warn }: Context): WriteOutcome {
  const reason =
    document.status === "complete" ? whyUnsafeToApply(document) : "It waits until the run is complete.";
  if (reason) {
    note(`--write wrote nothing. ${reason}`);
    return "not-written";
  }
  try {
    return writeRewrites(findingsIn(document).filter(hasKeptRewrite).map(editOf), dir).length > 0
      ? "written"
      : "not-written";
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(error.message);
    return "failed";
  }
}

export function editOf(finding: SearchFinding): DescriptionEdit {
  const { skill, path, original } = finding;
  return { skill, path: path ?? "", from: [original.description], to: rewriteOf(finding)?.description ?? "" };
}

/** Writes all or none. A saved run may have been edited, so each text is checked again. */
export function writeRewrites(given: readonly DescriptionEdit[], dir: string): Rewritten[] {
  const edits = given.map((edit) => {
    const path = resolve(dir, edit.path);
    const refusal = whyNotWritable(edit.to);
    if (refusal)
      throw new InputError(`The rewrite of ${edit.skill} was not written, since ${refusal}. Make a new run.`);
    if (!existsSync(path))
      throw new InputError(
        `${displayPath(path)} does not exist. Put it back, or if the skills have moved, give apply their folder as --dir.`,
      );
    return { ...edit, path };
  });
  const before = writeDescriptions(edits);
  return edits.map((edit, index) => ({ ...edit, was: before[index] ?? "" }));
}
