// skill-creator's array, which is also triggerfit's own format. That tool ignores the other fields.
import type { TriggerCase } from "../../core/cases.js";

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

/** A case a line, which is easy to read, to delete and to review. */
export function ownFormatText(cases: readonly TriggerCase[], skill?: string): string {
  const rows = cases.map((item) => `\n  ${oneLineJson({ skill, ...ownRow(item) })}`);
  return `[${rows.join(",")}\n]\n`;
}

export function oneLineJson(fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{${given.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(", ")}}`;
}
