import type { OptimizeAllResult, OptimizeResult } from "../../../core/schema/documents.js";
import type { CaseResult, SkillScore } from "../../../core/schema/scores.js";
import type { SearchFinding } from "../../../core/schema/search.js";
import { latestResults } from "../../../core/scoring/changes.js";
import { findSameSkill } from "../../../core/scoring/collection.js";
import { tooManyUnscored } from "../../../core/scoring/outcomes.js";
import { hasKeptRewrite, heldOutOfRewrite, rewriteOf } from "../../../core/scoring/rewrites.js";
import { plural } from "../../../util/text.js";
import { formatChanges } from "../format/drafts.js";
import { formatDifference } from "../format/scores.js";
import { formatHeldOutTitleOf, getDescriptionTitles } from "../format/titles.js";
import { type DescriptionSet, EMPTY_SECTIONS, type ReportContent } from "../report.js";
import { buildOptimizeVerdict } from "../verdicts/optimize.js";
import { listSearchCommands } from "./apply-commands.js";
import {
  buildCaseSections,
  noteNearDuplicates,
  OF_OTHER_SKILLS,
  type SkillCaseResults,
} from "./case-rows.js";
import { buildCollectionSections } from "./collection.js";
import { buildBeforeAfterColumns, buildOptimizeAllComparisons } from "./comparisons.js";
import { buildDescriptionSet } from "./descriptions.js";

const HELD_OUT = "held-out";

export function buildOptimizeContent(result: OptimizeResult): ReportContent {
  const { skill, original, heldOutGain, drafts, changes } = result;
  const after = heldOutOfRewrite(result);
  const titles = getDescriptionTitles(result);
  const heldOut = {
    title: formatHeldOutTitleOf(result),
    note: heldOutGain && formatDifference(heldOutGain, original.cases.length),
    columns: buildBeforeAfterColumns([[original.cases, after ?? []]], after ? titles : titles.slice(0, 1)),
  };
  return {
    ...EMPTY_SECTIONS,
    subject: skill,
    verdict: buildOptimizeVerdict(result),
    descriptions: [buildSearchDescriptions(result)],
    applyCommands: listSearchCommands(result),
    comparisons: original.heldOut && !tooManyUnscored(original.cases) ? [heldOut] : [],
    searches: [result],
    caseColumns: titles,
    countedWith: `the ${hasKeptRewrite(result) ? "new" : result.unproven ? "old" : "current"} description`,
    caseNotes: [
      ...(drafts && changes
        ? [`On all the cases that the rewrite was tried on: ${formatChanges(changes).join("; ")}.`]
        : []),
      ...noteNearDuplicates(original.cases, after ?? []),
    ],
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
      ? buildCollectionSections(check, ["Old", "New"], getNote)
      : { subject: plural(searches.length + skipped.length, "skill") }),
    verdict: buildOptimizeVerdict(result),
    descriptions: keptFirst.filter(rewriteOf).map(buildSearchDescriptions),
    applyCommands: listSearchCommands(result),
    countedWith: `the ${searches.some(hasKeptRewrite) ? "new" : "current"} descriptions`,
    comparisons: buildOptimizeAllComparisons(result),
    searches,
  };
}

export function buildSearchDescriptions(search: SearchFinding): DescriptionSet {
  const { skill, original } = search;
  const { description } = rewriteOf(search) ?? original;
  return buildDescriptionSet(skill, original.description, description, getDescriptionTitles(search)[1]);
}

export function collectSearchResults(search: SearchFinding): SkillCaseResults {
  const { skill, original, best, unproven, cases } = search;
  const groups = new Map(
    cases.map(({ id, split, borrowedFrom, drafted }) => [
      id,
      [
        split === "test" ? HELD_OUT : split,
        ...(borrowedFrom ? [OF_OTHER_SKILLS] : drafted ? ["drafted"] : []),
      ],
    ]),
  );
  const rewrite = hasKeptRewrite(search) ? getLatestResults(best) : unproven?.searched;
  return {
    name: skill,
    cases: getLatestResults(best),
    columns: [getLatestResults(original), ...(rewrite ? [rewrite] : [])],
    getGroups: ({ id }) => groups.get(id) ?? [],
  };
}

function getLatestResults({ searched, cases: heldOut }: SearchFinding["best"]): CaseResult[] {
  return latestResults(searched, heldOut);
}
