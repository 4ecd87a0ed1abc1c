// Decides whether a file holds cases, and reads them.
// Many files near a skill hold none, so an error in such a file must not stop a command.
import { basename, relative } from "node:path";
import { FileError, orFileError } from "../../core/diagnostics.js";
import { fieldOf } from "../data/tree.js";
import { DATA_FILE } from "../fs/list.js";
import { displayPath, isFolder } from "../fs/paths.js";
import { normalizeLineEndings, readAsciiPrefix, readText } from "../fs/text-file.js";
import { checkKindOf } from "../scan/check-files.js";
import type { SkillEntry } from "../skills/finder.js";
import { type AssignedFile, assignFile, type CaseFileInfo } from "./assign/assign-file.js";
import type { SkillLocator } from "./assign/locator.js";
import { parseCaseFile } from "./parse/case-file.js";
import { promptFileOf, readCaseFolder } from "./parse/case-folder.js";
import { CASE_FILE_NAME } from "./parse/vocabulary.js";

/** A file with none of these is not worth parsing. */
const CASE_HINT = /trigger|activat|skill|expect|positive|negative|should|quer|prompt/i;
/** A file that has one of these was meant to hold cases, so a failure to parse it is an error. */
const STRONG_CASE_HINT =
  /should[ _-]?(?:not[ _-]?)?(?:trigger|activate)|no[_-]trigger|(?:expected|forbidden)[_-]?skill/i;
const RESULTS_PATH = /result|report|history|baseline|benchmark|\bruns?\b|\blogs?\b|output/i;

export const EXAMPLE_CASES = '[{"query": "...", "should_trigger": true}]';

export interface CaseFile extends CaseFileInfo, AssignedFile {
  error: FileError | null;
  /** An empty list, in a file that is named and placed like a skill's cases. */
  isStarter?: boolean;
}

export interface ReadCasesOptions {
  /** The skill that the user gave this file to, with --skill and --cases. */
  explicitOwner?: SkillEntry | undefined;
  /** Read this text in place of the file's own. */
  text?: string | undefined;
}

export function readCaseFile(
  path: string,
  locator: SkillLocator,
  { explicitOwner, text }: ReadCasesOptions = {},
): CaseFile {
  const folder = isFolder(path);
  const source: CaseFileInfo = {
    path,
    explicitOwner,
    file: displayPath(folder ? promptFileOf(path) : path),
    location: locator.locate(path, folder),
  };
  const empty: CaseFile = {
    ...source,
    assignments: [],
    unmatched: [],
    rowCount: 0,
    diagnostics: [],
    error: null,
    holdsResults: false,
  };
  if (!explicitOwner && (!source.location.mayHoldCases || checkKindOf(path))) return empty;
  if (!folder) return readDataFile(empty, locator, text);
  const read = orFileError(() => assignFile(readCaseFolder(path), source, locator));
  if (!(read instanceof FileError)) return { ...empty, ...read };
  return explicitOwner ? { ...empty, error: read } : { ...empty, diagnostics: [read.diagnostic] };
}

function readDataFile(empty: CaseFile, locator: SkillLocator, textOverride: string | undefined): CaseFile {
  const { path, file, location, explicitOwner } = empty;
  const skip = (problem: string, cure = `Write trigger cases as ${EXAMPLE_CASES}.`): CaseFile => ({
    ...empty,
    diagnostics: [{ file, line: 1, problem, cure }],
  });
  const looksLikeResults = RESULTS_PATH.test(relative(location.base, path));
  const mayBeCases = !looksLikeResults && !/schema|template|config/i.test(basename(path));
  const byName = mayBeCases && CASE_FILE_NAME.test(basename(path));
  const isOwned = location.owners.length > 0;
  const fail = ({ diagnostic }: FileError): CaseFile => {
    const hint = explicitOwner || isOwned ? "" : " If the file holds no cases, list it in .triggerfitignore.";
    return { ...empty, error: new FileError(diagnostic, diagnostic.problem, diagnostic.cure + hint) };
  };
  if (!explicitOwner && !DATA_FILE.test(path))
    return byName ? skip("it is passed over, since only JSON, YAML and CSV are read.") : empty;

  const text =
    textOverride === undefined ? orFileError(() => readText(path)) : normalizeLineEndings(textOverride);
  if (typeof text === "string" && !explicitOwner && !byName && !CASE_HINT.test(text)) return empty;
  const tree = typeof text === "string" ? orFileError(() => parseCaseFile(path, text)) : text;
  if (tree instanceof FileError) {
    const byText =
      !explicitOwner &&
      !looksLikeResults &&
      STRONG_CASE_HINT.test(typeof text === "string" ? text : readAsciiPrefix(path));
    if (explicitOwner || byText || (byName && isOwned)) return fail(tree);
    // A file that could not be read at all may hold cases, so it gets a warning.
    return byName || (tree === text && isOwned && !looksLikeResults)
      ? { ...empty, diagnostics: [tree.diagnostic] }
      : empty;
  }
  if (tree.items?.length === 0) return { ...empty, isStarter: byName && isOwned };
  // This is triggerfit's own --json output.
  if (fieldOf(tree, "schemaVersion") && fieldOf(tree, "warnings")) return { ...empty, holdsResults: true };

  const read = orFileError(() => assignFile(tree, empty, locator));
  if (read instanceof FileError) return fail(read);
  if (read.holdsResults && !looksLikeResults) {
    const problem = "it is passed over, since its rows also hold the results of a run.";
    return { ...skip(problem, "To use it, name it with --cases."), holdsResults: true };
  }
  const seemsIntended =
    byName || (isOwned && mayBeCases && /should[ _-]?(?:not[ _-]?)?trigger\W{0,2}:/i.test(String(text)));
  return read.rowCount === 0 && read.diagnostics.length === 0 && seemsIntended
    ? skip("no labelled case was recognised in it.")
    : { ...empty, ...read };
}
