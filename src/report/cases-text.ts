import { firstNames, plural } from "../core/text.js";
import { paragraph, printable, sections, type Terminal, table } from "./terminal.js";

export interface ListedCase {
  query: string;
  shouldTrigger: boolean;
  expectedSkill: string | null;
  modelLabelled: boolean;
}

export interface SkillCases {
  name: string;
  path: string;
  cases: (ListedCase & { split: string | null; file: string; line: number })[];
}

interface CaseListing {
  skills: readonly SkillCases[];
  /** Cases for a skill that is not there, or for one that nothing names. */
  unmatched: readonly { name: string | null; cases: readonly ListedCase[] }[];
  resultFiles: readonly string[];
}

const FILES_NAMED = 3;

/** One skill's cases in full, or a row for each of several. */
export function casesText(terminal: Terminal, { skills, unmatched, resultFiles }: CaseListing): string {
  const all = skills.flatMap(({ cases }) => cases);
  const [positives, negatives, naming, byModel] = counts(all);
  const footer = [
    `${plural(skills.length, "skill")}, ${plural(all.length, "case")}: ${positives} positive, ${negatives} negative, ${naming} naming a sibling${byModel ? `, ${byModel} model-labelled` : ""}.`,
    resultFiles.length > 0 && `Passed over, as results of runs: ${firstNames(resultFiles, FILES_NAMED)}.`,
  ].flatMap((line) => (line ? paragraph(terminal, line) : []));

  const isShared = (name: string): boolean => skills.filter((other) => other.name === name).length > 1;
  const rows = skills.map(({ name, path, cases }) => ({
    name: isShared(name) ? path.replace(/\/[^/]*$/, "") : name,
    cases,
  }));
  return sections(
    unmatched.length > 0 && countsTable(terminal, "No such skill here", unmatched),
    skills.length === 1
      ? skillText(terminal, skills[0] as SkillCases)
      : rows.length > 0 && countsTable(terminal, "Skill", rows),
    footer.join("\n"),
  );
}

function skillText(terminal: Terminal, { name, path, cases }: SkillCases): string {
  const files = [...new Set(cases.map(({ file }) => file))];
  return sections(
    `${terminal.paint("bold", printable(name))} (${printable(path)})`,
    caseLines(terminal, cases),
    files.length > 0 && paragraph(terminal, `From ${firstNames(files, FILES_NAMED)}.`),
  );
}

function countsTable(terminal: Terminal, title: string, rows: CaseListing["unmatched"]): string {
  const columns = rows.some(({ cases }) => cases.some(({ modelLabelled }) => modelLabelled)) ? 4 : 3;
  return table(
    terminal,
    [title, ...["Positive", "Negative", "Name a sibling", "By a model"].slice(0, columns)],
    rows.map(({ name, cases }) => [name ?? "(unnamed)", ...counts(cases).slice(0, columns).map(String)]),
  );
}

export function caseLines(terminal: Terminal, cases: readonly ListedCase[]): string {
  return cases
    .map(({ query, shouldTrigger, expectedSkill }) =>
      paragraph(
        terminal,
        expectedSkill ? `${query} (expects ${expectedSkill})` : query,
        shouldTrigger ? "  yes  " : "  no   ",
      ),
    )
    .join("\n");
}

function counts(cases: readonly ListedCase[]): number[] {
  return [
    cases.filter(({ shouldTrigger }) => shouldTrigger).length,
    cases.filter(({ shouldTrigger }) => !shouldTrigger).length,
    cases.filter(({ expectedSkill }) => expectedSkill).length,
    cases.filter(({ modelLabelled }) => modelLabelled).length,
  ];
}
