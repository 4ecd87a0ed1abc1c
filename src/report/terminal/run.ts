// The results of `eval`, `compare` and `optimize`.

import { hasFailed } from "../../core/gates/gates.js";
import { isUndecided } from "../../core/gates/undecided.js";
import { wholeChanges } from "../../core/gates/whole-change.js";
import type { RunDocument } from "../../core/schema/documents.js";
import { firstNames, formatProvider, plural } from "../../util/text.js";
import { buildWholeChangeVerdict, NOTHING_CHANGED } from "../model/verdicts/compare.js";
import { buildRunVerdict } from "../model/verdicts/run.js";
import { renderCompare } from "./compare.js";
import { renderEval } from "./eval.js";
import { renderGates } from "./gates.js";
import { renderOptimize } from "./optimize.js";
import { renderOptimizeAll } from "./optimize-all.js";
import { renderSideBySide } from "./side-by-side.js";
import { renderTable } from "./tables.js";
import {
  escapeControls,
  joinSections,
  renderConclusion,
  renderParagraph,
  type Terminal,
} from "./terminal.js";

export function renderRun(terminal: Terminal, document: RunDocument): string {
  const { headline, meaning } = buildRunVerdict(document);
  // An eval without gates only measures, so it has nothing to conclude.
  const showVerdict = document.kind !== "eval" || document.gates.length > 0;
  const prefix = document.kind === "compare" && !document.against ? "" : "Verdict: ";
  return joinSections(
    renderBody(terminal, document),
    renderGates(terminal, document.gates),
    showVerdict && renderConclusion(terminal, `${prefix}${headline}. ${meaning}`),
  );
}

/** Runs that tried the same descriptions on several agents are shown side by side. Any others follow each other. */
export function renderRuns(terminal: Terminal, runs: readonly RunDocument[]): string {
  const [first, ...others] = runs;
  if (!first) return renderParagraph(terminal, `${NOTHING_CHANGED.headline}. ${NOTHING_CHANGED.meaning}`);
  if (others.length === 0) return renderRun(terminal, first);
  const addTitle = (run: RunDocument, text: string | null): string | null =>
    text && `${renderTitle(terminal, getRunName(run), run)}\n${text}`;
  if (new Set(runs.map(getSideBySideKey)).size > 1)
    return joinSections(
      ...runs.map((run) => addTitle(run, renderRun(terminal, run))),
      renderSummary(terminal, runs),
    );
  return joinSections(
    renderSideBySide(terminal, runs),
    ...runs.map((run) => addTitle(run, renderGates(terminal, run.gates))),
  );
}

function renderBody(terminal: Terminal, document: RunDocument): string {
  if (document.kind === "eval") return renderEval(terminal, document);
  if (document.kind === "compare") return renderCompare(terminal, document);
  return document.all ? renderOptimizeAll(terminal, document) : renderOptimize(terminal, document);
}

/** Ends the text, so that a reader does not take the last run's verdict for the verdict of them all. */
function renderSummary(terminal: Terminal, runs: readonly RunDocument[]): string {
  const listRuns = (label: string, some: readonly RunDocument[]): string[] =>
    some.length > 0 ? [`${label}: ${firstNames([...new Set(some.map(getRunName))], 10)}.`] : [];
  const failed = runs.filter(({ gates }) => gates.some(hasFailed));
  const undecided = runs.filter(({ status, gates }) => status !== "complete" || gates.some(isUndecided));
  const changes = wholeChanges(runs);
  const problems = [
    ...listRuns("Failed", failed),
    ...listRuns("No result", undecided),
    ...changes.map(buildWholeChangeVerdict).flatMap(({ tone, meaning }) => (tone === "plain" ? [] : meaning)),
  ];
  return joinSections(
    ...changes.map(
      ({ run, gates }) =>
        `${renderTitle(terminal, "The whole change", run)}\n${renderGates(terminal, gates)}`,
    ),
    renderTable(
      terminal,
      ["Run of", "On", "Verdict"],
      runs.map((run) => [getRunName(run), run.agent.name, buildRunVerdict(run).headline]),
    ),
    renderConclusion(terminal, `${plural(runs.length, "run")}. ${problems.join(" ") || "No check failed."}`),
  );
}

function renderTitle(terminal: Terminal, name: string, { agent }: RunDocument): string {
  return terminal.paint("bold", escapeControls(`${name} on ${formatProvider(agent)}`));
}

function getRunName(run: RunDocument): string {
  return "skill" in run ? run.skill : run.kind;
}

/** Equal for runs that can be shown side by side. A search, or a comparison with a git ref, never is. */
function getSideBySideKey(run: RunDocument): string {
  if (run.kind === "eval")
    return JSON.stringify(run.skills.map(({ name, description }) => name + description).sort());
  return run.kind === "compare" && !run.against
    ? JSON.stringify([run.skill, run.arms.map((arm) => arm.description)])
    : run.id;
}
