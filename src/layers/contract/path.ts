// Paths such as items[*].id. A JSONPath library would pass over an item that lacks the field, which is the drift to find.

const EVERY = Symbol("every item");
const STEP = /\.?\[\s*(?:(\*)|(-?\d+)|"([^"]*)"|'([^']*)')\s*\]|\.?([^.[\]]+)/y;

export type Step = string | number | typeof EVERY;

/** A value that a path leads to. It is undefined where the answer has none. */
export interface Reached {
  at: string;
  value: unknown;
}

/** Null if it is no path. */
export function stepsOf(path: string): Step[] | null {
  const rest = path.trim().replace(/^\$(?=$|[.[])/, "");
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

/** `broken` names a place where the items of a list were sought, and there is no list. */
export function follow(
  root: unknown,
  steps: readonly Step[],
): { reached: Reached[]; broken: Reached | null } {
  let reached: Reached[] = [{ at: "", value: root }];
  for (const step of steps) {
    const broken = reached.find(({ value }) => step === EVERY && !Array.isArray(value));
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
