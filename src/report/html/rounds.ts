// The rounds of a search: a plot of F1, and each round's candidates.

import type { Candidate, SearchFinding } from "../../core/schema/search.js";
import { plural } from "../../util/text.js";
import { markup as html, type Markup } from "../markup.js";
import { formatMetric } from "../model/format/scores.js";
import { SEARCH_TONES } from "../model/verdicts/optimize.js";
import { formatPercent, renderBadge, renderCollapsed, renderWithOverflow } from "./components.js";

/** In pixels. `unscored` and `labels` are the distances of those two rows from the top. */
const PLOT = { top: 10, height: 170, unscored: 202, labels: 228 };
const MAX_AXIS_LABELS = 8;
const VISIBLE_SEARCHES = 8;

export function renderSearches(all: readonly SearchFinding[]): Markup {
  const searches = all.filter(({ rounds }) => rounds.length > 0);
  if (all.length === 1)
    return html`${searches.map((search) => renderCollapsed(`Every candidate of ${plural(search.rounds.length, "round")}`, renderSearch(search)))}`;
  const items = searches.map((search) =>
    renderCollapsed(
      html`${search.skill} ${renderBadge(SEARCH_TONES[search.verdict], search.verdict)} <span class="quiet">${plural(search.rounds.length, "round")}</span>`,
      renderSearch(search),
    ),
  );
  return renderWithOverflow(items, VISIBLE_SEARCHES, "skill");
}

function renderSearch(search: SearchFinding): Markup {
  const rounds = search.rounds.map(({ diagnosis, candidates }, index) => {
    const isKept = candidates.some(({ kept }) => kept);
    return html`<details class="round"><summary><b>Round ${index + 1}</b> <span class="quiet">${plural(candidates.length, "candidate")}, ${isKept ? "one" : "none"} kept</span></summary>
${diagnosis && html`<p><b>The proposer's diagnosis.</b> ${diagnosis}</p>`}${candidates.map(renderCandidate)}</details>`;
  });
  return html`${renderPlot(search)}${rounds}`;
}

function renderCandidate({ description, approach, kept, reason, train, validation }: Candidate): Markup {
  const scores = [
    train && `Train F1 ${formatMetric(train, "f1")}.`,
    validation && `Validation F1 ${formatMetric(validation, "f1")}.`,
  ];
  return html`<div class="candidate"><p>${renderBadge(kept ? "good" : "plain", kept ? "kept" : "not kept")} ${reason}</p>
<p class="text" dir="auto">${description}</p>
<p class="quiet">${approach && `The proposer's approach: ${approach.replace(/\.$/, "")}. `}${scores.filter(Boolean).join(" ")}</p></div>`;
}

/** Horizontal positions are percentages, so that the plot fits any width without shrinking its text. */
function renderPlot({ original, rounds }: SearchFinding): Markup {
  const x = (round: number, offset = 0): string =>
    formatPercent((round + 0.5 + offset) / (rounds.length + 1));
  const y = (f1: number): number => Math.round(PLOT.top + (1 - f1) * PLOT.height);
  const grid = [0, 0.25, 0.5, 0.75, 1].map(
    (f1) =>
      html`<line class="grid" x1="0" x2="100%" y1="${y(f1)}" y2="${y(f1)}"/><text x="-8" y="${y(f1) + 4}" text-anchor="end">${f1.toFixed(2)}</text>`,
  );
  const columns = [[{ ...original, kept: true }], ...rounds.map(({ candidates }) => candidates)];
  const points = columns.flatMap((column, round) =>
    column.map((point, index) => ({
      ...point,
      cx: x(round, (0.6 * (index + 1)) / (column.length + 1) - 0.3),
    })),
  );
  const best = points.flatMap(({ kept, validation, cx }) =>
    kept && validation ? { cx, cy: y(validation.f1) } : [],
  );
  const bestLine = best.map(({ cx, cy }, index) => {
    const { cx: nextX = "100%", cy: nextY = cy } = best[index + 1] ?? {};
    return html`<line class="best" x1="${cx}" x2="${nextX}" y1="${cy}" y2="${cy}"/><line class="best" x1="${nextX}" x2="${nextX}" y1="${cy}" y2="${nextY}"/>`;
  });
  const markers = points.map(({ cx, train, validation, kept }) => [
    train &&
      html`<circle class="train" cx="${cx}" cy="${y(train.f1)}" r="6"><title>Train F1 ${formatMetric(train, "f1")}</title></circle>`,
    validation &&
      html`<circle class="${kept ? "kept" : "validation"}" cx="${cx}" cy="${y(validation.f1)}" r="4.5"><title>Validation F1 ${formatMetric(validation, "f1")}</title></circle>`,
    !train && !validation && html`<text x="${cx}" y="${PLOT.unscored}" text-anchor="middle">×</text>`,
  ]);
  const labelInterval = Math.ceil(columns.length / MAX_AXIS_LABELS);
  const labels = columns.map(
    (_, round) =>
      round % labelInterval === 0 &&
      html`<text x="${x(round)}" y="${PLOT.labels}" text-anchor="middle">${round === 0 ? "Start" : columns.length > 4 ? round : `Round ${round}`}</text>`,
  );
  return html`<figure><svg role="img" aria-label="F1 of each candidate, by round. The rounds below give the figures." width="100%" height="${PLOT.labels + 6}">${grid}${bestLine}${markers}${labels}</svg>
<figcaption class="legend"><span>F1 by round:</span><span><i class="kept"></i>validation, best so far</span><span><i class="validation"></i>validation, not kept</span><span><i class="train"></i>train</span><span>× dropped early</span></figcaption></figure>`;
}
