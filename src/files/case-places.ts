import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { TriggerCase } from "../core/cases.js";
import { InputError } from "../core/errors.js";
import { readCaseFile } from "./case-file.js";
import { isFolder, type SkillFinder } from "./discovery.js";
import { foldersUpFrom, type SkillFile } from "./skill-file.js";
import { attempt, isInside, shown } from "./text-file.js";

const MIRRORS = ["evals/skills", "evals", "misc/evals"];
const SHAPE = '[{"query": "...", "should_trigger": true}]';

/** The cases in the skill's own `evals` folder and in the nearest mirror folder, or in `file` alone. */
export function casesFor(
  skill: SkillFile,
  finder: SkillFinder,
  file: string | undefined,
  warn: (message: string) => void,
): TriggerCase[] {
  if (file !== undefined) {
    const cases = readCaseFile(file, skill.name);
    if (!cases?.length)
      throw new InputError(`${file}: it has no trigger cases for ${skill.name}. Write them as ${SHAPE}.`);
    return cases;
  }

  const folders = new Set(
    [join(dirname(skill.path), "evals"), ...mirrorFolders(skill, finder)].filter(isFolder),
  );
  const read = [...folders]
    .flatMap((folder) =>
      attempt("read", folder, () => readdirSync(folder))
        .sort()
        .map((name) => join(folder, name)),
    )
    .filter((path) => /\.(?:jsonl?|ya?ml|csv|tsv)$/i.test(path) && !basename(path).startsWith("."))
    .map((path) => ({ path, cases: /\.json$/i.test(path) ? readCaseFile(path, skill.name) : null }));
  const cases = read.flatMap((found) => found.cases ?? []);
  for (const { path } of read.filter((found) => !found.cases)) {
    // Output evals and results lie beside case files, and need no remark once cases were found.
    if (cases.length === 0 || /trigger|quer|cases/i.test(basename(path))) {
      warn(`${shown(path)} was passed over: it is not JSON with cases such as ${SHAPE}.`);
    }
  }
  return cases;
}

export function noCasesError(skill: SkillFile, finder: SkillFinder): InputError {
  const place = shown(join(collectionRoot(skill, finder), "evals", "skills", skill.name, "triggers.json"));
  return new InputError(
    `${skill.name} has no trigger cases. Write them in ${place} as ${SHAPE}, or name a file with --cases.`,
  );
}

function mirrorFolders(skill: SkillFile, finder: SkillFinder): string[] {
  const root = collectionRoot(skill, finder);
  const names = [skill.name, basename(dirname(skill.path))].filter((name) => !/[\\/]|^\.+$/.test(name));
  return (
    foldersUpFrom(dirname(skill.path))
      .filter((folder) => isInside(finder.dir, folder) || isInside(root, folder))
      .map((folder) =>
        MIRRORS.flatMap((mirror) => names.map((name) => join(folder, mirror, name))).filter(isFolder),
      )
      .find((folders) => folders.length > 0) ?? []
  );
}

function collectionRoot(skill: SkillFile, finder: SkillFinder): string {
  const home = finder.homeOf(skill.path);
  return basename(home) === "skills" ? dirname(home) : home;
}
