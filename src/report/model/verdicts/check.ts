import type { CheckDocument } from "../../../core/schema/check-documents.js";
import type { ReportVerdict } from "../report.js";

/** The verdict of `contract`, `behavior` or `calls`. `summary` is said only if the run is complete. */
export function buildCheckVerdict(document: CheckDocument, ...summary: string[]): ReportVerdict {
  const { status, ok, skipped } = document;
  const skippedNote = skipped.length > 0 ? `Not checked, and so not passed: ${skipped.length}.` : "";
  if (status === "complete")
    return {
      tone: ok ? "good" : "bad",
      headline: ok ? "passed" : "failed",
      meaning: [...summary, skippedNote].filter(Boolean).join(" "),
    };
  return {
    tone: "unsure",
    headline: "no result",
    meaning: `${explainIncompleteRun(document)}, so nothing is concluded. ${skippedNote}`.trim(),
  };
}

function explainIncompleteRun({ status, stoppedBy, usage }: CheckDocument): string {
  if (stoppedBy) return "The run stopped early";
  return status === "failed" && usage.errors === 0
    ? "Nothing could be checked"
    : "Too many cases are unscored";
}
