// Paths such as items[*].id. A JSONPath library would pass over an item that lacks the field, which is the drift to find.

import { jsonTypeOf } from "../json-values.js";

const WILDCARD = Symbol("every item");
const STEP = /\.?\[\s*(?:(\*)|(-?\d+)|"([^"]*)"|'([^']*)')\s*\]|\.?([^.[\]]+)/y;

export type PathStep = string | number | typeof WILDCARD;

/** A value that a path leads to. It is undefined where the response has none. */
export interface PathMatch {
  at: string;
  value: unknown;
}

/** Null if the text is not a valid path. */
export function parsePath(path: string): PathStep[] | null {
  const rest = path.trim().replace(/^\$(?=$|[.[])/, "");
  // A JSON Pointer would be taken for one key.
  if (rest.startsWith("/")) return null;
  const steps: PathStep[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < rest.length; ) {
    const [whole, every, index, double, single, name] = STEP.exec(rest) ?? [];
    if (whole === undefined) return null;
    steps.push(
      every || name === "*" ? WILDCARD : index ? Number(index) : ((double ?? single ?? name) as string),
    );
  }
  return steps;
}

/**
 * `broken` is the value at which the path cannot go on, as when `[*]` meets something that is not a list.
 * With `isStrict`, every step must start from a list or an object: otherwise a misspelt path would pass `exists: false`.
 */
export function followPath(
  root: unknown,
  steps: readonly PathStep[],
  isStrict = false,
): { reached: PathMatch[]; broken: PathMatch | null } {
  let reached: PathMatch[] = [{ at: "", value: root }];
  for (const step of steps) {
    const needed = typeof step === "string" ? "object" : "array";
    const broken = reached.find(
      ({ value }) => (isStrict || step === WILDCARD) && jsonTypeOf(value) !== needed,
    );
    if (broken) return { reached: [], broken };
    reached = reached.flatMap((one) =>
      step === WILDCARD
        ? (one.value as unknown[]).map((_, index) => childOf(one, index))
        : childOf(one, step),
    );
  }
  return { reached, broken: null };
}

function childOf({ at, value }: PathMatch, step: string | number): PathMatch {
  if (typeof step === "number")
    return { at: `${at}[${step}]`, value: Array.isArray(value) ? value.at(step) : undefined };
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, step);
  return {
    at: at ? `${at}.${step}` : step,
    value: has ? (value as Record<string, unknown>)[step] : undefined,
  };
}
