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
  cases: (ListedCase & { file: string })[];
}

const FILES_NAMED = 3;

/** One skill's cases in full, or a row for each of several. */
export function casesText(
  terminal: Terminal,
  skills: readonly SkillCases[],
  resultFiles: readonly string[],
): string {
  const all = skills.flatMap(({ cases }) => cases);
  const [positives, negatives, naming, byModel] = counts(all);
  const bare = skills.filter(({ cases }) => cases.length === 0);
  const footer = [
    `${plural(skills.length, "skill")}, ${plural(all.length, "case")}: ${positives} positive, ${negatives} negative, ${naming} naming a sibling${byModel ? `, ${byModel} model-labelled` : ""}.`,
    resultFiles.length > 0 && `Passed over, as results of runs: ${firstNames(resultFiles, FILES_NAMED)}.`,
  ].flatMap((line) => (line ? paragraph(terminal, line) : []));
  if (bare[0]) footer.push(printable(`To draft cases: triggerfit cases generate --skill ${bare[0].name}`));

  const [only] = skills;
  if (!only || skills.length > 1) {
    const columns = byModel ? 4 : 3;
    const head = ["Skill", ...["Positive", "Negative", "Name a sibling", "By a model"].slice(0, columns)];
    const isShared = (name: string): boolean => skills.filter((other) => other.name === name).length > 1;
    const rows = skills.map(({ name, path, cases }) => [
      isShared(name) ? path.replace(/\/[^/]*$/, "") : name,
      ...counts(cases).slice(0, columns).map(String),
    ]);
    return sections(table(head, rows), footer.join("\n"));
  }
  const files = [...new Set(only.cases.map(({ file }) => file))];
  return sections(
    `${terminal.paint("bold", printable(only.name))} (${printable(only.path)})`,
    caseLines(terminal, only.cases),
    files.length > 0 && paragraph(terminal, `From ${firstNames(files, FILES_NAMED)}.`),
    footer.join("\n"),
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
