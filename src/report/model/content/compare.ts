import type { CompareResult, SkillScore } from "../../../core/schema/documents.js";
import { changedCases } from "../../../core/scoring/outcomes.js";
import { plural } from "../../../util/text.js";
import { formatDifference } from "../format/scores.js";
import { formatArmName } from "../format/titles.js";
import { EMPTY_SECTIONS, type ReportContent, type ScoreComparison } from "../report.js";
import { buildCompareVerdict } from "../verdicts/compare.js";
import { buildCaseSections, type SkillCaseResults } from "./case-rows.js";
import { buildSkillRow } from "./collection.js";

export function buildCompareContent(result: CompareResult): ReportContent {
  const { skill, arms, against } = result;
  const titles = against ? ["Before", "After"] : arms.map((_, index) => formatArmName(index));
  const [first, ...others] = arms;
  const affected = against?.affected ?? [];
  return {
    ...EMPTY_SECTIONS,
    subject: skill,
    verdict: buildCompareVerdict(result),
    skills: affected.map((sibling) => buildSkillRow(sibling, affected)),
    descriptions: others.map(({ description }, index) => ({
      title: against ? skill : `From ${formatArmName(0)} to ${formatArmName(index + 1)}`,
      before: first?.description ?? "",
      after: description,
    })),
    comparisons: buildArmComparisons(result, titles),
    caseColumns: titles,
    ...buildCaseSections([collectArmResults(result), ...affected.map(collectChangedResults)]),
  };
}

function buildArmComparisons({ arms, against }: CompareResult, titles: string[]): ScoreComparison[] {
  const cases = Math.max(...arms.map((arm) => arm.cases.length));
  if (cases === 0) return [];
  const gain = arms.length === 2 ? arms.find(({ leaderGain }) => leaderGain)?.leaderGain : null;
  return [
    {
      title: `On ${plural(cases, "case")}`,
      note: gain && !against ? formatDifference(gain) : null,
      columns: arms.map(({ score }, index) => ({ title: titles[index] ?? "", score })),
    },
  ];
}

/** The skill's own cases under each description. With --against, its sibling negatives follow them. */
function collectArmResults({ skill, arms, leader, against }: CompareResult): SkillCaseResults {
  const { before = [], after = [] } = against?.borrowed ?? {};
  const columns = arms.map(({ cases }, index) => [...cases, ...(index === 0 ? before : after)]);
  return {
    name: skill,
    cases: columns[against ? 1 : (leader ?? 0)] ?? [],
    columns,
    // If the first description leads, or none does, the second is compared with it.
    afterColumn: leader || 1,
    getSplit: (result) => (after.includes(result) ? "borrowed" : null),
  };
}

/** Only the cases that changed. What a sibling also got wrong before was not caused by this edit. */
function collectChangedResults({ name, before, cases }: SkillScore): SkillCaseResults {
  const earlier = before?.cases ?? [];
  return { name, cases: Object.values(changedCases(earlier, cases)).flat(), columns: [earlier, cases] };
}
