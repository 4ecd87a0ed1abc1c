import type { EvalResult } from "../../../core/schema/documents.js";
import { plural } from "../../../util/text.js";
import { formatMove, formatSinceLast, movedSkillsOf } from "../format/since-last.js";
import { EMPTY_SECTIONS, type ReportContent } from "../report.js";
import { buildEvalVerdict } from "../verdicts/eval.js";
import { buildCollectionSections } from "./collection.js";
import { buildCollectionColumns } from "./comparisons.js";
import { buildDescriptionSet } from "./descriptions.js";

export function buildEvalContent(result: EvalResult): ReportContent {
  const { skills } = result;
  const titles = ["Baseline", "Now"];
  const columns = buildCollectionColumns(result, titles);
  const cases =
    columns.length > 1
      ? `the ${plural(skills.flatMap(({ before }) => before?.cases ?? []).length, "case")} that both runs have`
      : plural(skills.flatMap((skill) => skill.cases).length, "case");
  return {
    ...EMPTY_SECTIONS,
    ...buildCollectionSections(result, titles),
    verdict: buildEvalVerdict(result),
    countedWith: `the current description${skills.length > 1 ? "s" : ""}`,
    descriptions: skills.flatMap(({ name, before, description }) =>
      skills.length === 1 || (before && before.description !== description)
        ? buildDescriptionSet(name, before?.description ?? description, description)
        : [],
    ),
    comparisons: [{ title: `On ${cases}`, note: describeMoves(result), columns }],
  };
}

const MOST_MOVED_SKILLS = 5;

function describeMoves(result: EvalResult): string | null {
  const summary = formatSinceLast(result);
  return summary && [summary, ...movedSkillsOf(result).slice(0, MOST_MOVED_SKILLS).map(formatMove)].join(" ");
}
