import type {
  CaseResult,
  OptimizeAllResult,
  OptimizeResult,
  SearchFinding,
  SkillScore,
} from "../../../core/schema/documents.js";
import { latestResults } from "../../../core/scoring/changes.js";
import { findSameSkill } from "../../../core/scoring/collection.js";
import { tooManyUnscored } from "../../../core/scoring/outcomes.js";
import { hasKeptRewrite, heldOutOfRewrite, rewriteOf } from "../../../core/scoring/rewrites.js";
import { plural } from "../../../util/text.js";
import { formatChanges } from "../format/drafts.js";
import { formatDifference } from "../format/scores.js";
import { formatHeldOutTitleOf } from "../format/titles.js";
import { type DescriptionDiff, EMPTY_SECTIONS, type ReportContent } from "../report.js";
import { buildOptimizeVerdict } from "../verdicts/optimize.js";
import { buildCaseSections, type SkillCaseResults } from "./case-rows.js";
import { buildCollectionSections } from "./collection.js";
import { buildBeforeAfterColumns, buildOptimizeAllComparisons } from "./comparisons.js";

export function buildOptimizeContent(result: OptimizeResult): ReportContent {
  const { skill, original, unproven, heldOutGain, drafts, changes } = result;
  const byKind =
    drafts && changes && `On all the cases that the rewrite met: ${formatChanges(changes).join("; ")}.`;
  const after = heldOutOfRewrite(result);
  const titles = hasKeptRewrite(result) ? ["Before", "After"] : ["Original", ...(after ? ["Leader"] : [])];
  const heldOut = {
    title: formatHeldOutTitleOf(result),
    note: [heldOutGain && formatDifference(heldOutGain), byKind].filter(Boolean).join(" ") || null,
    columns: buildBeforeAfterColumns([[original.cases, after ?? []]], titles),
  };
  return {
    ...EMPTY_SECTIONS,
    subject: skill,
    verdict: buildOptimizeVerdict(result),
    descriptions: [buildDescriptionDiff(result)],
    comparisons: original.heldOut && !tooManyUnscored(original.cases) ? [heldOut] : [],
    searches: [result],
    caseColumns: unproven ? ["Original", "Unproven leader"] : titles,
    ...buildCaseSections([collectSearchResults(result)]),
  };
}

export function buildOptimizeAllContent(result: OptimizeAllResult): ReportContent {
  const { skills: searches, skipped, check } = result;
  const verdicts = searches.map(({ skill, path, verdict }) => ({ name: skill, path, verdict }));
  const getNote = (skill: SkillScore): string =>
    findSameSkill(skill, verdicts)?.verdict ?? skipped.find((one) => one.skill === skill.name)?.reason ?? "";
  const keptFirst = [
    ...searches.filter(hasKeptRewrite),
    ...searches.filter((search) => !hasKeptRewrite(search)),
  ];
  return {
    ...EMPTY_SECTIONS,
    ...(check
      ? buildCollectionSections(check, ["Before", "After"], getNote)
      : { subject: plural(searches.length + skipped.length, "skill") }),
    verdict: buildOptimizeVerdict(result),
    descriptions: keptFirst.filter(rewriteOf).map(buildDescriptionDiff),
    comparisons: buildOptimizeAllComparisons(result),
    searches,
  };
}

function buildDescriptionDiff(search: SearchFinding): DescriptionDiff {
  return {
    title: search.unproven ? `${search.skill}: an unproven leader, not kept` : search.skill,
    before: search.original.description,
    after: (rewriteOf(search) ?? search.original).description,
  };
}

function collectSearchResults(search: SearchFinding): SkillCaseResults {
  const { skill, original, best, unproven, cases } = search;
  const splits = new Map(
    cases.map(({ id, split, borrowedFrom, drafted }) => [
      id,
      `${split}${borrowedFrom ? ", borrowed" : drafted ? ", drafted" : ""}`,
    ]),
  );
  const rewrite = hasKeptRewrite(search) ? getLatestResults(best) : unproven?.searched;
  return {
    name: skill,
    cases: getLatestResults(best),
    columns: [getLatestResults(original), ...(rewrite ? [rewrite] : [])],
    getSplit: ({ id }) => splits.get(id) ?? null,
  };
}

function getLatestResults({ searched, cases: heldOut }: SearchFinding["best"]): CaseResult[] {
  return latestResults(searched, heldOut);
}
