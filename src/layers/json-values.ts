import { shortened } from "../core/text.js";

/** As JSON Schema names them, apart from "integer". */
export function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

export function shownValue(value: unknown): string {
  return shortened(JSON.stringify(value) ?? "undefined", 80);
}

/** JavaScript has rounded it, so it cannot be compared or sent on. */
export function isInexact(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}
