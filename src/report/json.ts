import { wholeChanges } from "../core/gates/whole-change.js";
import type { AnyDocument } from "../core/schema/check-documents.js";
import type { RunTotals } from "../core/schema/command-documents.js";
import { SCHEMA_VERSION } from "../core/schema/documents.js";
import { totalUsage } from "../core/scoring/usage.js";

/** One run is given as its own document. Any other number of runs is wrapped in a summary of them. */
export function renderJson(runs: readonly AnyDocument[], warnings: readonly string[]): string {
  // Only `compare` can end with no run at all.
  const [kind = "compare", ...otherKinds] = new Set(runs.map((run) => run.kind));
  const header = { schemaVersion: SCHEMA_VERSION, kind: otherKinds.length === 0 ? kind : "report", warnings };
  return JSON.stringify({ ...header, ...(runs.length === 1 ? runs[0] : summarizeRuns(runs)) }, null, 2);
}

export interface RunsSummary<Document extends AnyDocument> extends RunTotals {
  runs: readonly Document[];
}

/** The JSON fields of a command that made several runs, or none. */
export function summarizeRuns<Document extends AnyDocument>(
  runs: readonly Document[],
): RunsSummary<Document> {
  const [status = "complete", ...otherStatuses] = new Set(runs.map((run) => run.status));
  return {
    status: otherStatuses.length === 0 ? status : "partial",
    usage: totalUsage(runs.map(({ usage }) => usage)),
    runs,
    gates: wholeChanges(runs).flatMap(({ gates }) => gates),
    // A script that compares one skill can still read these fields when that skill has not changed.
    ...(runs.length === 0 && { arms: [], winner: null }),
  };
}
