// The plan and the result of a check: `contract`, `behavior` or `calls`.

import type { CheckDocument } from "../../core/schema/check-documents.js";
import type { CheckPlan } from "../../core/schema/plan.js";
import { formatProvider, formatUsd, plural } from "../../util/text.js";
import { buildReport } from "../model/build.js";
import { buildSkippedTable } from "../model/content/check.js";
import { formatLimits, renderPlanRows } from "./plan.js";
import { renderResultTable } from "./tables.js";
import { joinSections, type Terminal } from "./terminal.js";
import { renderVerdict } from "./verdict.js";

export function renderCheckPlan(terminal: Terminal, plan: CheckPlan, showSkipped = false): string {
  const { billing, agent, cases, runs, likelyTrials, likelyCostUsd, limits, skipped } = plan;
  const rows = renderPlanRows(terminal, [
    ["billed to", billing[0] ?? null],
    ["agent", formatProvider(agent)],
    ["cases", `${cases}, each with ${plural(runs, "trial")} with the skill and ${runs} without`],
    ["trials", `${likelyTrials}, not counting retries`],
    ["price", likelyCostUsd === null ? "unknown" : `roughly ${formatUsd(likelyCostUsd)}`],
    ["limit", formatLimits(limits)],
  ]);
  return joinSections(rows, showSkipped && renderResultTable(terminal, buildSkippedTable(skipped)));
}

export function renderCheck(terminal: Terminal, document: CheckDocument): string {
  const { tables, verdict } = buildReport(document);
  return joinSections(
    renderVerdict(terminal, verdict),
    ...tables.map((table) => renderResultTable(terminal, table)),
  );
}
