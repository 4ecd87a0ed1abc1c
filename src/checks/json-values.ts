import { truncate } from "../util/text.js";

/** The type's name in JSON Schema, except that an integer is a "number". */
export function jsonTypeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

export function formatValue(value: unknown): string {
  return truncate(JSON.stringify(value) ?? "undefined", 80);
}

/** Whether JavaScript may have rounded this integer. If so, it cannot be compared or sent on. */
export function isInexact(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}
