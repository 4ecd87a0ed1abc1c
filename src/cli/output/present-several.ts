// The results of one command on several agents or edits. Each is a run of its own, saved and resumed by itself.
import { summarizeRuns } from "../../report/json.js";
import { dirname } from "node:path";
import { dryRunFields, NO_USAGE } from "../../app/runs/dry-run.js";
import type { FinishedRun, PreparedJob } from "../../app/runs/pipeline.js";
import { REHEARSAL_NOTICE } from "../../app/steps.js";
import { groupedBy } from "../../core/grouping.js";
import { isLayer } from "../../core/layer-documents.js";
import { providerText } from "../../core/text.js";
import { totalUsage } from "../../core/usage.js";
import { folderName } from "../../files/paths.js";
import { usageText } from "../../report/plan-text.js";
import { runsText } from "../../report/run-text.js";
import { stepSentence } from "../../report/steps.js";
import { sections } from "../../report/terminal.js";
import { exitCodeOfGates, exitCodeOfRun } from "../exit-code.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterDryRun, outArgs, pageStep, resumeStepOf } from "./next-steps.js";
import { anyPlanText } from "./plan.js";
import { DRY_RUN, folderLine, footerText } from "./present.js";

const RUNS_LISTED = 4;

export function presentDryRuns(jobs: readonly PreparedJob[], { output }: Invocation): number {
  output.result(
    { dryRun: true, usage: NO_USAGE, runs: jobs.map(dryRunFields) },
    (terminal) =>
      sections(
        ...jobs.map(({ plan }) => plan && anyPlanText(terminal, plan)),
        jobs.length === 0 && runsText(terminal, []),
        DRY_RUN,
      ),
    jobs.length > 0 ? afterDryRun() : [],
  );
  return EXIT.done;
}

export function presentResults(finished: readonly FinishedRun[], { output, context }: Invocation): number {
  const runs = finished.flatMap(({ document }) => (isLayer(document) ? [] : document));
  const fields = summarizeRuns(runs);
  const notice = runs.some(({ rehearsal }) => rehearsal) && REHEARSAL_NOTICE;
  const resumes = finished.flatMap((one) => resumeStepOf(one) ?? []);
  const warnings = [...context.warnings.list, ...(notice ? [notice] : []), ...resumes.map(stepSentence)];
  output.result(
    { warnings, ...fields },
    (terminal) =>
      sections(
        runsText(terminal, runs),
        footerText(terminal, footerLines(finished)),
        notice && terminal.paint("yellow", notice),
      ),
    [finished[0] && pageStep(outArgs(finished[0].folder)), ...resumes],
  );
  return Math.max(exitCodeOfGates(fields.gates), ...finished.map(exitCodeOfRun));
}

/** A line for each agent, and one for each run unless they are many. */
function footerLines(saved: readonly FinishedRun[]): string[] {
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
