// ${NAME} and ${NAME:-default} in a request.

const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

export type Lookup = (name: string) => unknown;

/** The first variable that has neither a value nor a default. */
export function unsetIn(value: unknown, lookup: Lookup): string | undefined {
  return [...JSON.stringify(value ?? "").matchAll(VARIABLE)].find(
    ([, name, otherwise]) => (lookup(name as string) ?? otherwise) === undefined,
  )?.[1];
}

export function expandedText(text: string, lookup: Lookup): string {
  return text.replace(VARIABLE, (_, name: string, otherwise?: string) => String(lookup(name) ?? otherwise));
}

/** A text that is one variable becomes its value, so that a saved number stays a number. */
export function expanded(value: unknown, lookup: Lookup): unknown {
  if (typeof value === "string")
    return lookup(/^\$\{(\w+)\}$/.exec(value)?.[1] ?? "") ?? expandedText(value, lookup);
  if (Array.isArray(value)) return value.map((item) => expanded(item, lookup));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, expanded(inner, lookup)]));
}
