// Checks what a program wants rendered.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { parseInput } from "../core/errors.js";
import { type AnyDocument, anyDocument } from "../core/schema/check-documents.js";
import { REPORT_FORMATS, type ReportFormat, renderResults } from "../report/render.js";
import type { Terminal } from "../report/terminal/terminal.js";

export interface ReportOptions {
  /** For text: the number of columns to wrap at, 40 or more. Default 80. */
  width?: number;
  /** For text: gives a piece of text a colour or a weight. By default the text is plain. */
  paint?: Terminal["paint"];
  /** For text: whether a long command may be broken with a backslash, as in a POSIX shell. Default true. */
  continuesLines?: boolean;
  /** For text: whether to show every round, case and warning, and not only what fits one screen. Default false. */
  verbose?: boolean;
  /** The warnings of the command that made the runs. Each run's own warnings are always shown. */
  warnings?: readonly string[];
}

const argumentsSchema = z.object({
  documents: z.array(anyDocument),
  format: z.enum(REPORT_FORMATS),
  options: z.object({
    width: z.int().min(40).default(80),
    paint: z
      .custom<Terminal["paint"]>((value) => typeof value === "function", "expected a function")
      .optional(),
    continuesLines: z.boolean().default(true),
    verbose: z.boolean().default(false),
    warnings: z.array(z.string()).default([]),
  }),
});

/**
 * Renders the result of one run, or of several (such as one for each agent), as `triggerfit report` does.
 * The text has no final line break. Shards are shown as they are, and not merged.
 */
export function renderReport(
  documents:
    | AnyDocument
    | readonly AnyDocument[]
    | { runs: readonly AnyDocument[]; warnings: readonly string[] },
  format: ReportFormat,
  options: ReportOptions = {},
): string {
  // A command that makes several runs gives them in one summary, beside its own warnings.
  if (isSummary(documents))
    return renderReport(documents.runs, format, { warnings: documents.warnings, ...options });
  const given = [documents].flat();
  const parsed = parseInput(
    argumentsSchema,
    { documents: given, format, options },
    (field) => `Cannot render a report. At "${field}"`,
  );
  // Parsing fills in the fields that a result of an earlier release lacks. It also reorders the fields,
  // which would show in the output, so a document that needed no change is used as it was given.
  const runs = parsed.documents.map((run, index) =>
    isDeepStrictEqual(run, given[index]) ? (given[index] as AnyDocument) : run,
  );
  const { width, paint = (_style, text) => text, continuesLines, verbose, warnings } = parsed.options;
  return renderResults({ runs, warnings }, format, { width, paint, continuesLines, verbose });
}

function isSummary(value: unknown): value is { runs: readonly AnyDocument[]; warnings: readonly string[] } {
  return Array.isArray(Object(value).runs);
}
