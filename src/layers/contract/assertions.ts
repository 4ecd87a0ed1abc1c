// Whether an answer's body holds what a check asks.
import { isDeepStrictEqual } from "node:util";
import { parse as parseCsv } from "csv-parse/sync";
import { excerpt } from "../../core/text.js";
import { shownValue, typeOf } from "../json-values.js";
import type { Check } from "./declared.js";
import { fail, type Outcome, PASS, skip } from "./outcome.js";
import { follow, type Reached, stepsOf } from "./path.js";

export interface Body {
  text: string;
  /** Undefined if the text is not JSON. */
  json: unknown;
}

export function nameOf(check: Check): string {
  const { name, csv_header: columns, path, exists, type, equals, one_of: choices, matches, schema } = check;
  if (name ?? columns) return name ?? "the CSV header";
  const demands = [
    type && `is of type ${type}`,
    equals !== undefined && `is ${shownValue(equals)}`,
    choices && `is one of ${shownValue(choices)}`,
    matches && `matches ${matches}`,
    schema && "fits its schema",
  ].filter(Boolean);
  return `${path ?? "the answer"} ${demands.join(" and ") || (exists === false ? "is absent" : "exists")}`;
}

export function outcomeOf(check: Check, { text, json }: Body): Outcome {
  if (check.csv_header) return headerOutcome(check.csv_header, text);
  // Without a path, a pattern is for the text as it came.
  const isOfText = check.path === undefined && check.matches !== undefined;
  if (isOfText && !new RegExp(check.matches as string).test(text))
    return fail(`the answer is ${excerpt(text, 80)}`);
  const rest = isOfText ? { ...check, matches: undefined } : check;
  if (isOfText && [rest.equals, rest.one_of, rest.type, rest.schema].every((demand) => demand === undefined))
    return PASS;
  if (json === undefined) return fail(`the answer is not JSON: ${excerpt(text, 80)}`);

  const { reached, broken } = follow(json, stepsOf(check.path ?? "") ?? []);
  if (broken) return fail(`${stateOf(broken)}, where a list was expected`);
  const faults = reached.flatMap((one) => faultOf(rest, one) ?? []);
  if (faults[0])
    return fail(
      reached.length > 1 ? `${faults[0]} (${faults.length} of ${reached.length} items fail)` : faults[0],
    );
  const hasNoItems = reached.every(({ value }) => check.schema?.isAboutItems && isDeepStrictEqual(value, []));
  return hasNoItems ? skip("the list is empty, so there was no item to check") : PASS;
}

function faultOf(
  { exists, equals, one_of: choices, matches, type, schema }: Check,
  reached: Reached,
): string | null {
  const { at, value } = reached;
  if (value === undefined || exists === false)
    return value === undefined && exists === false ? null : stateOf(reached);
  const holds =
    (equals === undefined || isDeepStrictEqual(value, equals)) &&
    (!choices || choices.some((choice) => isDeepStrictEqual(value, choice))) &&
    (!matches || (typeof value !== "object" && new RegExp(matches).test(String(value)))) &&
    (!type || type === typeOf(value) || (type === "integer" && Number.isInteger(value)));
  if (!holds) return stateOf(reached);
  const problem = schema?.validate(value);
  return problem ? `${at || "the answer"}: ${problem}` : null;
}

function stateOf({ at, value }: Reached): string {
  return `${at || "the answer"} is ${value === undefined ? "missing" : shownValue(value)}`;
}

/** One text stands for the whole line. */
function headerOutcome(columns: readonly string[], text: string): Outcome {
  const [line = ""] = text.split(/\r\n?|\n/, 1);
  if (columns.length === 1 && columns[0] === line) return PASS;
  const readings = [",", ";", "\t", "|"].map((delimiter) => cellsOf(line, delimiter));
  const wanted = columns.length === 1 ? cellsOf(columns[0] as string, ",") : columns;
  return wanted && readings.some((cells) => isDeepStrictEqual(cells, wanted))
    ? PASS
    : fail(`the header is ${excerpt(line, 200)}, where ${excerpt(columns.join(), 200)} was expected`);
}

function cellsOf(line: string, delimiter: string): string[] | undefined {
  try {
    return parseCsv(line, { delimiter, trim: true })[0];
  } catch {
    return undefined;
  }
}
