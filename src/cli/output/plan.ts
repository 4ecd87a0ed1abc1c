import type { CheckPlan, Plan } from "../../core/schema/plan.js";
import { renderCheckPlan } from "../../report/terminal/check.js";
import { renderPlan } from "../../report/terminal/plan.js";
import type { Terminal } from "../../report/terminal/terminal.js";

export function renderAnyPlan(terminal: Terminal, plan: Plan | CheckPlan, showSkipped = false): string {
  return "skills" in plan ? renderPlan(terminal, plan) : renderCheckPlan(terminal, plan, showSkipped);
}
