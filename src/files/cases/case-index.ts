import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { groupedBy } from "../../core/grouping.js";
import type { SkillEntry, SkillFinder } from "../discovery.js";
import { foldersUpFrom, isFolder, isInside } from "../paths.js";
import { casePathsOf } from "../scan.js";
import { DATA_FILE, listPaths } from "../survey.js";
import { CASE_PLACE, Places } from "./places.js";
import { type Reading, readCases } from "./reading.js";

export interface Shelf {
  places: Places;
  paths: () => string[];
  readings: () => Reading[];
  readingsOf: (skill: SkillEntry) => Reading[];
}

/** Indexes everything under --dir. Give `skillPath` for a skill whose collection reaches outside --dir. */
export function buildIndex(finder: SkillFinder, skillPath: string | null): Shelf {
  const skills = skillPath === null ? finder.entries() : finder.entriesWith(skillPath);
  const places = new Places(skills);
  const paths = lazy(() =>
    skillPath === null
      ? casePathsOf(finder.survey(finder.dir))
      : findCasePathsAround(finder, skillPath, skills),
  );
  const readings = lazy(() => paths().map((path) => readCases(path, places)));
  const bySkill = lazy(() =>
    groupedBy(
      readings().flatMap((reading) => skillsConcerned(reading).map((skill) => ({ skill, reading }))),
      ({ skill }) => skill,
    ),
  );
  return {
    places,
    paths,
    readings,
    readingsOf: (skill) => (bySkill().get(skill) ?? []).map(({ reading }) => reading),
  };
}

/** A folder outside --dir may be huge, so this scans only the skills and the folders whose names suggest cases. */
function findCasePathsAround(
  finder: SkillFinder,
  skillPath: string,
  skills: readonly SkillEntry[],
): string[] {
  const root = finder.rootOf(skillPath);
  const inner = foldersUpFrom(dirname(dirname(skillPath)))
    .filter((folder) => isInside(root, folder))
    .flatMap(listPaths)
    .filter((found) => CASE_PLACE.test(basename(found)) && existsSync(found));
  const folders = [...skills.map((skill) => dirname(skill.path)), ...inner.filter(isFolder)];
  const files = inner.filter((found) => DATA_FILE.test(found) && !isFolder(found));
  return [...new Set([...folders.flatMap((folder) => casePathsOf(finder.survey(folder))), ...files])];
}

/** The skills that have a case in the file, or may have one in a part that could not be read. */
function skillsConcerned({ claims, place, error, remarks }: Reading): SkillEntry[] {
  const suspects = place.owners.length > 0 ? place.owners : place.near;
  return [
    ...new Set([...claims.map(({ entry }) => entry), ...(error || remarks.length > 0 ? suspects : [])]),
  ];
}

function lazy<T extends object>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}
