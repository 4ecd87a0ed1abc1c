// Writes cases in triggerfit's own format.
// It is skill-creator's array, plus fields that skill-creator ignores.
import { stringify } from "yaml";
import type { TriggerCase } from "../../core/cases.js";
import { syntaxByEnding } from "./case-file.js";

export type Fields = Record<string, unknown>;

export function ownRow({ query, shouldTrigger, expectedSkill, split, modelLabelled }: TriggerCase): Fields {
  return {
    query,
    should_trigger: shouldTrigger,
    expected_skill: expectedSkill ?? undefined,
    split,
    labelled_by: modelLabelled ? "model" : undefined,
  };
}

/** One case a line, so that a case is easy to read, delete and review. */
export function ownFormatText(cases: readonly TriggerCase[], skill?: string): string {
  const rows = cases.map((item) => `\n  ${oneLineJson({ skill, ...ownRow(item) })}`);
  return `[${rows.join(",")}\n]\n`;
}

/** The same rows, in the syntax that the file's extension calls for. */
export function newFileText(path: string, cases: readonly TriggerCase[], skill?: string): string {
  const rows = cases.map((item) => ({ skill, ...ownRow(item) }));
  if (/\.(?:jsonl|ndjson)$/i.test(path)) return rows.map((row) => `${oneLineJson(row)}\n`).join("");
  return syntaxByEnding(path) === "yaml"
    ? stringify(rows, { lineWidth: 0, version: "1.1" })
    : ownFormatText(cases, skill);
}

export function oneLineJson(fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{${given.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(", ")}}`;
}
