// Decides whether a file holds cases, and reads them.
// Many files near a skill hold none, so an error in such a file must not stop a command.
import { basename, relative } from "node:path";
import { FileError, orFileError } from "../../core/remarks.js";
import { fieldOf } from "../data/tree.js";
import type { SkillEntry } from "../discovery.js";
import { layerOf } from "../layer-files.js";
import { isFolder, shown } from "../paths.js";
import { DATA_FILE } from "../survey.js";
import { peek, readText, withPlainLines } from "../text-file.js";
import { type Attribution, attribute, type Source } from "./attribution.js";
import { parseCaseFile } from "./case-file.js";
import { promptFileOf, readCaseFolder } from "./case-folder.js";
import type { Places } from "./places.js";
import { CASE_FILE_NAME } from "./vocabulary.js";

/** A file with none of these is not worth parsing. */
const HINT = /trigger|activat|skill|expect|positive|negative|should|quer|prompt/i;
/** A file that has one of these was meant to hold cases, so a failure to parse it is an error. */
const SURE_HINT =
  /should[ _-]?(?:not[ _-]?)?(?:trigger|activate)|no[_-]trigger|(?:expected|forbidden)[_-]?skill/i;
const RESULTS = /result|report|history|baseline|benchmark|\bruns?\b|\blogs?\b|output/i;

export const OWN_SHAPE = '[{"query": "...", "should_trigger": true}]';

export interface Reading extends Source, Attribution {
  error: FileError | null;
}

export interface Request {
  /** The skill that the user gave this file to, with --skill and --cases. */
  given?: SkillEntry | undefined;
  /** Read this text in place of the file's own. */
  text?: string | undefined;
}

export function readCases(path: string, places: Places, { given, text }: Request = {}): Reading {
  const folder = isFolder(path);
  const source = {
    path,
    given,
    file: shown(folder ? promptFileOf(path) : path),
    place: places.placeOf(path, folder),
  };
  const blank: Reading = {
    ...source,
    claims: [],
    strays: [],
    rows: 0,
    remarks: [],
    error: null,
    holdsResults: false,
  };
  if (!given && (!source.place.mayHoldCases || layerOf(path))) return blank;
  if (!folder) return readFile(blank, places, text);
  const read = orFileError(() => attribute(readCaseFolder(path), source, places));
  if (!(read instanceof FileError)) return { ...blank, ...read };
  return given ? { ...blank, error: read } : { ...blank, remarks: [read.remark] };
}

function readFile(blank: Reading, places: Places, draft: string | undefined): Reading {
  const { path, file, place, given } = blank;
  const passedOver = (problem: string, cure = `Write trigger cases as ${OWN_SHAPE}.`): Reading => ({
    ...blank,
    remarks: [{ file, line: 1, problem, cure }],
  });
  const looksLikeResults = RESULTS.test(relative(place.scope, path));
  const mayBeCases = !looksLikeResults && !/schema|template|config/i.test(basename(path));
  const byName = mayBeCases && CASE_FILE_NAME.test(basename(path));
  const isOwned = place.owners.length > 0;
  const refused = ({ remark }: FileError): Reading => {
    const way = given || isOwned ? "" : " If the file holds no cases, list it in .triggerfitignore.";
    return { ...blank, error: new FileError(remark, remark.problem, remark.cure + way) };
  };
  if (!given && !DATA_FILE.test(path))
    return byName ? passedOver("it is passed over, since only JSON, YAML and CSV are read.") : blank;

  const text = draft === undefined ? orFileError(() => readText(path)) : withPlainLines(draft);
  if (typeof text === "string" && !given && !byName && !HINT.test(text)) return blank;
  const tree = typeof text === "string" ? orFileError(() => parseCaseFile(path, text)) : text;
  if (tree instanceof FileError) {
    const byText =
      !given && !looksLikeResults && SURE_HINT.test(typeof text === "string" ? text : peek(path));
    if (given || byText || (byName && isOwned)) return refused(tree);
    // A file that could not be read at all may hold cases, so it gets a warning.
    return byName || (tree === text && isOwned && !looksLikeResults)
      ? { ...blank, remarks: [tree.remark] }
      : blank;
  }
  if (tree.items?.length === 0) return blank;
  // This is triggerfit's own --json output.
  if (fieldOf(tree, "schemaVersion") && fieldOf(tree, "warnings")) return { ...blank, holdsResults: true };

  const read = orFileError(() => attribute(tree, blank, places));
  if (read instanceof FileError) return refused(read);
  if (read.holdsResults && !looksLikeResults) {
    const problem = "it is passed over, since its rows also hold the results of a run.";
    return { ...passedOver(problem, "To use it, name it with --cases."), holdsResults: true };
  }
  const seemsMeant =
    byName || (isOwned && mayBeCases && /should[ _-]?(?:not[ _-]?)?trigger\W{0,2}:/i.test(String(text)));
  return read.rows === 0 && read.remarks.length === 0 && seemsMeant
    ? passedOver("no labelled case was recognised in it.")
    : { ...blank, ...read };
}
