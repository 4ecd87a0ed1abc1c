import { plural } from "../core/text.js";
import { paragraph, printable, sections, type Terminal, table } from "./terminal.js";

export interface SkillCases {
  name: string;
  path: string;
  description: string;
  cases: { query: string; shouldTrigger: boolean; expectedSkill: string | null }[];
}

/** One skill's cases in full, or a row for each of several. */
export function casesText(terminal: Terminal, skills: readonly SkillCases[]): string {
  const counts = (cases: SkillCases["cases"]): number[] => [
    cases.filter(({ shouldTrigger }) => shouldTrigger).length,
    cases.filter(({ shouldTrigger }) => !shouldTrigger).length,
    cases.filter(({ expectedSkill }) => expectedSkill).length,
  ];
  const all = skills.flatMap(({ cases }) => cases);
  const [positives, negatives, naming] = counts(all);
  const total = paragraph(
    terminal,
    `${plural(skills.length, "skill")}, ${plural(all.length, "case")}: ${positives} positive, ${negatives} negative, ${naming} naming a sibling.`,
  );
  const [only] = skills;
  if (!only || skills.length > 1) {
    const rows = skills.map(({ name, cases }) => [name, ...counts(cases).map(String)]);
    return sections(table(["Skill", "Positive", "Negative", "Name a sibling"], rows), total);
  }
  const lines = only.cases.map(({ query, shouldTrigger, expectedSkill }) =>
    paragraph(
      terminal,
      expectedSkill ? `${query} (expects ${expectedSkill})` : query,
      shouldTrigger ? "  yes  " : "  no   ",
    ),
  );
  return sections(
    `${terminal.paint("bold", printable(only.name))} (${printable(only.path)})`,
    lines.join("\n"),
    total,
  );
}
