import type { LayerDocument } from "../../core/layer-documents.js";
import { behaviorSheet } from "./behavior.js";
import { callsSheet } from "./calls.js";
import { contractSheet } from "./contract.js";
import { type Sheet, skippedTable } from "./parts.js";

/** A layer's own tables and tests, and after them all that was not checked. */
export function sheetOf(document: LayerDocument): Sheet {
  const own =
    document.kind === "contract"
      ? contractSheet(document)
      : document.kind === "behavior"
        ? behaviorSheet(document)
        : callsSheet(document);
  const { skipped } = document;
  return {
    ...own,
    tables: [...own.tables, skippedTable(skipped)],
    tests: [
      ...own.tests,
      ...skipped.map(({ skill, name, reason }) => ({
        suite: skill ?? own.subject,
        name,
        fault: "skipped" as const,
        message: reason,
      })),
    ],
  };
}
