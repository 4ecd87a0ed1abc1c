// How a run was made: its agent, cost, trials and id.

import { OBSERVATIONS, PROGRAM_TITLES } from "../../core/provider-names.js";
import { type AnyDocument, isCheckDocument } from "../../core/schema/check-documents.js";
import { draftsIn } from "../../core/scoring/drafts.js";
import { formatProvider, formatUsd, plural } from "../../util/text.js";
import type { CaseRow, RunReport } from "./report.js";

export function buildMetadata(run: AnyDocument, cases: readonly CaseRow[]): RunReport["metadata"] {
  if (run.kind === "contract")
    return [
      ["Cost", "none"],
      ["Run", formatRunId(run)],
    ];
  const { agent, usage } = run;
  const trials = [
    `${usage.trials} run`,
    usage.cached > 0 && `${usage.cached} from the cache`,
    usage.errors > 0 && `${usage.errors} failed`,
    `${run.settings.runs} a case${isCheckDocument(run) ? " with the skill and without" : ""}`,
    !isCheckDocument(run) && draftsIn(run).length > 0 && !run.settings.exhaustive && "1 a draft",
  ];
  const modelLabelled = cases.filter(({ result }) => result.modelLabelled).length;
  const entries: [string, string | false | null][] = [
    ["Agent", agent.name],
    ["Model", agent.model ?? "not named"],
    ["Cost", formatRunCost(run)],
    ["Trials", agent.name === OBSERVATIONS ? "recorded elsewhere" : trials.filter(Boolean).join(", ")],
    [
      "Proposer",
      run.kind === "optimize" &&
        formatProvider(run.proposer) +
          (usage.proposerCalls > 0 ? `, ${plural(usage.proposerCalls, "call")}` : ""),
    ],
    [
      "Installed",
      "installed" in run && run.installed
        ? `${plural(run.installed.skills.length, "skill")} of ${PROGRAM_TITLES[run.installed.program]} on offer`
        : null,
    ],
    ["Drafts", formatDraftCount(run)],
    [
      "Baseline",
      run.kind === "eval" &&
        run.bar.baseline &&
        `${run.bar.baseline.id}, on ${formatProvider(run.bar.baseline.agent)}`,
    ],
    [
      "Judge",
      run.kind === "behavior" &&
        (run.settings.judgeTier === "quick" ? "none" : (run.settings.judgeModel ?? "Claude Code's default")),
    ],
    ["Labels", modelLabelled > 0 && `${modelLabelled} of ${plural(cases.length, "case")} model-labelled`],
    ["Run", formatRunId(run)],
  ];
  return entries.flatMap(([label, text]) => (text ? [[label, text]] : []));
}

function formatDraftCount(run: AnyDocument): string | null {
  const all = draftsIn(run).map(({ drafts }) => drafts);
  const cases = all.flatMap((drafts) => drafts.cases).length;
  return all[0]
    ? `${cases}, written and labelled by ${formatProvider(all[0].drafter)}. To add them to your cases: triggerfit cases add ${run.id}`
    : null;
}

function formatRunId({ id, status, stoppedBy }: AnyDocument): string {
  return status === "complete" ? id : `${id} (${[status, stoppedBy].filter(Boolean).join(": ")})`;
}

function formatRunCost({ usage: { costUsd }, stoppedBy }: AnyDocument): string {
  if (costUsd === null) return "unknown";
  return costUsd === 0 ? `none${stoppedBy ? " so far" : ""}` : formatUsd(costUsd);
}
