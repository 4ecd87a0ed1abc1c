import { diffArrays } from "diff";

/** Consecutive words that were all kept, all added or all removed. */
interface DiffPart {
  kind: "same" | "added" | "removed";
  text: string;
}

export function diffWords(before: string, after: string): DiffPart[] {
  // A skill that was added or removed has no text on one side.
  const splitWords = (text: string): string[] => (text ? text.split(" ") : []);
  return diffArrays(splitWords(before), splitWords(after)).map(({ value, added, removed }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    text: value.join(" "),
  }));
}
