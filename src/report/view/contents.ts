// The part of a view that depends on the kind of run.
import { counterpartOf, labelOf } from "../../core/collection.js";
import type {
  CaseResult,
  Collection,
  CompareResult,
  EvalResult,
  Finding,
  OptimizeAllResult,
  OptimizeResult,
  SkillScore,
} from "../../core/documents.js";
import { changedCases, tooManyUnscored } from "../../core/outcomes.js";
import { heldOutOfRewrite, keptRewrite, rewriteOf } from "../../core/rewrites.js";
import { plural } from "../../core/text.js";
import { beforeAndAfter, collectionColumns, searchComparisons } from "../comparisons.js";
import { HELD_OUT, tally } from "../scores.js";
import { armName } from "../verdicts.js";
import { type CaseSource, caseContent } from "./case-rows.js";
import type { Content, Edit, SkillRow } from "./view.js";

export const NO_CONTENT: Content = {
  subject: "",
  edits: [],
  comparisons: [],
  skills: [],
  searches: [],
  takings: [],
  columns: [],
  cases: [],
  tables: [],
  tests: [],
};

export function evalContent(result: EvalResult): Content {
  const { skills } = result;
  const titles = ["Baseline", "Now"];
  const columns = collectionColumns(result, titles);
  const cases =
    columns.length > 1
      ? `the ${plural(skills.flatMap(({ before }) => before?.cases ?? []).length, "case")} that both runs have`
      : plural(skills.flatMap((skill) => skill.cases).length, "case");
  return {
    ...collectionContent(result, titles),
    edits: skills.flatMap(({ name, before, description }) =>
      skills.length === 1 || (before && before.description !== description)
        ? { title: name, before: before?.description ?? description, after: description }
        : [],
    ),
    comparisons: [{ title: `On ${cases}`, note: null, columns }],
  };
}

export function compareContent({ skill, arms, leader, against }: CompareResult): Content {
  const columns = against ? ["Before", "After"] : arms.map((_, index) => armName(index));
  const rival = leader || 1;
  const [first, ...others] = arms;
  const { before = [], after = [] } = against?.borrowed ?? {};
  const results = arms.map(({ cases }, index) => [...cases, ...(index === 0 ? before : after)]);
  const gain = arms.length === 2 ? arms.find(({ leaderGain }) => leaderGain)?.leaderGain : null;
  const sideOf = (result: CaseResult): string | null => (after.includes(result) ? "borrowed" : null);
  const cases = Math.max(...arms.map((arm) => arm.cases.length));
  const affected = against?.affected ?? [];
  return {
    ...NO_CONTENT,
    subject: skill,
    skills: affected.map((one) => rowOf(one, affected)),
    edits: others.map(({ description }, index) => ({
      title: against ? skill : `From ${armName(0)} to ${armName(index + 1)}`,
      before: first?.description ?? "",
      after: description,
    })),
    comparisons:
      cases === 0
        ? []
        : [
            {
              title: `On ${plural(cases, "case")}`,
              note: gain && !against ? tally(gain) : null,
              columns: arms.map(({ score }, index) => ({ title: columns[index] ?? "", score })),
            },
          ],
    columns,
    ...caseContent([
      { name: skill, cases: results[against ? 1 : (leader ?? 0)] ?? [], columns: results, rival, sideOf },
      ...affected.map(changedCasesOf),
    ]),
  };
}

/** What a sibling got wrong before as well is not this change's doing. */
function changedCasesOf({ name, before, cases }: SkillScore): CaseSource {
  const earlier = before?.cases ?? [];
  return { name, cases: Object.values(changedCases(earlier, cases)).flat(), columns: [earlier, cases] };
}

export function optimizeContent(result: OptimizeResult): Content {
  const { skill, original, unproven, heldOutSplit, heldOutGain } = result;
  const after = heldOutOfRewrite(result);
  const columns = keptRewrite(result) ? ["Before", "After"] : ["Original", ...(after ? ["Leader"] : [])];
  const heldOut = {
    title: `Held-out: ${original.cases.length} ${HELD_OUT[heldOutSplit]}`,
    note: heldOutGain && tally(heldOutGain),
    columns: beforeAndAfter([[original.cases, after ?? []]], columns),
  };
  return {
    ...NO_CONTENT,
    subject: skill,
    edits: [editOf(result)],
    comparisons: original.heldOut && !tooManyUnscored(original.cases) ? [heldOut] : [],
    searches: [result],
    columns: unproven ? ["Original", "Unproven leader"] : columns,
    ...caseContent([searchedCases(result)]),
  };
}

export function optimizeAllContent(result: OptimizeAllResult): Content {
  const { skills, skipped, check } = result;
  const searched = skills.map(({ skill, path, verdict }) => ({ name: skill, path, verdict }));
  const noteOf = (skill: { name: string; path: string | null }): string =>
    counterpartOf(skill, searched)?.verdict ?? skipped.find((one) => one.skill === skill.name)?.reason ?? "";
  const cases = check
    ? collectionContent(check, ["Before", "After"], noteOf)
    : { ...NO_CONTENT, subject: plural(skills.length + skipped.length, "skill") };
  const inOrder = [...skills.filter(keptRewrite), ...skills.filter((finding) => !keptRewrite(finding))];
  return {
    ...cases,
    edits: inOrder.filter(rewriteOf).map(editOf),
    comparisons: searchComparisons(result),
    searches: skills,
  };
}

function collectionContent(
  { skills }: Collection,
  titles: string[],
  noteOf?: (skill: Collection["skills"][number]) => string,
): Content {
  const hasBefore = skills.some(({ before }) => before);
  const rows = skills.map((skill) => rowOf(skill, skills, noteOf?.(skill)));
  return {
    ...NO_CONTENT,
    subject: skills.length > 1 ? `${skills.length} skills` : (skills[0]?.name ?? ""),
    skills: skills.length > 1 ? rows : [],
    columns: hasBefore ? titles : ["Result"],
    ...caseContent(
      skills.map(({ name, cases, before }, index) => ({
        name,
        label: rows[index]?.name,
        cases,
        columns: hasBefore ? [before?.cases ?? [], cases] : [cases],
      })),
    ),
  };
}

function rowOf(skill: SkillScore, among: readonly SkillScore[], note: string | null = null): SkillRow {
  const { description, score, before, cases } = skill;
  return {
    name: labelOf(skill, among),
    description,
    score,
    before: before?.score ?? null,
    cases: cases.length,
    note,
  };
}

function editOf(finding: Finding): Edit {
  const title = finding.unproven ? `${finding.skill}: an unproven leader, not kept` : finding.skill;
  return {
    title,
    before: finding.original.description,
    after: (rewriteOf(finding) ?? finding.original).description,
  };
}

/** A held-out result takes the place of the search's own. */
function searchedCases(finding: Finding): CaseSource {
  const { skill, original, best, unproven, cases } = finding;
  const latest = ({ searched, cases: heldOut }: Finding["best"]): CaseResult[] => [
    ...new Map([...searched, ...heldOut].map((result) => [result.id, result])).values(),
  ];
  const sides = new Map(
    cases.map(({ id, split, borrowedFrom }) => [id, borrowedFrom ? `${split}, borrowed` : split]),
  );
  const rewrite = keptRewrite(finding) ? latest(best) : unproven?.searched;
  return {
    name: skill,
    cases: latest(best),
    columns: [latest(original), ...(rewrite ? [rewrite] : [])],
    sideOf: ({ id }) => sides.get(id) ?? null,
  };
}
