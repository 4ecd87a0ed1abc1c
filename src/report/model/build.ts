// Turns result documents into the model that the renderers draw.

import { type WholeChange, wholeChanges } from "../../core/gates/whole-change.js";
import { type AnyDocument, isCheckDocument } from "../../core/schema/check-documents.js";
import { formatProvider } from "../../util/text.js";
import { buildBehaviorContent } from "./content/behavior.js";
import { buildCallsContent } from "./content/calls.js";
import { buildCompareContent } from "./content/compare.js";
import { buildContractContent } from "./content/contract.js";
import { buildEvalContent } from "./content/eval.js";
import { buildGroupContent } from "./content/group.js";
import { buildOptimizeAllContent, buildOptimizeContent } from "./content/optimize.js";
import { buildRivalsTable } from "./content/rivals.js";
import { afterPreviewNotice, PREVIEW_NOTICE } from "./format/preview.js";
import { buildMetadata } from "./metadata.js";
import { EMPTY_SECTIONS, type ReportContent, type RunReport } from "./report.js";
import { sortGates } from "./statuses.js";
import { buildWholeChangeVerdict, NOTHING_CHANGED } from "./verdicts/compare.js";

/**
 * A report for each run, and one for each change to several skills that did not pass as a whole.
 * With no runs there is still one report, which says so and carries the command's `warnings`.
 * Otherwise those warnings are not needed, since each run has them too.
 */
export function buildReports(runs: readonly AnyDocument[], warnings: readonly string[]): RunReport[] {
  if (runs.length === 0) return [buildEmptyReport(warnings)];
  return [...runs.map(buildReport), ...wholeChanges(runs).flatMap(buildWholeChangeReport)];
}

export function buildReport(run: AnyDocument): RunReport {
  const content = buildContent(run);
  return {
    ...content,
    title: `triggerfit ${run.kind}: ${content.subject}`,
    run,
    tables: isCheckDocument(run) ? content.tables : [buildRivalsTable(run)],
    gates: isCheckDocument(run) ? [] : sortGates(run.gates),
    metadata: buildMetadata(run, content.cases),
    warnings: run.warnings.map(rewordPreviewNotice),
  };
}

/** An earlier release saved the notice in other words. */
function rewordPreviewNotice(warning: string): string {
  const rest = afterPreviewNotice(warning);
  return rest === null ? warning : `${PREVIEW_NOTICE} ${rest}`.trim();
}

function buildContent(run: AnyDocument): ReportContent {
  switch (run.kind) {
    case "eval":
      return buildEvalContent(run);
    case "compare":
      return buildCompareContent(run);
    case "optimize":
      if (run.all && run.together) return buildGroupContent(run, run.together);
      return run.all ? buildOptimizeAllContent(run) : buildOptimizeContent(run);
    case "contract":
      return buildContractContent(run);
    case "behavior":
      return buildBehaviorContent(run);
    case "calls":
      return buildCallsContent(run);
  }
}

/** Only `compare` can end with no run at all. */
function buildEmptyReport(warnings: readonly string[]): RunReport {
  return {
    ...EMPTY_SECTIONS,
    subject: "",
    title: "triggerfit compare",
    verdict: NOTHING_CHANGED,
    run: null,
    gates: [],
    metadata: [],
    warnings: [...warnings],
  };
}

/** A change that passed gets no report of its own, since each of its runs says that already. */
function buildWholeChangeReport(change: WholeChange): RunReport | [] {
  const verdict = buildWholeChangeVerdict(change);
  if (verdict.tone === "plain") return [];
  const subject = "the whole change";
  return {
    ...EMPTY_SECTIONS,
    subject,
    title: `triggerfit compare: ${subject}`,
    verdict,
    run: change.run,
    gates: change.gates,
    metadata: [["Agent", formatProvider(change.run.agent)]],
    warnings: [],
  };
}
