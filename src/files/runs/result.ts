import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import { type AnyDocument, anyDocument } from "../../core/schema/check-documents.js";
import type { RunDocument } from "../../core/schema/documents.js";
import { findingsIn } from "../../core/scoring/rewrites.js";
import { withFileErrors } from "../fs/text-file.js";
import { writeText } from "../fs/write.js";
import { RESULT } from "./folders.js";
import { type RunInputs, readRecord, writeJson, writeRecord } from "./record-file.js";

export const PATCH = "description.patch";
export const UNPROVEN_PATCH = "unproven.patch";
export const DESCRIPTIONS = "descriptions.json";

export interface SavedRun<Document extends AnyDocument = RunDocument> {
  folder: string;
  document: Document;
  inputs: RunInputs;
}

/** run.json comes last, so that a run that has one has all its files. */
export function saveResult({ folder, document, inputs }: SavedRun<AnyDocument>): void {
  if (document.kind === "optimize" && document.diff) writeText(join(folder, PATCH), document.diff);
  const unproven =
    document.kind === "optimize" ? findingsIn(document).flatMap((one) => one.unproven?.diff ?? []) : [];
  if (unproven.length > 0) writeText(join(folder, UNPROVEN_PATCH), unproven.join(""));
  const descriptions = descriptionsIn(document);
  if (descriptions.length > 1) writeJson(join(folder, DESCRIPTIONS), descriptions);
  writeRecord(join(folder, RESULT), document, inputs);
}

/** Clears away a stopped run's result, which going on with it outdates. */
export function removeResult(folder: string): void {
  for (const name of [RESULT, PATCH, UNPROVEN_PATCH, DESCRIPTIONS]) {
    withFileErrors("write", folder, () => rmSync(join(folder, name), { force: true }));
  }
}

export function hasResult(folder: string): boolean {
  return existsSync(join(folder, RESULT));
}

/** Null for a run that was killed, or is still going. */
export function loadResult(folder: string): SavedRun<AnyDocument> | null {
  if (!hasResult(folder)) return null;
  const { content, inputs } = readRecord(join(folder, RESULT), anyDocument);
  return { folder, document: content, inputs };
}

/** Null also for a damaged one, which `resume` can make again from the records. */
export function readableResult(folder: string): SavedRun<AnyDocument> | null {
  try {
    return loadResult(folder);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** The descriptions that a run's result sets side by side. */
export function descriptionsIn(document: AnyDocument): string[] {
  if (document.kind === "compare") return document.arms.flatMap(({ description }) => description || []);
  if (document.kind !== "optimize" || document.all) return [];
  return [...new Set([document.original.description, (document.unproven ?? document.best).description])];
}
