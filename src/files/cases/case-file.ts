// Parses a case file in JSON, YAML or CSV into a tree.
import { basename, extname, join } from "node:path";
import { FileError } from "../../core/remarks.js";
import { parseCsv } from "../data/csv.js";
import { parseJsonLines } from "../data/json.js";
import { type Entry, fieldOf, type Tree } from "../data/tree.js";
import { parseYaml } from "../data/yaml.js";
import { fenced } from "../frontmatter.js";
import { isFile, isFolder, shown } from "../paths.js";
import { entriesOf } from "../survey.js";
import { readText } from "../text-file.js";
import { isKey, QUERY_KEYS, snakeCase } from "./vocabulary.js";

type Syntax = "json" | "yaml" | "csv";

export function syntaxByEnding(path: string): Syntax | null {
  const ending = extname(path);
  if (/^\.ya?ml$/i.test(ending)) return "yaml";
  if (/^\.[ct]sv$/i.test(ending)) return "csv";
  return /json/i.test(ending) ? "json" : null;
}

/** Goes by the extension. A file without a known one, such as a pipe, is judged by its text. */
export function syntaxOf(path: string, text: string): Syntax {
  const byEnding = syntaxByEnding(path);
  if (byEnding) return byEnding;
  if (/^\s*[[{/]/.test(text)) return "json";
  return /^(?:- |[\w-]+:\s)/m.test(text) ? "yaml" : "csv";
}

export function parseCaseFile(path: string, text: string): Tree {
  const file = shown(path);
  const syntax = syntaxOf(path, text);
  if (text.trim() === "")
    throw new FileError({ file, line: 1 }, "the file is empty.", "Add cases, or remove it.");
  if (/^\s*```/.test(text))
    throw new FileError({ file, line: 1 }, "this is a Markdown code block.", "Remove the lines with ```.");
  if (syntax === "json") return parseJsonLines(text, file);
  if (syntax === "yaml") return parseYaml(text, file);
  const table = parseCsv(text, file, isHeader);
  if (table) return table;
  const cure = 'Start the table with a row such as "query,should_trigger".';
  throw new FileError({ file, line: 1 }, "no row names a column of queries and one of labels.", cure);
}

/** The file that messages name for a case folder. */
export function promptFileOf(folder: string): string {
  return [join(folder, "prompt.md")].find(isFile) ?? join(folder, "case.yaml");
}

/** Reads the folder as a list with one row. */
export function readCaseFolder(folder: string): Tree {
  const place = { line: 1, start: 0, end: 0 };
  const [yamlPath, promptPath, gradersPath] = [
    join(folder, "case.yaml"),
    join(folder, "prompt.md"),
    join(folder, "graders"),
  ];
  const yaml = isFile(yamlPath) ? parseYaml(readText(yamlPath), shown(yamlPath)) : undefined;
  if (yaml?.items?.length) return yaml;
  const prompt = isFile(promptPath) ? markdownAt(promptPath) : undefined;
  const graders = (isFolder(gradersPath) ? entriesOf(gradersPath, () => {}) : [])
    .map(({ name }) => join(gradersPath, name))
    .filter((path) => basename(path).endsWith(".md") && isFile(path))
    .flatMap((path) => markdownAt(path).head ?? []);
  const fields: Record<string, Tree | undefined> = {
    prompt: prompt?.body.trim()
      ? { ...place, value: prompt.body }
      : fieldOf(fieldOf(yaml, "execution"), "prompt"),
    tags: fieldOf(prompt?.head, "tags") ?? fieldOf(yaml, "tags"),
    graders: { ...place, items: [...(fieldOf(yaml, "graders")?.items ?? []), ...graders] },
  };
  const entries = Object.entries(fields).flatMap(([key, tree]): Entry[] => (tree ? [[key, tree]] : []));
  return { ...place, items: [{ ...place, entries }] };
}

export function markdownAt(path: string): { head: Tree | undefined; body: string } {
  const text = readText(path);
  const parts = fenced(text, shown(path));
  return {
    head: parts ? parseYaml(parts.source, shown(path), parts.line) : undefined,
    body: parts?.body ?? text,
  };
}

function isHeader(cells: string[]): boolean {
  return (
    cells.some((cell) => QUERY_KEYS.includes(snakeCase(cell))) &&
    cells.some((cell) =>
      isKey(cell, "fires", "staysQuiet", "mayFire", "verdict", "category", "winners", "subject"),
    )
  );
}
