import type { FinishedRun } from "../app/runs/pipeline.js";
import { hasFailed } from "../core/gates/gates.js";
import { isUndecided } from "../core/gates/undecided.js";
import { type AnyDocument, isCheckDocument } from "../core/schema/check-documents.js";
import type { Gate } from "../core/schema/documents.js";
import { EXIT } from "./invocation.js";

export function exitCodeOfRun({ document, lostRecords, writing }: FinishedRun): number {
  // A run that cannot be saved is stopped, and then the cause to mend is the disk.
  if (writing === "failed" || (lostRecords && document.stoppedBy === "errors")) return EXIT.badInput;
  return exitCodeOf(document) || (lostRecords ? EXIT.badInput : EXIT.done);
}

/** A gate says nothing in a run that cannot be trusted, and gates that were all skipped have not passed. */
export function exitCodeOf(document: AnyDocument): number {
  if (document.status !== "complete") return EXIT.noResult;
  if (isCheckDocument(document)) return document.ok ? EXIT.done : EXIT.checkFailed;
  const { kind, gates } = document;
  const isUnchecked =
    kind === "eval" && gates.length > 0 && gates.every(({ status }) => status === "skipped");
  return isUnchecked ? EXIT.noResult : exitCodeOfGates(gates);
}

export function exitCodeOfGates(gates: readonly Gate[]): number {
  if (gates.some(hasFailed)) return EXIT.checkFailed;
  return gates.some(isUndecided) ? EXIT.noResult : EXIT.done;
}
