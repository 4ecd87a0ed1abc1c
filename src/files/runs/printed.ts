// Results as `--json` printed them, which is how they are committed or passed between machines.
import { existsSync } from "node:fs";
import { z } from "zod";
import { FileError, orFileError } from "../../core/diagnostics.js";
import { InputError } from "../../core/errors.js";
import { type AnyDocument, anyDocument } from "../../core/schema/check-documents.js";
import { excerpt } from "../../util/text.js";
import { readPlainJson } from "../data/json.js";
import { displayPath } from "../fs/paths.js";
import { checkedRecord } from "./record-file.js";

/** What one command gave. There are several runs for several agents or skills, or none if nothing had changed. */
export interface Results {
  runs: AnyDocument[];
  warnings: string[];
}

const TO_MAKE_ONE = 'Such a file is made with --json, as in "triggerfit eval --json > baseline.json".';

const several = z.object({ runs: z.array(anyDocument), warnings: z.array(z.string()) });

export function readPrintedResults(path: string): Results {
  if (!existsSync(path)) throw new InputError(`There is no file ${displayPath(path)}. ${TO_MAKE_ONE}`);
  const record = orFileError(() => readPlainJson(path));
  if (record instanceof FileError)
    throw new FileError(record.diagnostic, record.diagnostic.problem, TO_MAKE_ONE);
  const { id, runs, error, dryRun } = (record ?? {}) as Record<string, unknown>;
  if (runs && !dryRun) return checkedRecord(path, record, several);
  if (id) return { runs: [checkedRecord(path, record, anyDocument)], warnings: [] };
  const cause = typeof error === "string" ? `the error ${excerpt(error, 300)}` : "no run";
  throw new InputError(
    `${displayPath(path)} holds ${cause}. Name a run's id or folder, or what a run printed with --json.`,
  );
}
