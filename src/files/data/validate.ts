// Validates a file against a schema. An error names its line.
import type { z } from "zod";
import { FileError } from "../../core/diagnostics.js";
import { excerpt } from "../../util/text.js";
import { displayPath } from "../fs/paths.js";
import { readText } from "../fs/text-file.js";
import { readJson } from "./json.js";
import { fieldOf, type Tree } from "./tree.js";
import { parseYaml } from "./yaml.js";

/** Reads JSON or YAML, by the file's extension. */
export function readJsonOrYaml(path: string): Tree {
  return path.endsWith(".json") ? readJson(path) : parseYaml(readText(path), displayPath(path));
}

export function validateTree<Schema extends z.ZodType>(
  schema: Schema,
  tree: Tree,
  file: string,
): z.output<Schema> {
  const { data, error } = schema.safeParse(toTypedValue(tree, file));
  if (!error) return data;
  // A misspelt key is reported as both unknown and missing. "Unknown" is the more helpful of the two.
  const issue =
    error.issues.find(({ code }) => code === "unrecognized_keys") ?? (error.issues[0] as z.core.$ZodIssue);
  const steps = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
  let [node, found] = [tree, true];
  for (const step of steps) {
    const inner = typeof step === "number" ? (node.items?.[step] ?? node) : fieldOf(node, String(step));
    found &&= inner !== undefined;
    node = inner ?? node;
  }
  const key = steps.findLast((step) => typeof step === "string");
  const origin = { file, line: node.line };
  if (!found && issue.code !== "custom") throw new FileError(origin, `"${key}" is missing.`, "Add it.");
  const prefix = key && issue.code !== "unrecognized_keys" ? `"${key}" is wrong: ` : "";
  throw new FileError(origin, `${prefix}${issue.message.replace(/^Invalid \w+: /, "")}.`, "Mend that line.");
}

/** The tree as plain values, with YAML's numbers as numbers. It refuses duplicate keys and cut-off text. */
function toTypedValue({ line, value = null, number, cutOff, items, entries }: Tree, file: string): unknown {
  if (cutOff)
    throw new FileError(
      { file, line },
      `YAML takes ${excerpt(cutOff)} for a comment.`,
      "Put the text in quotes.",
    );
  if (items) return items.map((item) => toTypedValue(item, file));
  if (!entries) return number ?? value;
  const keys = new Set<string>();
  for (const [key, tree] of entries) {
    if (keys.has(key))
      throw new FileError(
        { file, line: tree.line },
        `${excerpt(key)} is given twice.`,
        'Remove one, or start a new item with "- ".',
      );
    keys.add(key);
  }
  return Object.fromEntries(entries.map(([key, tree]) => [key, toTypedValue(tree, file)]));
}
