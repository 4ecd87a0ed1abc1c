import { digest } from "./digest.js";
import { compareText } from "./text.js";

/** In the order of their texts' digests, so that the same items always come out the same way. */
export function shuffled<T>(items: readonly T[], textOf: (item: T) => string): T[] {
  return items.toSorted((a, b) => compareText(digest(textOf(a)), digest(textOf(b))));
}
