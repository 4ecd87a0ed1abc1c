import type { CheckPlan, Plan } from "../../core/plan.js";
import { planText } from "../../report/plan-text.js";
import { layerPlanText } from "../../report/sheets/text.js";
import type { Terminal } from "../../report/terminal.js";

export function anyPlanText(terminal: Terminal, plan: Plan | CheckPlan, listsSkipped = false): string {
  if ("skills" in plan) return planText(terminal, plan);
  return layerPlanText(
    terminal,
    { ...plan, trials: plan.likelyTrials, billing: plan.billing[0] ?? null, problem: null },
    listsSkipped,
  );
}
