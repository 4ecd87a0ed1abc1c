// Writes a run's rewrites into their SKILL.md files.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { refusalOf } from "../../core/candidate-checks.js";
import { DEFAULTS } from "../../core/defaults.js";
import type { Finding } from "../../core/documents.js";
import { InputError } from "../../core/errors.js";
import { rewriteOf } from "../../core/rewrites.js";
import { shown } from "../../files/paths.js";
import { replaceDescriptions } from "../../files/skill-file.js";

export interface Rewritten {
  skill: string;
  path: string;
  from: string;
  to: string;
  /** False if the file had it already. */
  written: boolean;
}

/** Writes all or none. A saved run may have been edited, so each text is checked again. */
export function writeRewrites(findings: readonly Finding[], dir: string): Rewritten[] {
  const edits = findings.map((finding) => {
    const [path, to] = [resolve(dir, finding.path ?? ""), rewriteOf(finding)?.description ?? ""];
    const refusal = refusalOf(to, { keep: [], maxLength: DEFAULTS.maxLength, copiesACase: () => false });
    if (refusal)
      throw new InputError(
        `The rewrite of ${finding.skill} was not written, since ${refusal}. Make a new run.`,
      );
    if (!existsSync(path))
      throw new InputError(
        `${shown(path)} does not exist. Give --dir the folder that the run's --dir has moved to.`,
      );
    return { skill: finding.skill, path, from: finding.original.description, to };
  });
  const written = replaceDescriptions(edits);
  return edits.map((edit, index) => ({ ...edit, written: written[index] ?? false }));
}
