// The sections on a scored collection of skills, which `eval` and `optimize --all` share.

import type { Collection, SkillScore } from "../../../core/schema/scores.js";
import { labelOf } from "../../../core/scoring/collection.js";
import type { ReportContent, SkillRow } from "../report.js";
import { buildCaseSections } from "./case-rows.js";

/** `titles` name the earlier scores and the present ones. */
export function buildCollectionSections(
  { skills }: Collection,
  titles: string[],
  getNote?: (skill: SkillScore) => string,
): Pick<ReportContent, "subject" | "skills" | "caseColumns" | "cases" | "misroutes"> {
  const hasBefore = skills.some(({ before }) => before);
  const rows = skills.map((skill) => buildSkillRow(skill, skills, getNote?.(skill)));
  return {
    subject: skills.length > 1 ? `${skills.length} skills` : (skills[0]?.name ?? ""),
    skills: skills.length > 1 ? rows : [],
    caseColumns: hasBefore ? titles : ["Result"],
    ...buildCaseSections(
      skills.map(({ name, cases, before }, index) => ({
        name,
        label: rows[index]?.name,
        cases,
        columns: hasBefore ? [before?.cases ?? [], cases] : [cases],
      })),
    ),
  };
}

export function buildSkillRow(
  skill: SkillScore,
  allSkills: readonly SkillScore[],
  note: string | null = null,
): SkillRow {
  const { description, score, before, cases } = skill;
  return {
    name: labelOf(skill, allSkills),
    description,
    score,
    before: before?.score ?? null,
    cases: cases.length,
    note,
  };
}
