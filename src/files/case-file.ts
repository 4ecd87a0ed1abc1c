import { getNodeValue, type Node } from "jsonc-parser";
import { z } from "zod";
import { SPLITS, type TriggerCase } from "../core/cases.js";
import { InputError } from "../core/errors.js";
import { excerpt } from "../core/text.js";
import { readJson } from "./text-file.js";

const LIST_KEYS = ["queries", "cases", "test_cases", "evals", "trigger_tests", "trigger_evals"];
const QUERY_KEYS = ["query", "prompt", "q"];
const LABEL_KEYS = ["should_trigger", "expect"];
const SIBLING_KEYS = ["expected_skill", "near_miss_of"];

const label = z.stringbool({
  truthy: ["true", "yes", "1", "trigger"],
  falsy: ["false", "no", "0", "no-trigger"],
});

type Row = Record<string, unknown>;

/** The cases for `skill` in a JSON file, or null if the file holds something else, such as output evals. */
export function readCaseFile(path: string, skill: string): TriggerCase[] | null {
  const { root, placeOf } = readJson(path);
  const lists = root.type === "array" ? [root] : listsIn(root);
  const labelled = lists.filter(({ children = [] }) =>
    children.some((node) => fieldOf(rowOf(node), LABEL_KEYS)),
  );
  if (labelled.length === 0) return null;
  return labelled
    .flatMap(({ children = [] }) => children)
    .flatMap((node) => {
      const row = rowOf(node);
      const fail = (problem: string): never => {
        throw new InputError(`${placeOf(node)}: ${problem}`);
      };
      // In a pooled file, a row names the skill that it is for.
      return typeof row.skill === "string" && row.skill.trim() && row.skill.trim() !== skill
        ? []
        : caseOf(row, fail);
    });
}

function caseOf(row: Row, fail: (problem: string) => never): TriggerCase {
  const query = fieldOf(row, QUERY_KEYS)?.value;
  if (typeof query !== "string" || !query.trim()) {
    return fail('this case has no query. Write it as {"query": "...", "should_trigger": true}.');
  }
  const given =
    fieldOf(row, LABEL_KEYS) ?? fail(`${excerpt(query)} has no label. Add "should_trigger": true or false.`);
  const shouldTrigger =
    label.safeParse(String(given.value).trim()).data ??
    fail(
      `"${given.key}" is ${JSON.stringify(given.value)}. Write true or false (or "trigger" or "no-trigger").`,
    );

  const sibling = fieldOf(row, SIBLING_KEYS);
  if (sibling && typeof sibling.value !== "string")
    fail(`"${sibling.key}" must be one skill's name, in quotes.`);
  const side = fieldOf(row, ["split"]);
  const split =
    side &&
    (SPLITS.find((name) => name === String(side.value).trim().toLowerCase()) ??
      fail(
        `"split" is ${JSON.stringify(side.value)}. Write "train", "validation" or "test", or leave it out.`,
      ));
  return {
    query,
    shouldTrigger,
    expectedSkill: sibling && !shouldTrigger ? String(sibling.value).trim() : null,
    split,
  };
}

function listsIn({ children = [] }: Node): Node[] {
  return children.flatMap(({ children: [key, value] = [] }) =>
    value?.type === "array" && LIST_KEYS.includes(snakeCase(key?.value)) ? value : [],
  );
}

function rowOf(node: Node): Row {
  const entries = node.type === "object" ? Object.entries(getNodeValue(node)) : [];
  return Object.fromEntries(entries.map(([key, value]) => [snakeCase(key), value]));
}

function fieldOf(row: Row, keys: readonly string[]): { key: string; value: unknown } | undefined {
  const key = keys.find((name) => (row[name] ?? "") !== "");
  return key === undefined ? undefined : { key, value: row[key] };
}

function snakeCase(key: string): string {
  return key
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[ -]/g, "_")
    .toLowerCase();
}
