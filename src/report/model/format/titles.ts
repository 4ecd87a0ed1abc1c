// Headings and labels that several formats share.

import type { SearchFinding } from "../../../core/schema/search.js";
import { hasKeptRewrite, heldOutOfRewrite } from "../../../core/scoring/rewrites.js";
import type { ReportVerdict } from "../report.js";

const HELD_OUT_CASES = {
  test: "held-out cases, which took no part in choosing it",
  validation: "validation cases, which also helped to choose it",
};

/** The names of a search's descriptions, and of their columns. */
export function getDescriptionTitles(finding: SearchFinding): [string] | [string, string] {
  if (hasKeptRewrite(finding)) return ["Old", "New"];
  return finding.unproven ? ["Old", "Unproven"] : ["Current"];
}

/** The descriptions that `compare` tries are numbered from #1. */
export function formatArmName(index: number): string {
  return `#${index + 1}`;
}

export function formatHeadline({ headline }: ReportVerdict): string {
  return headline.charAt(0).toUpperCase() + headline.slice(1);
}

/** Without a rewrite in the table, there is no choice to speak of. */
export function formatHeldOutTitleOf(finding: SearchFinding): string {
  const { original, heldOutSplit } = finding;
  return heldOutOfRewrite(finding)
    ? formatHeldOutTitle(original.cases.length, heldOutSplit)
    : `On ${original.cases.length} ${heldOutSplit === "test" ? "held-out" : "validation"} cases`;
}

export function formatHeldOutTitle(cases: number, split: keyof typeof HELD_OUT_CASES): string {
  return `On ${cases} ${HELD_OUT_CASES[split]}`;
}
