// Rules that keep eval files away from a skill's users, and from the agent under test.
import { basename, dirname, relative, sep } from "node:path";
import type { TriggerSuite } from "../files/cases/finder.js";
import { promptFileOf } from "../files/cases/parse/case-folder.js";
import { displayPath, isFolder, isInside, portablePath } from "../files/fs/paths.js";
import { casePathsOf } from "../files/scan/scan.js";
import type { SkillFinder } from "../files/skills/finder.js";
import type { SkillFile } from "../files/skills/skill-file.js";
import { excerpt, firstNames } from "../util/text.js";
import { createFinding, type LintFinding } from "./findings.js";

const EVAL_PATH =
  /(?<![\w-])(?:evals\/(?:[\w./<>*-]*[\w>*])?|(?:[\w-]{0,60}[_-])?(?:evals?|eval[_-]set|trigger[_-](?:cases|tests|queries))\.(?:jsonl?|ya?ml|csv)\b)/;

/** Installers copy a skill's whole folder, eval files included. `evalsFolder` is where those should go. */
export function lintShippedEvals(
  { name, path }: SkillFile,
  { caseFiles }: TriggerSuite,
  finder: SkillFinder,
  evalsFolder: string,
): LintFinding[] {
  const folder = dirname(path);
  const shipped = casePathsOf(finder.scan(folder)).filter(
    (found) =>
      /^eval(?:uation)?s?$/.test(relative(folder, found).split(sep)[0] ?? "") ||
      caseFiles.some((caseFile) => caseFile.path === found && caseFile.rowCount > 0),
  );
  const [first] = shipped;
  if (first === undefined) return [];
  const names = firstNames(
    shipped.map((found) => portablePath(folder, found)),
    3,
  );
  const cure = isInside(folder, evalsFolder)
    ? `Move the skill's own files to skills/${name}/, and leave these outside.`
    : `Move them to ${displayPath(evalsFolder)}/.`;
  const origin = { file: displayPath(isFolder(first) ? promptFileOf(first) : first), line: 1 };
  return [
    createFinding(
      "evals-in-skill",
      [name],
      origin,
      `eval files lie inside ${name}, and would ship with it to its users: ${names}.`,
      cure,
    ),
  ];
}

export function lintEvalMentions(
  { name, path, text }: SkillFile,
  { caseFiles }: TriggerSuite,
): LintFinding[] {
  const names = caseFiles
    .filter((caseFile) => caseFile.rowCount > 0 && !isFolder(caseFile.path))
    .map((caseFile) => basename(caseFile.path));
  for (const [index, line] of text.split("\n").entries()) {
    const mention = EVAL_PATH.exec(line)?.[0] ?? names.find((file) => line.includes(file));
    if (mention === undefined) continue;
    const problem = `the skill mentions ${excerpt(mention)}, which looks like an eval file. An agent may read the answers there, and users may not have it.`;
    return [
      createFinding(
        "mentions-evals",
        [name],
        { file: displayPath(path), line: index + 1 },
        problem,
        "Move notes on testing to the repository's README.",
      ),
    ];
  }
  return [];
}
