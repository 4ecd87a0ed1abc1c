import type { Candidate, Finding } from "../../core/documents.js";
import { plural } from "../../core/text.js";
import { markup as html, type Markup } from "../markup.js";
import { rate } from "../scores.js";
import { TONES } from "../search-verdicts.js";
import { folded, percent, someFolded, tag } from "./parts.js";

const PLOT = { top: 10, height: 170, unscored: 202, labels: 228 };
const MOST_LABELS = 8;
const UNFOLDED_SEARCHES = 8;

export function searchesHtml(all: readonly Finding[]): Markup {
  const searches = all.filter(({ rounds }) => rounds.length > 0);
  if (all.length === 1) return html`${searches.map(searchHtml)}`;
  const items = searches.map((finding) =>
    folded(
      html`${finding.skill} ${tag(TONES[finding.verdict], finding.verdict)} <span class="quiet">${plural(finding.rounds.length, "round")}</span>`,
      searchHtml(finding),
    ),
  );
  return someFolded(items, UNFOLDED_SEARCHES, "skill");
}

function searchHtml(finding: Finding): Markup {
  const rounds = finding.rounds.map(({ diagnosis, candidates }, index) => {
    const isKept = candidates.some(({ kept }) => kept);
    return html`<details class="round" ${isKept && "open"}><summary><b>Round ${index + 1}</b> <span class="quiet">${plural(candidates.length, "candidate")}, ${isKept ? "one" : "none"} kept</span></summary>
${diagnosis && html`<p><b>The proposer's diagnosis.</b> ${diagnosis}</p>`}${candidates.map(candidateHtml)}</details>`;
  });
  return html`${plotHtml(finding)}${rounds}`;
}

function candidateHtml({ description, approach, kept, reason, train, validation }: Candidate): Markup {
  const scores = [
    train && `Train F1 ${rate(train, "f1")}.`,
    validation && `Validation F1 ${rate(validation, "f1")}.`,
  ];
  return html`<div class="candidate"><p>${tag(kept ? "good" : "plain", kept ? "kept" : "not kept")} ${reason}</p>
<p class="diff" dir="auto">${description}</p>
<p class="quiet">${approach && `The proposer's approach: ${approach.replace(/\.$/, "")}. `}${scores.filter(Boolean).join(" ")}</p></div>`;
}

/** Positions across are percentages, so that the plot fits any width without shrinking its text. */
function plotHtml({ original, rounds }: Finding): Markup {
  const x = (round: number, offset = 0): string => percent((round + 0.5 + offset) / (rounds.length + 1));
  const y = (f1: number): number => Math.round(PLOT.top + (1 - f1) * PLOT.height);
  const grid = [0, 0.25, 0.5, 0.75, 1].map(
    (f1) =>
      html`<line class="grid" x1="0" x2="100%" y1="${y(f1)}" y2="${y(f1)}"/><text x="-8" y="${y(f1) + 4}" text-anchor="end">${f1.toFixed(2)}</text>`,
  );
  const columns = [[{ ...original, kept: true }], ...rounds.map(({ candidates }) => candidates)];
  const places = columns.flatMap((column, round) =>
    column.map((point, index) => ({
      ...point,
      at: x(round, (0.6 * (index + 1)) / (column.length + 1) - 0.3),
    })),
  );
  const best = places.flatMap(({ kept, validation, at }) =>
    kept && validation ? { at, level: y(validation.f1) } : [],
  );
  const steps = best.map(({ at, level }, index) => {
    const { at: until = "100%", level: next = level } = best[index + 1] ?? {};
    return html`<line class="best" x1="${at}" x2="${until}" y1="${level}" y2="${level}"/><line class="best" x1="${until}" x2="${until}" y1="${level}" y2="${next}"/>`;
  });
  const marks = places.map(({ at, train, validation, kept }) => [
    train &&
      html`<circle class="train" cx="${at}" cy="${y(train.f1)}" r="6"><title>Train F1 ${rate(train, "f1")}</title></circle>`,
    validation &&
      html`<circle class="${kept ? "kept" : "validation"}" cx="${at}" cy="${y(validation.f1)}" r="4.5"><title>Validation F1 ${rate(validation, "f1")}</title></circle>`,
    !train && !validation && html`<text x="${at}" y="${PLOT.unscored}" text-anchor="middle">×</text>`,
  ]);
  const every = Math.ceil(columns.length / MOST_LABELS);
  const labels = columns.map(
    (_, round) =>
      round % every === 0 &&
      html`<text x="${x(round)}" y="${PLOT.labels}" text-anchor="middle">${round === 0 ? "Start" : columns.length > 4 ? round : `Round ${round}`}</text>`,
  );
  return html`<figure><svg role="img" aria-label="F1 of each candidate, by round. The rounds below give the figures." width="100%" height="${PLOT.labels + 6}">${grid}${steps}${marks}${labels}</svg>
<figcaption class="legend"><span>F1 by round:</span><span><i class="kept"></i>validation, best so far</span><span><i class="validation"></i>validation, not kept</span><span><i class="train"></i>train</span><span>× dropped early</span></figcaption></figure>`;
}
