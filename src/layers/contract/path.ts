// Paths such as items[*].id. A JSONPath library would pass over an item that lacks the field, which is the drift to find.

import { typeOf } from "../json-values.js";

const EVERY = Symbol("every item");
const STEP = /\.?\[\s*(?:(\*)|(-?\d+)|"([^"]*)"|'([^']*)')\s*\]|\.?([^.[\]]+)/y;

export type Step = string | number | typeof EVERY;

/** A value that a path leads to. It is undefined where the response has none. */
export interface Reached {
  at: string;
  value: unknown;
}

/** Null if the text is not a valid path. */
export function stepsOf(path: string): Step[] | null {
  const rest = path.trim().replace(/^\$(?=$|[.[])/, "");
  // A JSON Pointer would be taken for one key.
  if (rest.startsWith("/")) return null;
  const steps: Step[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < rest.length; ) {
    const [whole, every, index, double, single, name] = STEP.exec(rest) ?? [];
    if (whole === undefined) return null;
    steps.push(
      every || name === "*" ? EVERY : index ? Number(index) : ((double ?? single ?? name) as string),
    );
  }
  return steps;
}

/**
 * `broken` is the value at which the path cannot go on, as when `[*]` meets something that is not a list.
 * With `isStrict`, every step must start from a list or an object: otherwise a misspelt path would pass `exists: false`.
 */
export function follow(
  root: unknown,
  steps: readonly Step[],
  isStrict = false,
): { reached: Reached[]; broken: Reached | null } {
  let reached: Reached[] = [{ at: "", value: root }];
  for (const step of steps) {
    const needed = typeof step === "string" ? "object" : "array";
    const broken = reached.find(({ value }) => (isStrict || step === EVERY) && typeOf(value) !== needed);
    if (broken) return { reached: [], broken };
    reached = reached.flatMap((one) =>
      step === EVERY ? (one.value as unknown[]).map((_, index) => within(one, index)) : within(one, step),
    );
  }
  return { reached, broken: null };
}

function within({ at, value }: Reached, step: string | number): Reached {
  if (typeof step === "number")
    return { at: `${at}[${step}]`, value: Array.isArray(value) ? value.at(step) : undefined };
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, step);
  return {
    at: at ? `${at}.${step}` : step,
    value: has ? (value as Record<string, unknown>)[step] : undefined,
  };
}
