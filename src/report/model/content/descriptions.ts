import type { DescriptionSet } from "../report.js";

/** Both texts, or only the current one if they are the same. */
export function buildDescriptionSet(
  skill: string,
  before: string,
  after: string,
  afterLabel = "New",
): DescriptionSet {
  if (before === after) return { skill, texts: [{ label: "Current", text: after, isOffered: false }] };
  return {
    skill,
    texts: [
      { label: "Old", text: before, isOffered: false },
      { label: afterLabel, text: after, isOffered: after !== "" },
    ],
  };
}
