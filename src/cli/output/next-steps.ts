import { dirname, join } from "node:path";
import type { Plan } from "../../core/plan.js";
import type { SearchResult } from "../../core/rewrites.js";
import { shellWords } from "../../core/text.js";
import { shown } from "../../files/paths.js";
import { DESCRIPTIONS, descriptionsIn, type SavedRun } from "../../files/runs/result.js";
import { programName } from "../environment.js";
import { flagName } from "../flags.js";

/** The one line that goes with every result of the local agent, or null for a real one. */
export function rehearsalNotice(saved: SavedRun): string | null {
  if (!saved.document.rehearsal) return null;
  return `This is a local rehearsal, not Claude. Check it on a real agent: ${checkCommand(saved)}`;
}

export function applyCommandFor({ folder, document }: SavedRun<SearchResult>): string {
  return commandLine("apply", asArgument(folder), ...(document.diff ? [] : ["--unproven"]));
}

export function reportCommandFor(folder: string): string {
  return `${commandLine("report", asArgument(folder), "--format", "html")} > report.html`;
}

/** A limit is for the whole run, so one that was reached must be raised. */
export function resumeCommandFor(folder: string, reached: Partial<Plan["limits"]> = {}): string {
  const raised = Object.entries(reached).flatMap(([field, limit]) => [
    flagName(field),
    String(2 * (limit ?? 0)),
  ]);
  return commandLine("resume", asArgument(folder), ...raised);
}

/** It names the saved descriptions, so that it means the same before and after `apply`. */
function checkCommand({ folder, document, inputs }: SavedRun): string {
  const pathFlag = (flag: string, path: string | null): string[] => (path ? [flag, asArgument(path)] : []);
  const compares = descriptionsIn(document).length > 1;
  return commandLine(
    compares ? "compare" : "eval",
    "--agent",
    "claude",
    ...pathFlag("--dir", shown(inputs.dir) === "." ? null : inputs.dir),
    ...pathFlag("--skill", inputs.skill && dirname(inputs.skill)),
    ...pathFlag("--cases", inputs.cases),
    ...inputs.siblings.flatMap((path) => pathFlag("--siblings", path)),
    ...inputs.exclude.flatMap((name) => ["--exclude", name]),
    ...pathFlag("--candidates", compares ? join(folder, DESCRIPTIONS) : null),
  );
}

/** A path that cannot be taken for a name or a flag. */
export function asArgument(path: string): string {
  const text = shown(path);
  return text === "." || /^[^-].*[\\/]|^\//.test(text) ? text : `./${text}`;
}

export function commandLine(...args: string[]): string {
  return `${programName} ${shellWords(...args)}`;
}
