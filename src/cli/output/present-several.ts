// The results of one command on several agents or edits. Each is a run of its own, saved and resumed by itself.
import { dirname } from "node:path";
import type { Gate } from "../../core/documents.js";
import { groupedBy } from "../../core/grouping.js";
import type { AnyDocument } from "../../core/layer-documents.js";
import { providerText } from "../../core/text.js";
import { totalUsage } from "../../core/usage.js";
import { wholeChanges } from "../../core/whole-change.js";
import { folderName } from "../../files/paths.js";
import { planText, usageText } from "../../report/plan-text.js";
import { runsText } from "../../report/run-text.js";
import { stepSentence } from "../../report/steps.js";
import { sections } from "../../report/terminal.js";
import { EXIT } from "../invocation.js";
import type { Execution, FinishedRun } from "../runs/execution.js";
import { afterDryRun, outArgs, pageStep, resumeStepOf } from "./next-steps.js";
import type { Output } from "./output.js";
import {
  DRY_RUN,
  dryRunFields,
  exitCodeOf,
  exitCodeOfGates,
  folderLine,
  footerText,
  NO_USAGE,
} from "./present.js";

const RUNS_LISTED = 4;

export function presentDryRuns(executions: readonly Execution[], output: Output): number {
  output.result(
    { dryRun: true, usage: NO_USAGE, runs: executions.map(dryRunFields) },
    (terminal) =>
      sections(
        ...executions.map(({ plan }) => planText(terminal, plan)),
        executions.length === 0 && runsText(terminal, []),
        DRY_RUN,
      ),
    executions.length > 0 ? afterDryRun() : [],
  );
  return EXIT.done;
}

export function severalFields(runs: readonly AnyDocument[]): object {
  const [status = "complete", ...others] = new Set(runs.map((run) => run.status));
  return {
    status: others.length === 0 ? status : "partial",
    usage: totalUsage(runs.map(({ usage }) => usage)),
    runs,
    gates: gatesOver(runs),
    // A script that names one skill can read these, also if it has no edit.
    ...(runs.length === 0 && { arms: [], winner: null }),
  };
}

export function presentResults(finished: readonly FinishedRun[], output: Output): number {
  const runs = finished.map(({ saved }) => saved.document);
  const notice = runs.some(({ rehearsal }) => rehearsal) && "local is a rehearsal, not a real agent.";
  const resumes = finished.flatMap((one) => resumeStepOf(one) ?? []);
  const warnings = [...output.warnings, ...(notice ? [notice] : []), ...resumes.map(stepSentence)];
  output.result(
    { warnings, ...severalFields(runs) },
    (terminal) =>
      sections(
        runsText(terminal, runs),
        footerText(terminal, footerLines(finished)),
        notice && terminal.paint("yellow", notice),
      ),
    [finished[0] && pageStep(outArgs(finished[0].saved.folder)), ...resumes],
  );
  return Math.max(
    exitCodeOfGates(gatesOver(runs)),
    ...finished.map(({ saved, lostRecords }) => exitCodeOf(saved.document, lostRecords)),
  );
}

function gatesOver(runs: readonly AnyDocument[]): Gate[] {
  return wholeChanges(runs).flatMap(({ gates }) => gates);
}

/** A line for each agent, and one for each run unless they are many. */
function footerLines(finished: readonly FinishedRun[]): string[] {
  const saved = finished.map((one) => one.saved);
  const byAgent = groupedBy(
    saved.map(({ document }) => document),
    ({ agent }) => providerText(agent),
  );
  const [first] = saved;
  return [
    ...[...byAgent.values()].flatMap(([run, ...others]) =>
      run
        ? usageText({ agent: run.agent, usage: totalUsage([run, ...others].map(({ usage }) => usage)) })
        : [],
    ),
    ...(first && saved.length > RUNS_LISTED
      ? [`The runs are in ${folderName(dirname(first.folder))}, from ${first.document.id} on.`]
      : saved.map(({ document, folder }) => folderLine(folder, document.status))),
  ];
}
