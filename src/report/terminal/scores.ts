import type { CaseResult } from "../../core/schema/scores.js";
import { scoresByLabeller } from "../../core/scoring/metrics.js";
import { plural } from "../../util/text.js";
import { formatMetric, formatMetricWithInterval, METRIC_LABELS } from "../model/format/scores.js";
import type { ScoreColumn } from "../model/report.js";
import { renderTable } from "./tables.js";
import { renderParagraph, type Terminal } from "./terminal.js";

/** A column for each score. With --verbose, if a case has several trials, the rates over trials follow those over cases. */
export function renderScoreTable(
  terminal: Terminal,
  columns: readonly ScoreColumn[],
  trialsPerCase: number,
): string {
  const buildRows = (level: "case" | "trial", suffix: string): string[][] =>
    METRIC_LABELS.map(([metric, label]) => [
      label + suffix,
      ...columns.map(({ score }) => formatMetricWithInterval(score, metric, level)),
    ]);
  const unscored = columns.map(({ score }) => String(score?.counts.unscored ?? "all"));
  return renderTable(
    terminal,
    ["95% intervals", ...columns.map(({ title }) => title)],
    [
      ...buildRows("case", ""),
      ...(terminal.verbose && trialsPerCase > 1 ? buildRows("trial", ", by trial") : []),
      ...(unscored.some((count) => count !== "0") ? [["Unscored cases", ...unscored]] : []),
    ],
  );
}

/** Each column's F1 on the cases that a model labelled, and on the others. Null if a model labelled none. */
export function renderScoresByLabeller(
  terminal: Terminal,
  columns: readonly (readonly CaseResult[])[],
  separator = " to ",
): string | null {
  const [cases = []] = columns;
  const byModel = cases.filter(({ modelLabelled }) => modelLabelled).length;
  if (byModel === 0) return null;
  if (byModel === cases.length) return `All ${plural(byModel, "case")} are model-labelled.`;
  const formatF1 = (labeller: "author" | "model"): string =>
    columns.map((column) => formatMetric(scoresByLabeller(column)?.[labeller] ?? null, "f1")).join(separator);
  return renderParagraph(
    terminal,
    `F1 is ${formatF1("model")} on the ${plural(byModel, "model-labelled case")}, and ${formatF1("author")} on the other ${cases.length - byModel}.`,
  );
}
