import type { CompareResult, SkillScore } from "../../../core/schema/documents.js";
import { changedCases } from "../../../core/scoring/outcomes.js";
import { plural } from "../../../util/text.js";
import { formatDifference } from "../format/scores.js";
import { formatArmName } from "../format/titles.js";
import { type DescriptionSet, EMPTY_SECTIONS, type ReportContent, type ScoreComparison } from "../report.js";
import { buildCompareVerdict } from "../verdicts/compare.js";
import { listCompareCommands } from "./apply-commands.js";
import { buildCaseSections, OF_OTHER_SKILLS, type SkillCaseResults } from "./case-rows.js";
import { buildSkillRow } from "./collection.js";
import { buildDescriptionSet } from "./descriptions.js";

export function buildCompareContent(result: CompareResult): ReportContent {
  const { skill, arms, leader, against } = result;
  const titles = against ? ["Old", "New"] : arms.map((_, index) => formatArmName(index));
  const affected = against?.affected ?? [];
  return {
    ...EMPTY_SECTIONS,
    subject: skill,
    verdict: buildCompareVerdict(result),
    skills: affected.map((sibling) => buildSkillRow(sibling, affected)),
    descriptions: [buildArmDescriptions(result)],
    applyCommands: listCompareCommands(result),
    comparisons: buildArmComparisons(result, titles),
    caseColumns: titles,
    countedWith: against ? "the new description" : `description ${formatArmName(leader ?? 0)}`,
    caseNotes: against
      ? []
      : [
          `A case is fixed or broken if it changed from ${formatArmName(0)} to ${formatArmName(leader || 1)}.`,
        ],
    ...buildCaseSections([collectArmResults(result), ...affected.map(collectChangedResults)]),
  };
}

function buildArmDescriptions({ skill, arms, against }: CompareResult): DescriptionSet {
  if (against) return buildDescriptionSet(skill, arms[0]?.description ?? "", arms[1]?.description ?? "");
  return {
    skill,
    texts: arms.map(({ description }, index) => ({
      label: formatArmName(index),
      text: description,
      isOffered: true,
    })),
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
    getGroups: (result) => (after.includes(result) ? [OF_OTHER_SKILLS] : []),
  };
}

/** Only the cases that changed. What a sibling also got wrong before was not caused by this edit. */
function collectChangedResults({ name, before, cases }: SkillScore): SkillCaseResults {
  const earlier = before?.cases ?? [];
  return { name, cases: Object.values(changedCases(earlier, cases)).flat(), columns: [earlier, cases] };
}
