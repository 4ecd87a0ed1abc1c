// Where new cases go. A text is written only if it reads back as the old cases and the new.
import { existsSync, lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TriggerCase } from "../../core/cases.js";
import { InputError } from "../../core/errors.js";
import { orFileError } from "../../core/remarks.js";
import { isFile, shown } from "../paths.js";
import type { SkillFile } from "../skill-file.js";
import { readUtf8 } from "../text-file.js";
import { withCasesAdded } from "./appending.js";
import type { CaseFinder } from "./finder.js";
import { ownFormatText } from "./own-format.js";

export interface Destination {
  path: string;
  text: string;
  isNew: boolean;
}

/** `given` is the file that --cases names. Otherwise it is the author's, or where that will not do, one of our own. */
export function destinationOf(
  skill: SkillFile,
  cases: readonly TriggerCase[],
  finder: CaseFinder,
  given: string | undefined,
): Destination {
  const fit = (path: string): Destination | null => {
    const isNew = !existsSync(path) && !lstatSync(path, { throwIfNoEntry: false });
    const read = (text: string): ReturnType<CaseFinder["preview"]> =>
      finder.preview(skill, path, text, given !== undefined);
    const old = isFile(path) ? orFileError(() => readUtf8(path)) : null;
    const claims = typeof old === "string" ? read(old) : [];
    const wanted = keysOf([...claims.map(({ item }) => item), ...cases]);
    const texts =
      isNew || (typeof old === "string" && /^\s*(?:\[\s*\]\s*)?$/.test(old))
        ? [ownFormatText(cases), ownFormatText(cases, skill.name)]
        : [typeof old === "string" ? withCasesAdded(path, old, claims, cases) : null];
    const text = texts.find((one) => one !== null && keysOf(read(one).map(({ item }) => item)) === wanted);
    return typeof text === "string" ? { path, text, isNew } : null;
  };

  if (given !== undefined) {
    const destination = fit(resolve(given));
    if (destination) return destination;
    throw new InputError(
      `${given}: cases cannot be added to a file of this shape. Give --cases a new .json file, or leave it out.`,
    );
  }
  const authors = finder
    .suiteOf(skill)
    .readings.map(({ path }) => path)
    .filter(isFile);
  const folder = finder.ownFolderOf(skill);
  for (const path of [
    ...authors,
    ...["triggers.json", "triggers.generated.json"].map((name) => join(folder, name)),
  ]) {
    const destination = fit(path);
    if (destination) return destination;
  }
  throw new InputError(`No file in ${shown(folder)} can take the new cases. Give --cases a new .json file.`);
}

function keysOf(cases: readonly TriggerCase[]): string {
  return cases
    .map(({ query, shouldTrigger, expectedSkill, split, modelLabelled }) =>
      JSON.stringify([query, shouldTrigger, expectedSkill, split, modelLabelled === true]),
    )
    .sort()
    .join("\n");
}
