import type { RunDocument } from "../../../core/documents.js";
import { searchVerdict } from "../../search-verdicts.js";
import type { ReportVerdict } from "../report.js";
import { buildCompareVerdict } from "./compare.js";
import { buildEvalVerdict } from "./eval.js";

/** The verdict of a run of `eval`, `compare` or `optimize`, without the work of building its whole report. */
export function buildRunVerdict(document: RunDocument): ReportVerdict {
  if (document.kind === "eval") return buildEvalVerdict(document);
  return document.kind === "compare" ? buildCompareVerdict(document) : searchVerdict(document);
}
