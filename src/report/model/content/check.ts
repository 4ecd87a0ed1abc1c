// What the reports of `contract`, `behavior` and `calls` have in common.

import type { CheckDocument, Skip } from "../../../core/schema/check-documents.js";
import { groupBy } from "../../../util/group-by.js";
import { firstNames, plural } from "../../../util/text.js";
import {
  EMPTY_SECTIONS,
  type ReportContent,
  type ResultRow,
  type ResultTable,
  type TestResult,
} from "../report.js";

const MAX_SKIPPED_NAMES = 12;

/** Completes a check's own content by listing all that it skipped, both as a table and as tests. */
export function buildCheckContent(
  { skipped }: CheckDocument,
  { subject, verdict, tables, tests }: Pick<ReportContent, "subject" | "verdict" | "tables" | "tests">,
): ReportContent {
  const skippedTests = skipped.map(
    ({ skill, name, reason }): TestResult => ({
      suite: skill ?? subject,
      name,
      status: "skipped",
      message: reason,
    }),
  );
  return {
    ...EMPTY_SECTIONS,
    subject,
    verdict,
    tables: [...tables, buildSkippedTable(skipped)],
    tests: [...tests, ...skippedTests],
  };
}

/** The rows are grouped by their reason. */
export function buildSkippedTable(skipped: readonly Skip[]): ResultTable {
  const hasSeveralSkills = new Set(skipped.map(({ skill }) => skill)).size > 1;
  const formatName = ({ skill, name }: Skip): string =>
    hasSeveralSkills && skill && skill !== name ? `${skill}: ${name}` : name;
  return {
    title: "Skipped",
    head: ["Not checked", "Reason"],
    rows: [...groupBy(skipped, ({ reason }) => reason)].flatMap(([reason, group]) => {
      // There can be hundreds of whole skills or case folders, so they share one row.
      const shareOneRow = group.every(({ skill, name }) => skill === null || skill === name);
      const names = group.map(formatName);
      return (shareOneRow ? [firstNames(names, MAX_SKIPPED_NAMES)] : names).map((name) =>
        buildPlainRow([name, reason]),
      );
    }),
  };
}

export function buildPlainRow(cells: string[]): ResultRow {
  return { cells, tone: "plain" };
}

/** The skill's name if there is only one, and otherwise their number. Null stands for a whole plugin. */
export function formatSubject(skills: readonly (string | null)[]): string {
  const [only, ...others] = new Set(skills);
  return others.length > 0 ? plural(others.length + 1, "skill") : (only ?? "the plugin");
}
