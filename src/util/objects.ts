// Plain objects and JSON values.

/** The fields of `from` that have one of these names. */
export function pick(from: unknown, names: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(from ?? {}).filter(([name]) => names.includes(name)));
}

export function omitMatching<T>(from: Readonly<Record<string, T>>, unwanted: RegExp): Record<string, T> {
  return Object.fromEntries(Object.entries(from).filter(([name]) => !unwanted.test(name)));
}

/** Undefined if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every string in a JSON value. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsIn) : [];
}
