// The next steps that errors, warnings and saved results name. The command line adds others.

import { dirname, join } from "node:path";
import { hasModel } from "../core/provider-names.js";
import type { Plan } from "../core/schema/plan.js";
import { draftsIn } from "../core/scoring/drafts.js";
import { displayPath } from "../files/fs/paths.js";
import type { RunInputs } from "../files/runs/record-file.js";
import { DESCRIPTIONS, descriptionsIn, type SavedRun } from "../files/runs/result.js";
import { PREVIEW_NOTICE } from "../report/model/format/preview.js";
import { formatNextStep, type NextStep } from "../report/terminal/messages.js";
import { asArgument, type CommandLine, drafterArgs, flag, selectionArgs } from "./command-line.js";
import { flagName } from "./options.js";

/** It goes with every result of the local agent. It names the saved descriptions, so that it means the same after `apply`. */
export function realAgentStep(
  commandLine: CommandLine,
  { folder, document, inputs }: SavedRun,
): NextStep | null {
  if (!document.rehearsal) return null;
  const against = document.kind === "compare" ? document.against : null;
  if (against) {
    const where = inputArgs({ ...inputs, skill: against.change === "removed" ? null : inputs.skill });
    const command = commandLine("compare", "--agent", "claude", ...where, ...flag("--against", against.ref));
    return { purpose: "To check it on Claude Code, on your quota", command };
  }
  const compares = descriptionsIn(document).length > 1;
  // The skill may then have no cases of its own.
  const hasDrafts = draftsIn(document).length > 0;
  const when = document.kind === "optimize" && document.all && document.diff ? " once it is applied" : "";
  return {
    purpose: `To check it on Claude Code${when}, on your quota`,
    command: commandLine(
      compares ? "compare" : hasDrafts && inputs.skill ? "optimize" : "eval",
      ...["--agent", "claude"],
      ...inputArgs(inputs),
      ...flag("--candidates", compares ? displayPath(join(folder, DESCRIPTIONS)) : null),
      ...(compares && hasDrafts ? ["--draft"] : []),
    ),
  };
}

/** How a document says that it is a preview. There is no step where there is no one saved run to name. */
export function formatPreviewWarning(step: NextStep | null): string {
  return step ? `${PREVIEW_NOTICE} ${formatNextStep(step)}` : PREVIEW_NOTICE;
}

/** A limit is for the whole run, so one that was reached must be raised. */
export function resumeStep(
  commandLine: CommandLine,
  folder: string,
  reached: Partial<Plan["limits"]> = {},
): NextStep {
  const raised = Object.entries(reached).flatMap(([field, limit]) => [
    flagName(field),
    String(2 * (limit ?? 0)),
  ]);
  return { purpose: "To go on", command: commandLine("resume", asArgument(folder), ...raised) };
}

export function unprovenStep(commandLine: CommandLine, folder: string): NextStep {
  return {
    purpose: "To apply it, though it is unproven",
    command: commandLine("apply", asArgument(folder), "--unproven"),
  };
}

/** Null if the run used no drafts. */
export function addDraftsStep(commandLine: CommandLine, { folder, document }: SavedRun): NextStep | null {
  if (draftsIn(document).length === 0) return null;
  return {
    purpose: "To add the drafts to your cases",
    command: commandLine("cases", "add", asArgument(folder)),
  };
}

export function draftStep(commandLine: CommandLine, inputs: RunInputs, agent: string): NextStep {
  return {
    purpose: "To have a model draft more cases",
    command: commandLine(
      "cases",
      "generate",
      ...inputArgs({ ...inputs, installed: undefined }),
      ...(hasModel(agent) ? ["--proposer", agent] : drafterArgs(inputs.dir)),
    ),
  };
}

/** The flags that select what a run read. */
export function inputArgs(inputs: RunInputs): string[] {
  const skills = inputs.skill ? [inputs.skill] : inputs.skills;
  return selectionArgs({ ...inputs, skill: skills?.map((path) => asArgument(dirname(path))) });
}
