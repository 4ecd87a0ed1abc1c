// Changes or removes one row in the text of a JSON or YAML case file. The rest of the text stays as it is.
import { applyEdits, modify } from "jsonc-parser";
import { parseDocument } from "yaml";
import type { Tree } from "../../data/tree.js";

/** A value of undefined removes the field. */
export type FieldChanges = readonly (readonly [key: string, value: unknown])[];

const OPENING = /^\{\s*/;

export function changeRow(text: string, row: Tree, changes: FieldChanges, isYaml: boolean): string {
  const old = text.slice(row.start, row.end).trimEnd();
  const indent = " ".repeat(row.start - lineStartOf(text, row.start));
  const changed = isYaml ? changeYaml(old, indent, changes) : changeJson(old, changes);
  return text.slice(0, row.start) + changed + text.slice(row.start + old.length);
}

export function removeRow(text: string, row: Tree, list: Tree): string {
  const end = row.start + text.slice(row.start, row.end).trimEnd().length;
  let [before, after] = [text.slice(0, row.start), text.slice(end)];
  const comma = /^\s*,[ \t]*/.exec(after)?.[0];
  if (comma) after = after.slice(comma.length);
  else if (text[list.start] === "[" && before.trimEnd().endsWith(","))
    return before.trimEnd().slice(0, -1) + after;
  // A row that had its lines to itself takes them along, with the dash of a YAML list.
  const lineStart = lineStartOf(before, before.length);
  const rest = /^[ \t]*(?:(?:#|\/\/).*)?(?:\n|$)/.exec(after)?.[0];
  if (rest !== undefined && /^[ \t]*(?:-[ \t]+)?$/.test(before.slice(lineStart)))
    [before, after] = [before.slice(0, lineStart), after.slice(rest.length)];
  return before + after;
}

/** Removing the first field takes the white space after the brace along, so that is put back. */
function changeJson(row: string, changes: FieldChanges): string {
  const [opening = "{"] = OPENING.exec(row) ?? [];
  return changes
    .reduce((json, [key, value]) => applyEdits(json, modify(json, [key], value, {})), row)
    .replace(OPENING, opening);
}

/** A row's first line starts after its dash, and the others are indented as far. */
function changeYaml(row: string, indent: string, changes: FieldChanges): string {
  const document = parseDocument(indent + row);
  if (document.errors.length > 0) return row;
  for (const [key, value] of changes) {
    if (value === undefined) document.delete(key);
    else document.set(key, value);
  }
  const flowCollectionPadding = /^\{\s/.test(row);
  return document
    .toString({ lineWidth: 0, flowCollectionPadding })
    .trimEnd()
    .replace(/\n(?=.)/g, `\n${indent}`);
}

function lineStartOf(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf("\n") + 1;
}
