// Rules that keep eval files away from a skill's users, and from the agent under test.
import { basename, dirname, relative, sep } from "node:path";
import { excerpt, firstNames } from "../core/text.js";
import { promptFileOf } from "../files/cases/case-folder.js";
import type { Suite } from "../files/cases/finder.js";
import type { SkillFinder } from "../files/discovery.js";
import { isFolder, isInside, portablePath, shown } from "../files/paths.js";
import { casePathsOf } from "../files/scan.js";
import type { SkillFile } from "../files/skill-file.js";
import { type Finding, finding } from "./findings.js";

const EVAL_PATH =
  /(?<![\w-])(?:evals\/(?:[\w./<>*-]*[\w>*])?|(?:[\w-]{0,60}[_-])?(?:evals?|eval[_-]set|trigger[_-](?:cases|tests|queries))\.(?:jsonl?|ya?ml|csv)\b)/;

/** Installers copy a skill's whole folder, eval files included. `ownFolder` is where those should go. */
export function shippedFindings(
  { name, path }: SkillFile,
  { readings }: Suite,
  finder: SkillFinder,
  ownFolder: string,
): Finding[] {
  const folder = dirname(path);
  const shipped = casePathsOf(finder.survey(folder)).filter(
    (found) =>
      /^eval(?:uation)?s?$/.test(relative(folder, found).split(sep)[0] ?? "") ||
      readings.some((reading) => reading.path === found && reading.rows > 0),
  );
  const [first] = shipped;
  if (first === undefined) return [];
  const names = firstNames(
    shipped.map((found) => portablePath(folder, found)),
    3,
  );
  const cure = isInside(folder, ownFolder)
    ? `Move the skill's own files to skills/${name}/, and leave these outside.`
    : `Move them to ${shown(ownFolder)}/.`;
  const origin = { file: shown(isFolder(first) ? promptFileOf(first) : first), line: 1 };
  return [
    finding(
      "evals-in-skill",
      [name],
      origin,
      `eval files lie inside ${name}, and would ship with it to its users: ${names}.`,
      cure,
    ),
  ];
}

export function mentions({ name, path, text }: SkillFile, { readings }: Suite): Finding[] {
  const names = readings
    .filter((reading) => reading.rows > 0 && !isFolder(reading.path))
    .map((reading) => basename(reading.path));
  for (const [index, line] of text.split("\n").entries()) {
    const mention = EVAL_PATH.exec(line)?.[0] ?? names.find((file) => line.includes(file));
    if (mention === undefined) continue;
    const problem = `the skill mentions ${excerpt(mention)}, which looks like an eval file. An agent may read the answers there, and users may not have it.`;
    return [
      finding(
        "mentions-evals",
        [name],
        { file: shown(path), line: index + 1 },
        problem,
        "Move notes on testing to the repository's README.",
      ),
    ];
  }
  return [];
}
