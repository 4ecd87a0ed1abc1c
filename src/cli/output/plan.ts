import type { CheckPlan, Plan } from "../../core/schema/plan.js";
import { renderCheckPlan } from "../../report/terminal/check.js";
import { renderPlan } from "../../report/terminal/plan.js";
import type { Terminal } from "../../report/terminal/terminal.js";

export function anyPlanText(terminal: Terminal, plan: Plan | CheckPlan, listsSkipped = false): string {
  if ("skills" in plan) return renderPlan(terminal, plan);
  return renderCheckPlan(
    terminal,
    { ...plan, trials: plan.likelyTrials, billing: plan.billing[0] ?? null, problem: null },
    listsSkipped,
  );
}
