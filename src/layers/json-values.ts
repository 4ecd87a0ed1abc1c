import { shortened } from "../core/text.js";

/** The type's name in JSON Schema, except that an integer is a "number". */
export function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

export function shownValue(value: unknown): string {
  return shortened(JSON.stringify(value) ?? "undefined", 80);
}

/** Whether JavaScript may have rounded this integer. If so, it cannot be compared or sent on. */
export function isInexact(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}
