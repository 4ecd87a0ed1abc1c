// Writes cases in triggerfit's own format.
// It is skill-creator's array, plus fields that skill-creator ignores.

import { stringify } from "yaml";
import type { TriggerCase } from "../../../core/cases/case.js";
import type { CaseRow } from "../../../core/schema/command-documents.js";
import { syntaxOfExtension } from "../parse/case-file.js";

export type RowObject = Record<string, unknown>;

export function toOwnRow({
  query,
  shouldTrigger,
  expectedSkill,
  split,
  modelLabelled,
}: TriggerCase): CaseRow {
  return {
    query,
    should_trigger: shouldTrigger,
    expected_skill: expectedSkill ?? undefined,
    split,
    labelled_by: modelLabelled ? "model" : undefined,
  };
}

/** One case a line, so that a case is easy to read, delete and review. */
export function formatCases(cases: readonly TriggerCase[], skill?: string): string {
  const rows = cases.map((item) => `\n  ${formatJsonLine({ skill, ...toOwnRow(item) })}`);
  return `[${rows.join(",")}\n]\n`;
}

/** The same rows, in the syntax that the file's extension calls for. */
export function formatCaseFile(path: string, cases: readonly TriggerCase[], skill?: string): string {
  const rows = cases.map((item) => ({ skill, ...toOwnRow(item) }));
  if (/\.(?:jsonl|ndjson)$/i.test(path)) return rows.map((row) => `${formatJsonLine(row)}\n`).join("");
  return syntaxOfExtension(path) === "yaml"
    ? stringify(rows, { lineWidth: 0, version: "1.1" })
    : formatCases(cases, skill);
}

export function formatJsonLine(fields: RowObject): string {
  const defined = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{${defined.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(", ")}}`;
}
