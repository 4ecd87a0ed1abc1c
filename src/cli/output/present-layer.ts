import { join } from "node:path";
import type { LayerDocument } from "../../core/layer-documents.js";
import { shown } from "../../files/paths.js";
import { TRANSCRIPTS } from "../../files/runs/layer-job.js";
import { usageText } from "../../report/plan-text.js";
import { layerPlanText, layerText, type ShownPlan } from "../../report/sheets/text.js";
import { printable, sections } from "../../report/terminal.js";
import { EXIT } from "../invocation.js";
import type { Outcome } from "../runs/execution.js";
import { reportCommandFor, resumeCommandFor } from "./next-steps.js";
import type { Output } from "./output.js";
import { DRY_RUN, NO_USAGE } from "./present.js";

export function presentLayerPlan(plan: ShownPlan, output: Output): number {
  const { agent, cases, runs, trials, likelyCostUsd, billing, limits, skipped } = plan;
  const costs = { likelyTrials: trials, mostTrials: trials, likelyCostUsd, mostCostUsd: likelyCostUsd };
  output.result(
    {
      dryRun: true,
      agent,
      rehearsal: false,
      usage: NO_USAGE,
      plan: { cases, runs, ...costs, limits, billing: billing ? [billing] : [] },
      skipped,
    },
    (terminal) => sections(layerPlanText(terminal, plan, true), DRY_RUN),
  );
  return EXIT.done;
}

export function presentLayer(
  {
    folder,
    document,
    reached,
    lostRecords,
  }: Omit<Outcome, "saved"> & { folder: string; document: LayerDocument },
  output: Output,
): number {
  const { kind, status, ok, usage, stoppedBy } = document;
  const canGoOn = status !== "complete" && (stoppedBy !== null || usage.errors > 0);
  const resume = canGoOn ? [`To go on: ${resumeCommandFor(folder, reached)}`] : [];
  const footer = [
    ...(kind === "contract" ? [] : [usageText(document)]),
    `Run${status === "complete" ? "" : ` (${status})`}: ${shown(folder)}`,
    ...(kind === "behavior" && usage.trials > 0 ? [`Transcripts: ${shown(join(folder, TRANSCRIPTS))}`] : []),
    `Report: ${reportCommandFor(folder)}`,
    ...resume,
  ];
  output.result({ ...document, warnings: [...document.warnings, ...resume] }, (terminal) =>
    sections(layerText(terminal, document), footer.map(printable).join("\n")),
  );
  if (status !== "complete") return EXIT.noResult;
  if (!ok) return EXIT.checkFailed;
  return lostRecords ? EXIT.badInput : EXIT.done;
}
