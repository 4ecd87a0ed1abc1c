// Assigns the rows of one file to skills, and reports the cases that fit no skill.
import { basename, dirname } from "node:path";
import type { Remark } from "../../core/remarks.js";
import { remembering } from "../../core/remembering.js";
import { didYouMean } from "../../core/suggestion.js";
import { excerpt, firstNames, plural } from "../../core/text.js";
import type { Tree } from "../data/tree.js";
import type { SkillEntry } from "../discovery.js";
import { DATA_FILE, listNames } from "../survey.js";
import { type Claim, Claims, isUnnamedPositive } from "./claims.js";
import type { Place, Places } from "./places.js";
import { rowsIn } from "./shapes.js";
import { splitAmong } from "./vocabulary.js";

const STRANGERS_NAMED = 8;

export interface Source {
  path: string;
  /** The file's name in messages. */
  file: string;
  place: Place;
  /** The skill that the user gave this file to, with --skill and --cases. */
  given: SkillEntry | undefined;
}

export interface Attribution {
  claims: (Claim & { entry: SkillEntry })[];
  /** The cases whose skill is unknown, or is not in the project. */
  strays: Claim[];
  rows: number;
  remarks: Remark[];
  holdsResults: boolean;
}

export function attribute(tree: Tree, { path, file, place, given }: Source, places: Places): Attribution {
  const owners = given ? [given] : place.owners;
  const owner = owners[0]?.name ?? null;
  // If several skills share a name, `plugin:name` picks one of them.
  const isQualified = (written: string): boolean =>
    written.includes(":") && places.allNamed(written).length > 1;
  const skillsNamed = remembering((written: string | null): SkillEntry[] => {
    if (!written) return [];
    const skills = places.named(written, path);
    const isOwner = skills.some((skill) =>
      isQualified(written) ? owners.includes(skill) : skill.name === owner,
    );
    return isOwner ? owners : skills;
  });
  const nameOf = (written: string): string | null =>
    skillsNamed(written) !== owners && isQualified(written)
      ? written
      : (skillsNamed(written)[0]?.name ?? null);
  const byPlace = owners.some((entry) => place.owners.includes(entry));
  const { rows, remarks, hasResults } = rowsIn(tree, {
    file,
    isSkill: (name) => nameOf(name) !== null,
    aboutTriggers: given !== undefined || place.aboutTriggers,
    isOwned: byPlace && !/fixtures?[\\/]/.test(path.slice(place.scope.length)),
    inCasePlace: place.inCasePlace,
    readsResults: given !== undefined,
    split: given ? undefined : splitAmong(basename(path), () => dataFilesBeside(path)),
  });

  // Nearby skills matter only for a file that has no owner.
  const around = owner === null ? place.near : [];
  const near = [...new Set(around.map(({ name }) => name))];
  const root = around.find(({ folders }) => folders.includes(place.scope));
  const sole = place.strangeFolder ? null : (root?.name ?? (near.length === 1 ? (near[0] as string) : null));
  const claims = new Claims(rows, file, { owner, byPlace, sole, near, nameOf });
  const strays = claims.all.filter(({ skill }) => skillsNamed(skill).length === 0);

  const unnamed = rows.find(isUnnamedPositive);
  if (unnamed && owner === null && sole && place.strangeName) {
    const problem = `these cases count for ${sole}, the only skill that they can be for, though the file is called ${excerpt(place.strangeName)}.`;
    remarks.push({
      file,
      line: unnamed.line,
      problem,
      cure: 'If they are for another, add "skill" to them.',
    });
  }
  if (unnamed && !given && place.namesake) {
    const problem = `these cases count for ${owner}, whose folder this is, though the file is named for ${place.namesake}.`;
    remarks.push({ file, line: unnamed.line, problem, cure: 'Say whose they are with "skill".' });
  }
  return {
    claims: claims.all.flatMap((claim) => skillsNamed(claim.skill).map((entry) => ({ ...claim, entry }))),
    strays,
    rows: rows.length,
    remarks: [...remarks, ...claims.remarks, ...strayRemarks(strays, place, places.names)],
    holdsResults: hasResults && rows.length === 0,
  };
}

function strayRemarks(strays: readonly Claim[], place: Place, names: readonly string[]): Remark[] {
  const remark = (claims: readonly Claim[], cause: string, cure: string): Remark[] => {
    const problem = `${plural(claims.length, "case")} ${claims.length > 1 ? "are" : "is"} left out, since ${cause}.`;
    return claims.slice(0, 1).map(({ item }) => ({ ...item.origin, problem, cure }));
  };
  if (strays.length === 0) return [];
  const strangers = [...new Set(strays.flatMap(({ skill }) => skill ?? []))];
  const guess = (typed: readonly string[]): string =>
    typed
      .slice(0, STRANGERS_NAMED)
      .map((name) => didYouMean(name, names))
      .find(Boolean) ?? "";
  return [
    ...remark(
      strays.filter(({ skill }) => skill === null),
      "nothing says which skill they are for",
      `${guess([place.strangeFolder ?? place.strangeName ?? []].flat())}Add "skill" to them, move the file to evals/skills/<skill>/, or name it with --cases.`,
    ),
    ...remark(
      strays.filter(({ skill }) => skill !== null),
      `there is no skill ${firstNames(
        strangers.map((name) => excerpt(name)),
        STRANGERS_NAMED,
      )} here`,
      `${guess(strangers)}Mend the name, or remove them.`,
    ),
  ];
}

function dataFilesBeside(path: string): string[] {
  return listNames(dirname(path)).filter((name) => DATA_FILE.test(name));
}
