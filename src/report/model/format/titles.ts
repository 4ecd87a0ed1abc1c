// Headings and labels that several formats share.

import type { SearchFinding } from "../../../core/schema/documents.js";
import type { ReportVerdict } from "../report.js";

const HELD_OUT_CASES = {
  test: "test cases, which took no part in the search",
  validation: "validation cases, also used for selection",
};

/** The descriptions that `compare` tries are numbered from #1. */
export function formatArmName(index: number): string {
  return `#${index + 1}`;
}

export function formatHeadline({ headline }: ReportVerdict): string {
  return headline.charAt(0).toUpperCase() + headline.slice(1);
}

/** With a drafter, validation has chosen nothing unless a finalist was tried on it. */
export function formatHeldOutTitleOf({ original, heldOutSplit, drafts, rounds }: SearchFinding): string {
  const hadFinalist = rounds.some(({ candidates }) => candidates.some(({ pointsTest }) => pointsTest));
  return drafts && !hadFinalist && heldOutSplit === "validation"
    ? `Held-out: ${original.cases.length} validation cases`
    : formatHeldOutTitle(original.cases.length, heldOutSplit);
}

export function formatHeldOutTitle(cases: number, split: keyof typeof HELD_OUT_CASES): string {
  return `Held-out: ${cases} ${HELD_OUT_CASES[split]}`;
}
