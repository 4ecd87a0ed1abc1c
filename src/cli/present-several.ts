// The results of one command on several agents. Each is a run of its own, saved and resumed by itself.
import type { Usage } from "../core/documents.js";
import { planText } from "../report/plan-text.js";
import { sideBySideText } from "../report/side-by-side.js";
import { printable, sections } from "../report/terminal.js";
import type { Execution, Outcome } from "./execution.js";
import { EXIT } from "./invocation.js";
import type { Output } from "./output.js";
import { DRY_RUN, dryRunFields, exitCodeOf, footerOf, NO_USAGE, resumeLine } from "./present.js";

export function presentDryRuns(executions: readonly Execution[], output: Output): number {
  output.result({ dryRun: true, usage: NO_USAGE, runs: executions.map(dryRunFields) }, (terminal) =>
    sections(...executions.map(({ plan }) => planText(terminal, plan)), DRY_RUN),
  );
  return EXIT.done;
}

export function presentResults(outcomes: readonly Outcome[], output: Output): number {
  const runs = outcomes.map(({ saved }) => saved.document);
  const sum = (field: keyof Usage): number =>
    runs.reduce((total, { usage }) => total + (usage[field] ?? 0), 0);
  const usage: Usage = {
    trials: sum("trials"),
    cached: sum("cached"),
    errors: sum("errors"),
    proposerCalls: 0,
    costUsd: runs.some((run) => run.usage.costUsd === null) ? null : Number(sum("costUsd").toFixed(8)),
  };
  const statuses = new Set(runs.map(({ status }) => status));
  const status = statuses.size === 1 ? runs[0]?.status : "partial";
  const notice = runs.some(({ rehearsal }) => rehearsal) && "local is a rehearsal, not a real agent.";
  const warnings = [
    ...output.warnings,
    ...(notice ? [notice] : []),
    ...outcomes.flatMap((outcome) => resumeLine(outcome) ?? []),
  ];
  output.result({ warnings, status, usage, runs }, (terminal) =>
    sections(
      sideBySideText(terminal, runs),
      ...outcomes.map((outcome) => footerOf(outcome).map(printable).join("\n")),
      notice && terminal.paint("yellow", notice),
    ),
  );
  return Math.max(...outcomes.map(exitCodeOf));
}
