// Chooses the file for new cases, and its new text. The text must read back as the old cases plus the new.
import { existsSync, lstatSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { TriggerCase } from "../../../core/cases/case.js";
import { InputError } from "../../../core/errors.js";
import { displayPath, isFile, resolvesInside } from "../../fs/paths.js";
import { tryReadUtf8 } from "../../fs/text-file.js";
import { isIgnored } from "../../scan/ignore-rules.js";
import type { SkillFinder } from "../../skills/finder.js";
import type { SkillFile } from "../../skills/skill-file.js";
import type { CaseFinder } from "../finder.js";
import type { CaseFile } from "../read.js";
import { appendCases } from "./append.js";
import { formatCaseFile } from "./own-format.js";

const OWN_FILES = ["triggers.json", "triggers.generated.json"];
const NO_ROWS = /^\s*(?:\[\s*\]\s*)?$/;

export interface CaseDestination {
  path: string;
  text: string;
  isNew: boolean;
}

interface SkillAndCaseFinders {
  finder: SkillFinder;
  cases: CaseFinder;
}

/**
 * `explicitFile` is the file that --cases names.
 * Without it, the cases go in one of the author's files, or in a file of our own if none can take them.
 */
export function chooseDestination(
  skill: SkillFile,
  added: readonly TriggerCase[],
  { finder, cases }: SkillAndCaseFinders,
  explicitFile: string | undefined,
): CaseDestination {
  const firstUsable = (paths: readonly string[]): CaseDestination | undefined =>
    paths.flatMap((path) => tryAddCases(path, skill, added, cases, explicitFile !== undefined) ?? [])[0];
  if (explicitFile !== undefined) {
    const destination = firstUsable([resolve(explicitFile)]);
    if (destination) return destination;
    throw new InputError(
      `${explicitFile}: cases cannot be added to a file of this shape. Give --cases a new .json file, or leave it out.`,
    );
  }

  const [folder, project] = [cases.evalsFolderOf(skill), finder.projectRootOf(skill.path)];
  // New cases join the old ones, so a file that is still empty comes last.
  const rankOf = ({ path, isStarter }: CaseFile): number =>
    isStarter ? 2 : dirname(path) === folder ? 0 : 1;
  const authorFiles = cases
    .suiteOf(skill)
    .caseFiles.filter(({ path }) => isFile(path) && resolvesInside(project, path))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map(({ path }) => path);
  const authorFile = firstUsable(authorFiles);
  if (authorFile) return authorFile;
  const own = firstUsable(OWN_FILES.map((name) => join(folder, name)));
  if (!own)
    throw new InputError(
      `No file in ${displayPath(folder)} can take the new cases. Give --cases a new .json file.`,
    );
  checkInsideProject(project, own.path, "--cases");
  if (!isIgnored(own.path, finder.dir)) return own;
  throw new InputError(
    `${displayPath(own.path)} is ignored, so no command would find cases there. Bring it back in .triggerfitignore, as with "!evals/", or name a file with --cases.`,
  );
}

/**
 * A cloned repository can hold links to anywhere.
 * So only a path that the user typed may lead out of the project.
 */
export function checkInsideProject(project: string, path: string, flag: string): void {
  if (!resolvesInside(project, path))
    throw new InputError(
      `${displayPath(path)} lies behind a link that leads out of the project. To write there all the same, name it with ${flag}.`,
    );
}

/** Null if the file cannot take the cases. */
function tryAddCases(
  path: string,
  skill: SkillFile,
  added: readonly TriggerCase[],
  finder: CaseFinder,
  isExplicit: boolean,
): CaseDestination | null {
  const isNew = !existsSync(path) && !lstatSync(path, { throwIfNoEntry: false });
  const old = isNew ? "" : tryReadUtf8(path);
  if (old === null) return null;

  const before = finder.preview(skill, path, old, isExplicit);
  const readsBack = (text: string): boolean => {
    const after = finder.preview(skill, path, text, isExplicit);
    return (
      comparisonKey(after.own.map(({ item }) => item)) ===
        comparisonKey([...before.own.map(({ item }) => item), ...added]) &&
      comparisonKey(after.others) === comparisonKey(before.others)
    );
  };
  const texts = NO_ROWS.test(old)
    ? [formatCaseFile(path, added), formatCaseFile(path, added, skill.name)]
    : [appendCases(path, old, before.own, added)];
  const text = texts.find((one) => one !== null && readsBack(one));
  return typeof text === "string" ? { path, text, isNew } : null;
}

/** Equal for two lists that say the same, in any order. */
export function comparisonKey(cases: readonly TriggerCase[]): string {
  return cases
    .map(({ query, shouldTrigger, expectedSkill, split, modelLabelled }) =>
      JSON.stringify([query, shouldTrigger, expectedSkill, split, modelLabelled === true]),
    )
    .sort()
    .join("\n");
}
