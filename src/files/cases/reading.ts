// One file or case folder, read in its place.
import { basename, dirname } from "node:path";
import { FileError, orFileError, type Remark } from "../../core/remarks.js";
import { remembering } from "../../core/remembering.js";
import { didYouMean } from "../../core/suggestion.js";
import { excerpt } from "../../core/text.js";
import { fieldOf, type Tree } from "../data/tree.js";
import type { SkillEntry } from "../discovery.js";
import { isFolder, shown } from "../paths.js";
import { DATA_FILE, entriesOf } from "../survey.js";
import { readText } from "../text-file.js";
import { parseCaseFile, promptFileOf, readCaseFolder } from "./case-file.js";
import { type Claim, claimsOf } from "./claims.js";
import type { Place, Places } from "./places.js";
import { rowsIn } from "./shapes.js";
import { ABOUT_TRIGGERS, splitAmong } from "./vocabulary.js";

/** A file with none of these is not worth parsing. */
const HINT = /trigger|activat|skill|expect|positive|negative|should|quer|prompt/i;
/** With one of these, a file that cannot be parsed was surely meant to hold cases. */
const SURE_HINT =
  /should[ _-]?(?:not[ _-]?)?(?:trigger|activate)|no[_-]trigger|(?:expected|forbidden)[_-]?skill/i;

export const OWN_SHAPE = '[{"query": "...", "should_trigger": true}]';

export interface Reading {
  path: string;
  place: Place;
  claims: (Claim & { entry: SkillEntry })[];
  /** The rows that were found, also those that are for no skill here. */
  rows: number;
  remarks: Remark[];
  error: FileError | null;
  holdsResults: boolean;
}

export interface Request {
  /** The skill that --cases gives the file to. */
  given?: SkillEntry | undefined;
  /** In place of what is on disk. */
  text?: string | undefined;
}

export function readCases(path: string, places: Places, { given, text }: Request = {}): Reading {
  const folder = isFolder(path);
  const place = places.placeOf(path, folder);
  const reading: Reading = {
    path,
    place,
    claims: [],
    rows: 0,
    remarks: [],
    error: null,
    holdsResults: false,
  };
  if (!given && !place.mayHoldCases) return reading;
  const file = shown(folder ? promptFileOf(path) : path);
  const byName =
    !folder &&
    ABOUT_TRIGGERS.test(basename(path)) &&
    !/result|report|schema|template|config/i.test(basename(path));
  let meantAsCases = given !== undefined || (byName && place.owners.length > 0);

  const read = orFileError(() => {
    if (folder) return interpret(readCaseFolder(path), file, reading, places, given);
    if (!given && !DATA_FILE.test(path)) return reading;
    const source = text ?? readText(path);
    if (!given && !byName && !HINT.test(source)) return reading;
    meantAsCases ||= SURE_HINT.test(source) && !/"?trigger_rate\b/.test(source);
    const tree = parseCaseFile(path, source);
    // From here on, only a row among cases is refused.
    meantAsCases = true;
    if (fieldOf(tree, "schemaVersion") && fieldOf(tree, "warnings"))
      return { ...reading, holdsResults: true };
    return { ...interpret(tree, file, reading, places, given), isBlank: tree.items?.length === 0 };
  });
  if (read instanceof FileError) {
    return meantAsCases
      ? { ...reading, error: read }
      : { ...reading, remarks: byName || folder ? [read.remark] : [] };
  }
  if (read.rows > 0 || read.holdsResults || !byName || ("isBlank" in read && read.isBlank)) return read;
  const problem = DATA_FILE.test(path)
    ? "no labelled case was recognised in it."
    : "it is passed over, since only JSON, YAML and CSV are read.";
  return { ...read, remarks: [{ file, line: 1, problem, cure: `Write trigger cases as ${OWN_SHAPE}.` }] };
}

function interpret(
  tree: Tree,
  file: string,
  reading: Reading,
  places: Places,
  given: SkillEntry | undefined,
): Reading {
  const { path, place } = reading;
  const owners = given ? [given] : place.owners;
  const skillsNamed = remembering((written: string): SkillEntry[] => {
    const skills = written ? places.named(written, path) : [];
    return skills.some(({ name }) => name === owners[0]?.name) ? owners : skills;
  });
  const nameOf = (written: string): string | null => skillsNamed(written)[0]?.name ?? null;
  const byPlace = owners.some((owner) => place.owners.includes(owner));
  const neighbours = (): string[] =>
    entriesOf(dirname(path), () => {})
      .map(({ name }) => name)
      .filter((name) => DATA_FILE.test(name));
  const content = rowsIn(tree, {
    file,
    isSkill: (name) => nameOf(name) !== null,
    aboutTriggers: given !== undefined || place.aboutTriggers,
    isOwned: byPlace && !/fixtures?[\\/]/.test(path.slice(place.scope.length)),
    readsResults: given !== undefined,
    split:
      given || !/train|val|test|hold|held/i.test(basename(path))
        ? undefined
        : splitAmong(basename(path), neighbours()),
  });

  const near = [...new Set(place.near.map(({ name }) => name))];
  const [root] = place.near.filter(({ folders }) => folders.includes(place.scope));
  const sole = place.strangeFolder ? null : (root?.name ?? (near.length === 1 ? (near[0] as string) : null));
  const owner = owners[0]?.name ?? null;
  const { claims, remarks } = claimsOf(content.rows, file, {
    owner,
    byPlace,
    sole,
    near,
    all: places.names,
    nameOf,
  });

  const unnamed = content.rows.find(({ label, subject, winners }) => label && !subject && !winners?.length);
  const { strangeFolder, strangeName } = place;
  if (unnamed && owner === null && sole && strangeName) {
    const problem = `these cases count for ${sole}, the only skill that they can be for, though the file is called ${excerpt(strangeName)}.`;
    remarks.push({
      file,
      line: unnamed.line,
      problem,
      cure: 'If they are for another, add "skill" to them.',
    });
  }
  const guess = owner === null ? didYouMean(strangeFolder ?? strangeName ?? "", places.names) : "";
  return {
    ...reading,
    claims: claims.flatMap((claim) => skillsNamed(claim.skill).map((entry) => ({ ...claim, entry }))),
    rows: content.rows.length,
    remarks: [
      ...content.remarks,
      ...remarks.map((remark) =>
        remark.problem.includes("which skill") ? { ...remark, cure: guess + remark.cure } : remark,
      ),
    ],
    holdsResults: content.hasResults && content.rows.length === 0,
  };
}
