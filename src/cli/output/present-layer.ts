import { join } from "node:path";
import type { LayerDocument } from "../../core/layer-documents.js";
import { shown } from "../../files/paths.js";
import { TRANSCRIPTS } from "../../files/runs/layer-job.js";
import { hasResult } from "../../files/runs/result.js";
import { usageText } from "../../report/plan-text.js";
import { layerPlanText, layerText, type ShownPlan } from "../../report/sheets/text.js";
import { stepSentence } from "../../report/steps.js";
import { sections } from "../../report/terminal.js";
import { EXIT } from "../invocation.js";
import type { FinishedRun } from "../runs/execution.js";
import { afterDryRun, reportStep, resumeStep, unsavedStep } from "./next-steps.js";
import type { Output } from "./output.js";
import { DRY_RUN, folderLine, footerText, NO_USAGE } from "./present.js";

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
    afterDryRun(),
  );
  return EXIT.done;
}

export function presentLayer(
  {
    folder,
    document,
    reached,
    lostRecords,
  }: Pick<FinishedRun, "reached" | "lostRecords"> & { folder: string; document: LayerDocument },
  output: Output,
): number {
  const { kind, status, ok, usage, stoppedBy } = document;
  const canGoOn = status !== "complete" && (stoppedBy !== null || usage.errors > 0);
  const resume = canGoOn && resumeStep(folder, reached);
  const footer = [
    kind !== "contract" && usageText(document),
    folderLine(folder, status),
    kind === "behavior" && usage.trials > 0 && `Transcripts: ${shown(join(folder, TRANSCRIPTS))}`,
  ];
  output.result(
    { ...document, warnings: [...document.warnings, ...(resume ? [stepSentence(resume)] : [])] },
    (terminal) => sections(layerText(terminal, document), footerText(terminal, footer)),
    hasResult(folder) ? [reportStep(folder), resume] : [unsavedStep(folder)],
  );
  if (status !== "complete") return EXIT.noResult;
  if (!ok) return EXIT.checkFailed;
  return lostRecords ? EXIT.badInput : EXIT.done;
}
