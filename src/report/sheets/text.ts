// The plan and the result of a check: `contract`, `behavior` or `calls`.

import type { LayerDocument, LayerPlan } from "../../core/layer-documents.js";
import type { Plan } from "../../core/plan.js";
import { dollars, plural, providerText } from "../../core/text.js";
import { buildSkippedTable } from "../model/content/check.js";
import { formatLimits, renderPlanRows } from "../plan-text.js";
import { renderResultTable } from "../terminal/tables.js";
import { renderConclusion, sections, type Terminal } from "../terminal.js";
import { buildReport } from "../view/views.js";

export type ShownPlan = LayerPlan & Pick<Plan, "agent" | "runs" | "limits">;

export function layerPlanText(terminal: Terminal, plan: ShownPlan, showSkipped = false): string {
  const { billing, agent, cases, runs, trials, likelyCostUsd, limits, skipped } = plan;
  const rows = renderPlanRows(terminal, [
    ["billed to", billing],
    ["agent", providerText(agent)],
    ["cases", `${cases}, each with ${plural(runs, "trial")} with the skill and ${runs} without`],
    ["trials", `${trials}, not counting retries`],
    ["price", likelyCostUsd === null ? "unknown" : `roughly ${dollars(likelyCostUsd)}`],
    ["limit", formatLimits(limits)],
  ]);
  return sections(rows, showSkipped && renderResultTable(terminal, buildSkippedTable(skipped)));
}

export function layerText(terminal: Terminal, document: LayerDocument): string {
  const { tables, verdict } = buildReport(document);
  return sections(
    ...tables.map((table) => renderResultTable(terminal, table)),
    renderConclusion(terminal, `Verdict: ${verdict.headline}. ${verdict.meaning}`),
  );
}
