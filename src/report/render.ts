// The one entry point: valid result documents in, a report in any format out.
import type { AnyDocument } from "../core/schema/check-documents.js";
import { renderHtml } from "./html/page.js";
import { renderJson } from "./json.js";
import { renderJunit } from "./junit.js";
import { renderMarkdown } from "./markdown.js";
import { buildReports } from "./model/build.js";
import { renderText } from "./terminal/report.js";
import type { Terminal } from "./terminal/terminal.js";

export const REPORT_FORMATS = ["text", "json", "markdown", "html", "junit"] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** `warnings` are those of the command that made the runs. Only text depends on `terminal`. */
export function renderResults(
  { runs, warnings }: { runs: readonly AnyDocument[]; warnings: readonly string[] },
  format: ReportFormat,
  terminal: Terminal,
): string {
  switch (format) {
    case "text":
      return renderText(terminal, runs, warnings);
    case "json":
      return renderJson(runs, warnings);
    case "markdown":
      return renderMarkdown(buildReports(runs, warnings));
    case "html":
      return renderHtml(buildReports(runs, warnings));
    case "junit":
      return renderJunit(buildReports(runs, warnings));
  }
}
