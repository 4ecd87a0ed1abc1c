// The results of one command on several agents or edits. Each is a run of its own, saved and resumed by itself.

import { dirname } from "node:path";
import { dryRunsFields } from "../../app/runs/dry-run.js";
import type { FinishedRun, PreparedJob } from "../../app/runs/pipeline.js";
import { isCheckDocument } from "../../core/schema/check-documents.js";
import { totalUsage } from "../../core/scoring/usage.js";
import { displayFolder, displayPath } from "../../files/fs/paths.js";
import { summarizeRuns } from "../../report/json.js";
import { PREVIEW_NOTICE } from "../../report/model/format/preview.js";
import { formatNextStep } from "../../report/terminal/messages.js";
import { formatUsage } from "../../report/terminal/plan.js";
import { renderRuns } from "../../report/terminal/run.js";
import { joinSections } from "../../report/terminal/terminal.js";
import { groupBy } from "../../util/group-by.js";
import { formatProvider } from "../../util/text.js";
import { exitCodeOfGates, exitCodeOfRun } from "../exit-code.js";
import { EXIT, type Invocation } from "../invocation.js";
import { afterDryRun, outArgs, pageStep, resumeStepOf } from "./next-steps.js";
import { MAX_STEPS } from "./output.js";
import { renderAnyPlan } from "./plan.js";
import { DRY_RUN, renderFooter } from "./present.js";

const RUNS_LISTED = 4;

export function presentDryRuns(jobs: readonly PreparedJob[], { output }: Invocation): number {
  output.result(
    dryRunsFields(jobs),
    (terminal) =>
      joinSections(
        ...jobs.map(({ plan }) => plan && renderAnyPlan(terminal, plan)),
        jobs.length === 0 && renderRuns(terminal, []),
        DRY_RUN,
      ),
    jobs.length > 0 ? afterDryRun() : [],
  );
  return EXIT.done;
}

export function presentResults(finished: readonly FinishedRun[], { output, context }: Invocation): number {
  const runs = finished.flatMap(({ document }) => (isCheckDocument(document) ? [] : document));
  const fields = summarizeRuns(runs);
  const notice = runs.some(({ rehearsal }) => rehearsal) && PREVIEW_NOTICE;
  const resumes = finished.flatMap((one) => resumeStepOf(one) ?? []);
  const warnings = [...context.warnings.list, ...(notice ? [notice] : []), ...resumes.map(formatNextStep)];
  output.result(
    { warnings, ...fields },
    (terminal) => renderRuns(terminal, runs),
    [finished[0] && pageStep(outArgs(finished[0].folder)), ...resumes],
    (terminal) =>
      renderFooter(terminal, [
        ...footerLines(finished),
        !terminal.verbose &&
          resumes.length > MAX_STEPS &&
          `${resumes.length} runs are unfinished. Resume each in turn.`,
      ]),
  );
  return Math.max(exitCodeOfGates(fields.gates), ...finished.map(exitCodeOfRun));
}

/** A line for each agent, and one for each run unless they are many. */
function footerLines(saved: readonly FinishedRun[]): string[] {
  const byAgent = groupBy(
    saved.map(({ document }) => document),
    ({ agent }) => formatProvider(agent),
  );
  const [first] = saved;
  return [
    ...[...byAgent.values()].flatMap(([run, ...others]) =>
      run
        ? `${formatUsage({ agent: run.agent, usage: totalUsage([run, ...others].map(({ usage }) => usage)) })}.`
        : [],
    ),
    ...(first && saved.length > RUNS_LISTED
      ? [`The runs are in ${displayFolder(dirname(first.folder))}, from ${first.document.id} on.`]
      : saved.map(
          ({ document, folder }) =>
            `Run${document.status === "complete" ? "" : ` (${document.status})`}: ${displayPath(folder)}`,
        )),
  ];
}
