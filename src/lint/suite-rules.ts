// Rules for a skill's trigger cases.
import { basename, dirname, relative, sep } from "node:path";
import { reviewCases } from "../core/case-review.js";
import { byRequest } from "../core/requests.js";
import { MIN_POSITIVES_A_SIDE, SMALL_SUITE } from "../core/split.js";
import { excerpt, firstNames, plural } from "../core/text.js";
import { promptFileOf } from "../files/cases/case-file.js";
import type { Suite } from "../files/cases/finder.js";
import type { SkillFinder } from "../files/discovery.js";
import { isFolder, isInside, portablePath, shown } from "../files/paths.js";
import type { SkillFile } from "../files/skill-file.js";
import { byHandRemark, isByHandOnly } from "../files/skill-source.js";
import { type Finding, finding, findingOf } from "./findings.js";

/** If positives or negatives are a smaller share of the cases than this, they are hardly measured. */
const LEAST_SHARE = 0.2;
const EVAL_PATH =
  /(?<![\w-])(?:evals\/(?:[\w./<>*-]*[\w>*])?|(?:[\w-]{0,60}[_-])?(?:evals?|eval[_-]set|trigger[_-](?:cases|tests|queries))\.(?:jsonl?|ya?ml|csv)\b)/;

export function suiteFindings(
  skill: SkillFile,
  suite: Suite,
  siblingNames: readonly string[],
  draftCommand: string,
): Finding[] {
  const about = [skill.name];
  const byHand = suite.cases.length > 0 ? byHandRemark(skill) : null;
  return [
    ...suite.errors.map(({ remark }) => findingOf("case-file", about, remark)),
    ...suite.remarks.map((remark) => findingOf("unread-cases", about, remark)),
    ...reviewCases(skill.name, suite.cases, siblingNames).map(({ rule, item, problem, cure }) =>
      finding(rule, about, item.origin, problem, cure),
    ),
    ...(byHand ? [findingOf("bypasses-description", about, byHand)] : []),
    ...(suite.errors.length > 0 || isByHandOnly(skill.head.fields)
      ? []
      : sizeFindings(skill, suite, draftCommand)),
    ...mentions(skill, suite),
  ];
}

/** Installers copy a skill's whole folder, eval files included. `ownFolder` is where those should go. */
export function shippedFindings(
  { name, path }: SkillFile,
  { readings }: Suite,
  finder: SkillFinder,
  ownFolder: string,
): Finding[] {
  const folder = dirname(path);
  const { dataFiles, caseFolders } = finder.survey(folder);
  const shipped = [...dataFiles, ...caseFolders].filter(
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

function sizeFindings({ name, path, head }: SkillFile, suite: Suite, draftCommand: string): Finding[] {
  const cases = byRequest(suite.cases).flatMap((spellings) => spellings.slice(0, 1));
  const origin = suite.cases[0]?.origin ?? { file: shown(path), line: head.node.line };
  const positives = cases.filter(({ shouldTrigger }) => shouldTrigger).length;
  const negatives = cases.length - positives;
  const cure = `Write some, or have a model draft them: ${draftCommand}`;
  if (cases.length === 0)
    return [finding("thin-suite", [name], origin, `${name} has no trigger cases.`, cure)];

  const findings: Finding[] = [];
  if (cases.length < SMALL_SUITE) {
    const effect =
      positives < 2 * MIN_POSITIVES_A_SIDE
        ? "too few to optimize"
        : `and under ${SMALL_SUITE} a search is often inconclusive`;
    findings.push(
      finding(
        "thin-suite",
        [name],
        origin,
        `the suite of ${name} is thin: it has only ${plural(cases.length, cases.length < suite.cases.length ? "distinct case" : "case")}, ${effect}.`,
        cure,
      ),
    );
  }
  if (Math.min(positives, negatives) < LEAST_SHARE * cases.length) {
    const unseen = positives > negatives ? "false triggers" : "misses";
    const problem = `the suite of ${name} is one-sided: with ${plural(positives, "positive")} and ${plural(negatives, "negative")}, ${unseen} go unseen.`;
    findings.push(finding("one-sided-suite", [name], origin, problem, cure));
  }
  return findings;
}

function mentions({ name, path, text }: SkillFile, { readings }: Suite): Finding[] {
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
