// The results of one command on several agents or edits. Each is a run of its own, saved and resumed by itself.
import type { AnyDocument } from "../../core/layer-documents.js";
import { totalUsage } from "../../core/usage.js";
import { planText } from "../../report/plan-text.js";
import { runsText } from "../../report/run-text.js";
import { printable, sections } from "../../report/terminal.js";
import { EXIT } from "../invocation.js";
import type { Execution, Outcome } from "../runs/execution.js";
import type { Output } from "./output.js";
import { DRY_RUN, dryRunFields, exitCodeOf, footerOf, NO_USAGE, resumeLine } from "./present.js";

/** A script that names one skill can read these, also if it has no edit. */
const NO_COMPARISON = { arms: [], winner: null };

export function presentDryRuns(executions: readonly Execution[], output: Output): number {
  output.result({ dryRun: true, usage: NO_USAGE, runs: executions.map(dryRunFields) }, (terminal) =>
    sections(
      ...executions.map(({ plan }) => planText(terminal, plan)),
      executions.length === 0 && runsText(terminal, []),
      DRY_RUN,
    ),
  );
  return EXIT.done;
}

export function severalFields(runs: readonly AnyDocument[]): object {
  const [status = "complete", ...others] = new Set(runs.map((run) => run.status));
  return {
    status: others.length === 0 ? status : "partial",
    usage: totalUsage(runs.map(({ usage }) => usage)),
    runs,
  };
}

export function presentResults(outcomes: readonly Outcome[], output: Output): number {
  const runs = outcomes.map(({ saved }) => saved.document);
  const notice = runs.some(({ rehearsal }) => rehearsal) && "local is a rehearsal, not a real agent.";
  const warnings = [
    ...output.warnings,
    ...(notice ? [notice] : []),
    ...outcomes.flatMap((outcome) => resumeLine(outcome) ?? []),
  ];
  output.result({ warnings, ...severalFields(runs), ...(runs.length === 0 && NO_COMPARISON) }, (terminal) =>
    sections(
      runsText(terminal, runs),
      ...outcomes.map((outcome) => footerOf(outcome).map(printable).join("\n")),
      notice && terminal.paint("yellow", notice),
    ),
  );
  return Math.max(
    EXIT.done,
    ...outcomes.map(({ saved, lostRecords }) => exitCodeOf(saved.document, lostRecords)),
  );
}
