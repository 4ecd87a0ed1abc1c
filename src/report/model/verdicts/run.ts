import type { RunDocument } from "../../../core/schema/documents.js";
import type { ReportVerdict } from "../report.js";
import { buildCompareVerdict } from "./compare.js";
import { buildEvalVerdict } from "./eval.js";
import { buildOptimizeVerdict } from "./optimize.js";

/** The verdict of a run of `eval`, `compare` or `optimize`, without the work of building its whole report. */
export function buildRunVerdict(document: RunDocument): ReportVerdict {
  if (document.kind === "eval") return buildEvalVerdict(document);
  return document.kind === "compare" ? buildCompareVerdict(document) : buildOptimizeVerdict(document);
}
