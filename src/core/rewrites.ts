// What the searches of a run, for one skill or for all, have to offer.
import type { Finding, OptimizeAllResult, OptimizeResult } from "./documents.js";
import { hasFailed } from "./gates.js";
import { codePoints } from "./text.js";

export type SearchResult = OptimizeResult | OptimizeAllResult;

export function findingsIn(result: SearchResult): Finding[] {
  return result.all ? result.skills : [result];
}

export function keptRewrite({ verdict }: Pick<Finding, "verdict">): boolean {
  return verdict === "improved" || verdict === "shortened";
}

/** The kept rewrite, or else the unproven leader. */
export function rewriteOf(finding: Finding): Pick<Finding["best"], "description" | "searched"> | null {
  return keptRewrite(finding) ? finding.best : finding.unproven;
}

/** Why a collection's rewrites should not be written without asking, or null. */
export function doubtAbout(result: SearchResult): string | null {
  if (result.gates.some(hasFailed))
    return "The check of the whole collection found that the rewrites do harm.";
  const isUnchecked =
    result.all && result.diff && (!result.check || result.gates.some(({ status }) => status === "skipped"));
  return isUnchecked ? "The check of the whole collection was not completed; resume goes on with it." : null;
}

export function charactersOf(
  descriptions: readonly { before: string; after: string }[],
): NonNullable<OptimizeResult["characters"]> {
  const total = (side: "before" | "after"): number =>
    descriptions.reduce((sum, pair) => sum + codePoints(pair[side]), 0);
  return { before: total("before"), after: total("after"), saved: total("before") - total("after") };
}
