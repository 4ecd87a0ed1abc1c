// Parses a case file in JSON, YAML or CSV into a tree.
import { extname } from "node:path";
import { FileError } from "../../../core/diagnostics.js";
import { parseCsv } from "../../data/csv.js";
import { parseJsonLines } from "../../data/json.js";
import type { Tree } from "../../data/tree.js";
import { parseYaml } from "../../data/yaml.js";
import { displayPath } from "../../fs/paths.js";
import { isKey, QUERY_KEYS, snakeCase } from "./vocabulary.js";

type CaseSyntax = "json" | "yaml" | "csv";

export function syntaxOfExtension(path: string): CaseSyntax | null {
  const extension = extname(path);
  if (/^\.ya?ml$/i.test(extension)) return "yaml";
  if (/^\.[ct]sv$/i.test(extension)) return "csv";
  return /json/i.test(extension) ? "json" : null;
}

/** Goes by the extension. A file without a known one, such as a pipe, is judged by its text. */
export function detectSyntax(path: string, text: string): CaseSyntax {
  const byExtension = syntaxOfExtension(path);
  if (byExtension) return byExtension;
  if (/^\s*[[{/]/.test(text)) return "json";
  return /^(?:- |[\w-]+:\s)/m.test(text) ? "yaml" : "csv";
}

export function parseCaseFile(path: string, text: string): Tree {
  const file = displayPath(path);
  const syntax = detectSyntax(path, text);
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

function isHeader(cells: string[]): boolean {
  return (
    cells.some((cell) => QUERY_KEYS.includes(snakeCase(cell))) &&
    cells.some((cell) =>
      isKey(
        cell,
        "shouldTrigger",
        "shouldNotTrigger",
        "maybePositive",
        "expectation",
        "category",
        "expectedSkills",
        "subject",
      ),
    )
  );
}
