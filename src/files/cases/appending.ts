// Adds rows to an author's file, in the shape of those that it has. Nothing that was there changes.
import { caseId, type TriggerCase } from "../../core/cases.js";
import { plainOf, type Tree } from "../data/tree.js";
import { withPlainLines } from "../text-file.js";
import { syntaxOf } from "./case-file.js";
import type { Claim } from "./claims.js";
import { type Fields, oneLineJson } from "./own-format.js";
import { queryEntry } from "./row.js";
import { isKey, labelIn, snakeCase } from "./vocabulary.js";

/**
 * `claims` are the skill's cases in `text`. Null where no row could hold the mark of a model's label,
 * or the rows also serve as output evals. The caller must check how the result reads.
 */
export function withCasesAdded(
  path: string,
  text: string,
  claims: readonly Claim[],
  cases: readonly TriggerCase[],
): string | null {
  const plain = withPlainLines(text);
  const syntax = syntaxOf(path, plain);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const restored = (edited: string): string =>
    (text.startsWith("\uFEFF") ? "\uFEFF" : "") + edited.replaceAll("\n", newline);
  if (syntax === "csv" || restored(plain) !== text) return null;

  const added = new Map<Tree, Fields[]>();
  for (const item of cases) {
    const model =
      claims.findLast((claim) => claim.item.shouldTrigger === item.shouldTrigger) ?? claims.at(-1);
    const row = model && rowLike(model, item, claims);
    if (!model || !row) return null;
    added.set(model.row.list, [...(added.get(model.row.list) ?? []), row]);
  }
  const lists = [...added].sort(([a], [b]) => b.start - a.start);
  return restored(
    lists.reduce((edited, [list, rows]) => inserted(edited, list, rows, syntax === "yaml"), plain),
  );
}

function rowLike(
  { row: { tree }, item: other }: Claim,
  item: TriggerCase,
  claims: readonly Claim[],
): Fields | null {
  const { entries = [] } = tree;
  const [queryKey] = queryEntry(entries) ?? [];
  if (queryKey === undefined || entries.some(([key]) => isKey(key, "output"))) return null;
  const row: Fields = {};
  for (const [key, value] of entries) {
    const isLabel = isKey(key, "fires", "verdict", "category") && labelIn(String(value.value), true) !== null;
    if (key === queryKey) row[key] = item.query;
    else if (snakeCase(key) === "id") row[key] = caseId(item);
    else if (isKey(key, "fires") && other.shouldTrigger !== item.shouldTrigger) row[key] = item.shouldTrigger;
    else if (isLabel || isKey(key, "subject") || (item.shouldTrigger && isKey(key, "winners", "verdict")))
      row[key] = plainOf(value);
  }
  if (item.expectedSkill) {
    const keys = claims.flatMap((claim) => claim.row.tree.entries ?? []).map(([key]) => key);
    row[keys.find((key) => isKey(key, "rival")) ?? "expected_skill"] = item.expectedSkill;
  }
  return item.modelLabelled ? { ...row, labelled_by: "model" } : row;
}

function inserted(text: string, list: Tree, rows: readonly Fields[], isYaml: boolean): string {
  const last = list.items?.at(-1) as Tree;
  const lead = text.slice(text.lastIndexOf("\n", last.start) + 1, last.start);
  const indent = /^[ \t]*$/.test(lead) ? `\n${lead}` : " ";
  const at = (offset: number, parts: readonly string[]): string =>
    text.slice(0, offset) + parts.join("") + text.slice(offset);
  const lineEnd = `${text}\n`.indexOf("\n", last.end - 1);
  if (text[list.start] === "[") {
    const [, inner] = /^\{\s*?\n([ \t]*)/.exec(text.slice(last.start, last.end)) ?? [];
    const rowText = (row: Fields): string =>
      inner === undefined
        ? oneLineJson(row)
        : JSON.stringify(row, null, inner.slice(lead.length) || "  ").replaceAll("\n", indent);
    return at(
      last.end,
      rows.map((row) => `,${indent}${rowText(row)}`),
    );
  }
  if (!isYaml)
    return at(
      lineEnd,
      rows.map((row) => `\n${oneLineJson(row)}`),
    );
  const lines = (row: Fields): string[] =>
    Object.entries(row).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return at(
    lineEnd,
    rows.map((row) => `\n${lead}${lines(row).join(`\n${" ".repeat(lead.length)}`)}`),
  );
}
