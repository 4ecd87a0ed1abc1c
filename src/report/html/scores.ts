import type { Score } from "../../core/schema/scores.js";
import { isDefined, type Metric } from "../../core/scoring/metrics.js";
import { markup as html, type Markup } from "../markup.js";
import { formatMetric, METRIC_LABELS } from "../model/format/scores.js";
import type { RunReport, ScoreComparison } from "../model/report.js";
import { formatPercent, renderScrollable } from "./components.js";

const VISIBLE_ROWS = 16;

const KEY_METRICS: [Metric, label: string, meaning: string][] = [
  ["precision", "Precision", "how often it was right to load"],
  ["recall", "Recall", "how often it loaded when it should"],
];

/** Precision and recall without their intervals, to stand with the verdict. */
export function renderKeyScores({ title, note, columns }: ScoreComparison): Markup {
  const rows = KEY_METRICS.map(
    ([metric, label, meaning]) =>
      html`<tr><th scope="row">${label} <span class="quiet">${meaning}</span></th>${columns.map(({ score }) => html`<td>${formatMetric(score, metric)}</td>`)}</tr>`,
  );
  const head = columns.map((column) => html`<th scope="col">${column.title}</th>`);
  const table = html`<table>${columns.length > 1 && html`<thead><tr><td></td>${head}</tr></thead>`}<tbody>${rows}</tbody></table>`;
  return html`<div class="key-scores"><p><b>${title}</b></p>${columns.length > 2 ? renderScrollable(title, table) : table}
${note && html`<p>${note}</p>`}</div>`;
}

export function renderScoreComparison({ title, note, columns }: ScoreComparison): Markup {
  const metrics = METRIC_LABELS.map(([metric, label]) => {
    const rows = columns.map(
      ({ title: name, score }, index) =>
        html`<div class="measure ${columns.length === 2 && index === 0 && "earlier"}">${columns.length > 1 && html`<span class="quiet">${name}</span>`}${renderEstimate(score, metric)}</div>`,
    );
    return html`<div class="metric"><h4>${label} ${metric === "falseTriggerRate" && html`<span class="quiet">lower is better</span>`}</h4>${rows}</div>`;
  });
  const unscored = Math.max(...columns.map(({ score }) => score?.counts.unscored ?? 0));
  return html`<h3>${title}</h3><div class="metrics">${metrics}</div>
${note && html`<p>${note}</p>`}<p class="quiet">F1 joins precision and recall in one figure. Bars are 95% intervals, on a scale from 0 to 1. ${unscored > 0 && `Unscored cases, left out: ${unscored}.`}</p>`;
}

export function renderSkillsTable({ skills, cases: caseRows }: RunReport): Markup {
  const withRows = new Set(caseRows.map(({ skill }) => skill));
  const [hasBefore, hasNote] = [skills.some(({ before }) => before), skills.some(({ note }) => note)];
  const rows = skills.map(
    ({ name, description, score, before, cases, note }) => html`<tr>
<th scope="row">${withRows.has(name) ? html`<button type="button" class="link" data-skill="${name}" title="${description}">${name}</button>` : name}</th>
<td><div class="measure">${renderEstimate(score, "f1")}</div></td>
${hasBefore && html`<td class="number">${formatMetric(before, "f1")}</td>`}
${(["precision", "recall", "falseTriggerRate"] as const).map((metric) => html`<td class="number">${formatMetric(score, metric)}</td>`)}
<td class="number">${cases}</td>${hasNote && html`<td class="quiet">${note}</td>`}</tr>`,
  );
  const numberHeadings = [
    ...(hasBefore ? ["Old F1"] : []),
    "Precision",
    "Recall",
    "False-trigger rate",
    "Cases",
  ];
  const table = html`<table class="skills"><thead><tr><th scope="col">Skill</th><th scope="col">F1 (95%)</th>${numberHeadings.map(
    (label) => html`<th scope="col" class="number">${label}</th>`,
  )}${hasNote && html`<th scope="col">Search</th>`}</tr></thead><tbody>${rows}</tbody></table>`;
  return html`<p class="quiet">${skills.length} with cases, worst first. <span class="screen-only">${skills.length > VISIBLE_ROWS && "The table scrolls. "}A name leads to its cases.</span></p>${renderScrollable("Skills", table)}`;
}

/** The value, and a bar that shows its 95% interval. */
function renderEstimate(score: Score | null, metric: Metric): Markup {
  if (!score || !isDefined(score, metric))
    return html`<b>-</b><span class="track"></span><span class="range"></span>`;
  const [low, high] = score.intervals[metric];
  return html`<b>${formatMetric(score, metric)}</b><span class="track"><i style="left:${formatPercent(low)};width:${formatPercent(high - low)}"></i><u style="left:${formatPercent(score[metric])}"></u></span><span class="range quiet">${low.toFixed(2)}–${high.toFixed(2)}</span>`;
}
