// Adds rows to an author's case file, in the shape of its other rows. The existing text does not change.
import { caseId, type TriggerCase } from "../../core/cases.js";
import { type Entry, plainOf, type Tree, textOf } from "../data/tree.js";
import { withPlainLines } from "../text-file.js";
import { syntaxOf } from "./case-file.js";
import type { Claim } from "./claims.js";
import { type Fields, oneLineJson } from "./own-format.js";
import { queryEntry } from "./row.js";
import { isKey, labelIn, snakeCase } from "./vocabulary.js";

/**
 * `assignments` are the skill's cases that are already in `text`.
 * Returns null if a row could not say that a model labelled it, or if the rows are also output evals.
 * The caller must check that the result reads back as intended.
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

/** A row for `item`, with the same keys as `template`, a row that the author wrote. */
function rowLike(model: Claim, item: TriggerCase, claims: readonly Claim[]): Fields | null {
  const { entries = [] } = model.row.tree;
  const [queryKey] = queryEntry(entries) ?? [];
  if (queryKey === undefined || entries.some(([key]) => isKey(key, "output"))) return null;
  const valueFor = ([key, tree]: Entry): unknown => {
    if (key === queryKey) return item.query;
    if (snakeCase(key) === "id") return caseId(item);
    if (isKey(key, "shouldTrigger") && model.item.shouldTrigger !== item.shouldTrigger)
      return item.shouldTrigger;
    const isLabel =
      isKey(key, "shouldTrigger", "expectation", "category") && labelIn(textOf(tree), true) !== null;
    if (isLabel || isKey(key, "subject")) return plainOf(tree);
    if (!item.shouldTrigger || !isKey(key, "expectedSkills", "expectation")) return undefined;
    return tree.items ? [model.skill] : plainOf(tree);
  };
  const row: Fields = Object.fromEntries(
    entries.map((entry) => [entry[0], valueFor(entry)]).filter(([, value]) => value !== undefined),
  );
  if (item.expectedSkill) {
    const keys = claims.flatMap((claim) => claim.row.tree.entries ?? []).map(([key]) => key);
    row[keys.find((key) => isKey(key, "sibling")) ?? "expected_skill"] = item.expectedSkill;
  }
  return item.modelLabelled ? { ...row, labelled_by: "model" } : row;
}

function inserted(text: string, list: Tree, rows: readonly Fields[], isYaml: boolean): string {
  const last = list.items?.at(-1) as Tree;
  const lead = text.slice(text.lastIndexOf("\n", last.start) + 1, last.start);
  if (text[list.start] === "[") return insertedInBrackets(text, last, lead, rows);
  const yamlRow = (row: Fields): string =>
    lead +
    Object.entries(row)
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join(`\n${" ".repeat(lead.length)}`);
  const lines = rows.map((row) => `\n${isYaml ? yamlRow(row) : oneLineJson(row)}`);
  const lineEnd = `${text}\n`.indexOf("\n", last.end - 1);
  return text.slice(0, lineEnd) + lines.join("") + text.slice(lineEnd);
}

/** `prefix` is the text before the last row on that row's line. */
function insertedInBrackets(text: string, last: Tree, lead: string, rows: readonly Fields[]): string {
  const gap = /^[ \t]*$/.test(lead) ? `\n${lead}` : " ";
  const [, inner] = /^\{\s*?\n([ \t]*)/.exec(text.slice(last.start, last.end)) ?? [];
  const rowText = (row: Fields): string =>
    inner === undefined
      ? oneLineJson(row)
      : JSON.stringify(row, null, inner.slice(lead.length) || "  ").replaceAll("\n", gap);
  const added = rows.map(rowText).join(`,${gap}`);
  const [head, tail] = [text.slice(0, last.end), text.slice(last.end)];
  const [ending, comma] = /^(,?)[ \t]*(?:\/\/.*|#.*|\/\*.*\*\/(?=[ \t]*\n))/.exec(tail) ?? [];
  if (ending === undefined) return `${head},${gap}${added}${tail}`;
  // A comment stays with the row that it is about.
  const newLine = gap === " " ? "\n" : gap;
  return `${head}${comma ? "" : ","}${ending}${newLine}${added}${comma}${tail.slice(ending.length)}`;
}
