// Finds each skill's trigger cases, in all the files around it.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { caseId } from "../../core/cases.js";
import { InputError } from "../../core/errors.js";
import { groupedBy } from "../../core/grouping.js";
import type { FileError, Remark } from "../../core/remarks.js";
import { remembering } from "../../core/remembering.js";
import { excerpt, plural } from "../../core/text.js";
import type { SkillEntry, SkillFinder } from "../discovery.js";
import { foldersUpFrom, isFolder, isInside, shown } from "../paths.js";
import type { SkillFile } from "../skill-file.js";
import { DATA_FILE, entriesOf, type Survey } from "../survey.js";
import type { Claim, FoundCase } from "./claims.js";
import { CASE_PLACE, Places } from "./places.js";
import { isExportedFolder } from "./plugin-eval-format.js";
import { OWN_SHAPE, type Reading, readCases } from "./reading.js";

export interface Suite {
  cases: FoundCase[];
  /** The files and case folders that the cases came from, and those that could not be read. */
  readings: Reading[];
  remarks: Remark[];
  errors: FileError[];
}

interface Preview {
  own: Claim[];
  others: FoundCase[];
}

/** The skills and case files of one collection. */
interface Shelf {
  places: Places;
  paths: () => string[];
  readings: () => Reading[];
  readingsOf: (skill: SkillEntry) => Reading[];
}

export class CaseFinder {
  readonly #skills: SkillFinder;
  readonly #shelfAt = remembering((home: string | null) => this.#shelve(home));

  constructor(skills: SkillFinder) {
    this.#skills = skills;
  }

  /** If `file` is given, no other file is read. It may be a folder. */
  suiteOf(skill: SkillFile, file?: string): Suite {
    const entry = this.#skills.entryAt(skill.path);
    const readings =
      file === undefined ? this.shelfOf(skill).readingsOf(entry) : this.#given(resolve(file), skill);
    const remarks = readings.flatMap((reading) => reading.remarks);
    const cases = withSplits(withoutCopies(readings, entry, remarks), remarks);
    remarks.push(...staleExports(readings, cases));
    return { cases, readings, remarks, errors: readings.flatMap(({ error }) => error ?? []) };
  }

  /** The cases that `path` would give if it held `text`: those of this skill, and those of all others. */
  preview(skill: SkillFile, path: string, text: string, isGiven: boolean): Preview {
    const entry = this.#skills.entryAt(skill.path);
    const given = isGiven ? entry : undefined;
    const { claims } = readCases(path, this.shelfOf(skill).places, { text, given });
    return {
      own: claims.filter((claim) => claim.entry === entry),
      others: claims.flatMap((claim) => (claim.entry === entry ? [] : claim.item)),
    };
  }

  /** Every file under --dir that might have held cases. */
  readings(): Reading[] {
    return this.#shelfAt(null).readings();
  }

  /** The folder for new cases. It is outside the skill, because installers copy a skill's whole folder. */
  ownFolderOf(skill: SkillFile): string {
    const name = /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u.test(skill.name)
      ? skill.name
      : basename(dirname(skill.path));
    return join(this.#skills.rootOf(skill.path), "evals", "skills", name);
  }

  noCasesError(skill: SkillFile, file: string | undefined, draftCommand: string): InputError {
    if (file !== undefined)
      return new InputError(
        `${file}: it has no trigger cases for ${skill.name}. Write them as ${OWN_SHAPE}.`,
      );
    const place = shown(join(this.ownFolderOf(skill), "triggers.json"));
    return new InputError(
      `${skill.name} has no trigger cases. Write them in ${place} as ${OWN_SHAPE}, name a file with --cases, or have a model draft some: ${draftCommand}`,
    );
  }

  #given(path: string, skill: SkillFile): Reading[] {
    const given = this.#skills.entryAt(skill.path);
    const paths = isFolder(path) ? pathsIn(this.#skills.survey(path)) : [path];
    return paths.map((one) => readCases(one, this.shelfOf(skill).places, { given }));
  }

  shelfOf({ path }: SkillFile): Shelf {
    const isCovered = isInside(this.#skills.dir, this.#skills.rootOf(path)) && this.#skills.wasFound(path);
    return this.#shelfAt(isCovered ? null : path);
  }

  /**
   * With null, indexes everything under --dir.
   * With the path of a skill whose collection reaches outside --dir, indexes only folders that may hold
   * cases.
   */
  #shelve(path: string | null): Shelf {
    const finder = this.#skills;
    const skills = path === null ? finder.entries() : finder.entriesWith(path);
    const places = new Places(skills);
    const paths = remembering((): string[] => {
      if (path === null) return pathsIn(finder.survey(finder.dir));
      const root = finder.rootOf(path);
      const inner = foldersUpFrom(dirname(dirname(path)))
        .filter((folder) => isInside(root, folder))
        .flatMap((folder) => entriesOf(folder, () => {}).map(({ name }) => join(folder, name)))
        .filter((found) => CASE_PLACE.test(basename(found)) && existsSync(found));
      const folders = [...skills.map((skill) => dirname(skill.path)), ...inner.filter(isFolder)];
      const files = inner.filter((found) => DATA_FILE.test(found) && !isFolder(found));
      return [...new Set([...folders.flatMap((folder) => pathsIn(finder.survey(folder))), ...files])];
    });
    const readings = remembering(() => paths(null).map((one) => readCases(one, places)));
    const bySkill = remembering(() =>
      groupedBy(
        readings(null).flatMap((reading) => skillsConcerned(reading).map((skill) => ({ skill, reading }))),
        ({ skill }) => skill,
      ),
    );
    return {
      places,
      paths: () => paths(null),
      readings: () => readings(null),
      readingsOf: (skill) => (bySkill(null).get(skill) ?? []).map(({ reading }) => reading),
    };
  }
}

function pathsIn({ dataFiles, caseFolders }: Survey): string[] {
  return [...dataFiles, ...caseFolders];
}

/** The skills that have a case in the file, or may have one in a part that could not be read. */
function skillsConcerned({ claims, place, error, remarks }: Reading): SkillEntry[] {
  const suspects = place.owners.length > 0 ? place.owners : place.near;
  return [
    ...new Set([...claims.map(({ entry }) => entry), ...(error || remarks.length > 0 ? suspects : [])]),
  ];
}

/** An export never deletes a case folder. So an old folder can bring back a case that was edited or removed. */
function staleExports(readings: readonly Reading[], cases: readonly FoundCase[]): Remark[] {
  const exported = new Set(readings.flatMap(({ path, file }) => (isExportedFolder(path) ? file : [])));
  if (exported.size === 0) return [];
  const inFiles = new Set(
    readings.flatMap(({ file, claims }) =>
      exported.has(file) ? [] : claims.map(({ item }) => caseId(item)),
    ),
  );
  return cases
    .filter((item) => inFiles.size > 0 && exported.has(item.origin.file) && !inFiles.has(caseId(item)))
    .map(({ query, origin }) => ({
      ...origin,
      problem: `${excerpt(query)} was exported, is no longer in a case file, and still counts.`,
      cure: "Remove its folder, or put it back.",
    }));
}

/** A case that is also in an earlier file counts once. Duplicates within one file stay, to be reported later. */
function withoutCopies(readings: readonly Reading[], skill: SkillEntry, remarks: Remark[]): FoundCase[] {
  const earlier = new Map<string, { item: FoundCase; path: string }>();
  return readings.flatMap(({ path, claims }) => {
    const own = claims.filter(({ entry }) => entry === skill).map(({ item }) => ({ item, id: caseId(item) }));
    const copies = own.filter(({ id }) => earlier.has(id));
    const fresh = own.filter(({ id }) => !earlier.has(id));
    const [copy] = copies;
    const original = copy && earlier.get(copy.id);
    for (const { item, id } of copies) {
      const first = earlier.get(id)?.item as FoundCase;
      first.split ??= item.split;
      first.expectedSkill ??= item.expectedSkill;
    }
    // An export or a link is meant to be a copy, so it gets no warning.
    if (copy && original && !isFolder(path) && realpathSync(original.path) !== realpathSync(path)) {
      const more = copies.length > 1 ? ` and ${plural(copies.length - 1, "more case")}` : "";
      const problem = `${excerpt(copy.item.query)}${more} of ${skill.name} also ${more ? "stand" : "stands"} in ${original.item.origin.file}, and ${more ? "are" : "is"} counted once.`;
      remarks.push({ ...copy.item.origin, problem, cure: "Remove the copy." });
    }
    for (const { item, id } of fresh) earlier.set(id, { item, path });
    return fresh.map(({ item }) => item);
  });
}

/**
 * Candidates are chosen on validation cases.
 * If an author has only "train" and "test", "test" serves for that.
 */
function withSplits(cases: FoundCase[], remarks: Remark[]): FoundCase[] {
  const test = cases.find(({ split }) => split === "test");
  if (!test || !cases.every(({ split }) => split === "train" || split === "test")) return cases;
  const problem = 'every case is "train" or "test", so the test cases serve as validation.';
  remarks.push({ ...test.origin, problem, cure: 'To keep them apart, mark some others "validation".' });
  return cases.map((item) => (item.split === "test" ? { ...item, split: "validation" } : item));
}
