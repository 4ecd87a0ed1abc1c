// Runs one check on the body of a response.
import { isDeepStrictEqual } from "node:util";
import { parse as parseCsv } from "csv-parse/sync";
import { formatValue, jsonTypeOf } from "../json-values.js";
import { type Check, checksResponse } from "./contract-file.js";
import { followPath, type PathMatch, parsePath } from "./json-path.js";
import { fail, type Outcome, PASS, skip } from "./outcome.js";

export interface Body {
  text: string;
  /** Undefined if the text is not JSON. */
  json: unknown;
}

const NO_ITEMS = skip("the list is empty, so there was no item to check");

export function checkName(check: Check): string {
  const { name, csv_header: columns, path, exists, type, equals, one_of: choices, matches, schema } = check;
  if (name ?? columns) return name ?? "the CSV header";
  const conditions = [
    type && `is of type ${type}`,
    equals !== undefined && `is ${formatValue(equals)}`,
    choices && `is one of ${formatValue(choices)}`,
    matches && `matches ${matches}`,
    schema && "fits its schema",
  ].filter(Boolean);
  return `${path ?? "the answer"} ${conditions.join(" and ") || (exists === false ? "is absent" : "exists")}`;
}

/** A failure quotes values uncut, so that a secret in them can still be found and redacted. */
export function evaluateCheck(check: Check, { text, json }: Body): Outcome {
  if (check.csv_header) return checkCsvHeader(check.csv_header, text);
  // Without a path, a pattern is for the text as it came.
  const isTextCheck = check.path === undefined && check.matches !== undefined;
  if (isTextCheck && !new RegExp(check.matches as string).test(text)) return fail(`the answer is: ${text}`);
  const rest = isTextCheck ? { ...check, matches: undefined } : check;
  if (isTextCheck && !checksResponse(rest)) return PASS;
  if (json === undefined) return fail(`the answer is not JSON: ${text}`);

  const { reached: found, broken } = followPath(
    json,
    parsePath(check.path ?? "") ?? [],
    check.exists === false,
  );
  if (broken) return fail(`the path breaks off, since ${describeMatch(broken)}`);
  const outcomes = found.map((one) => checkValue(one, rest));
  const failures = outcomes.filter(({ status }) => status === "fail");
  if (failures[0])
    return fail(
      `${found.length > 1 ? `${failures.length} of ${found.length} items fail: ` : ""}${failures[0].detail}`,
    );
  return outcomes.includes(PASS) ? PASS : NO_ITEMS;
}

function checkValue(
  found: PathMatch,
  { exists, equals, one_of: choices, matches, type, schema }: Check,
): Outcome {
  const { at, value } = found;
  if (exists === false) return value === undefined ? PASS : fail(describeMatch(found));
  const holds =
    value !== undefined &&
    (equals === undefined || isDeepStrictEqual(value, equals)) &&
    (!choices || choices.some((choice) => isDeepStrictEqual(value, choice))) &&
    (!matches || (typeof value !== "object" && new RegExp(matches).test(String(value)))) &&
    (!type || type === jsonTypeOf(value) || (type === "integer" && Number.isInteger(value)));
  if (!holds) return fail(describeMatch(found));
  const { problem, sawNoItems } = schema?.(value) ?? {};
  if (problem) return fail(`${at || "the answer"}: ${problem}`);
  return sawNoItems && equals === undefined ? NO_ITEMS : PASS;
}

function describeMatch({ at, value }: PathMatch): string {
  return `${at || "the answer"} is ${JSON.stringify(value) ?? "missing"}`;
}

/** A single string in `columns` is the whole header line. */
function checkCsvHeader(columns: readonly string[], text: string): Outcome {
  const [line = ""] = text.split(/\r\n?|\n/, 1);
  if (columns.length === 1 && columns[0] === line) return PASS;
  const parsedHeaders = [",", ";", "\t", "|"].map((delimiter) => cellsOf(line, delimiter));
  const wanted = columns.length === 1 ? cellsOf(columns[0] as string, ",") : columns;
  return wanted && parsedHeaders.some((cells) => isDeepStrictEqual(cells, wanted))
    ? PASS
    : fail(`the header is "${line}", where "${columns.join()}" was expected`);
}

function cellsOf(line: string, delimiter: string): string[] | undefined {
  try {
    return parseCsv(line, { delimiter, trim: true })[0];
  } catch {
    return undefined;
  }
}
