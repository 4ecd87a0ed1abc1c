// A report as one self-contained HTML file. Its content security policy forbids every request.

import { createHash } from "node:crypto";
import { passedWithLosses, passedWithoutLosses } from "../../core/gates/gates.js";
import { NO_AGENT } from "../../core/provider-names.js";
import type { Gate } from "../../core/schema/documents.js";
import { formatProvider, plural } from "../../util/text.js";
import type { MarkupValue } from "../markup.js";
import { markup as html, Markup } from "../markup.js";
import { formatGateTitle } from "../model/format/gates.js";
import { PREVIEW_NOTICE } from "../model/format/preview.js";
import { formatHeadline } from "../model/format/titles.js";
import { ROUNDS_NOTE, type RunReport } from "../model/report.js";
import { GATE_STATUSES } from "../model/statuses.js";
import { renderCasesTable } from "./cases.js";
import { renderBadge, renderCollapsed, renderWithOverflow } from "./components.js";
import { renderDescriptions } from "./descriptions.js";
import { renderHeatMap } from "./heat-map.js";
import { renderSearches } from "./rounds.js";
import { renderKeyScores, renderScoreComparison, renderSkillsTable } from "./scores.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import { renderHtmlTable } from "./table.js";

/** How many items of each list are shown before it collapses. */
const VISIBLE = { gates: 6, cases: 5, warnings: 6 };

export function renderHtml(reports: readonly RunReport[]): string {
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'; img-src data:; base-uri 'none'; form-action 'none'`;
  const [first] = reports;
  const title =
    first && reports.length === 1
      ? `${formatHeadline(first.verdict)} · ${first.title}`
      : `triggerfit: ${reports.length} runs`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<main>
${reports.length > 1 && renderIndex(reports)}
${reports.map((report, index) => renderArticle(report, `run${index + 1}`))}
</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>`.source;
}

function renderIndex(reports: readonly RunReport[]): Markup {
  const items = reports.map(
    ({ verdict, subject, run }, index) =>
      html`<li>${renderBadge(verdict.tone, formatHeadline(verdict))} <a href="#run${index + 1}">${subject}</a> ${run && run.agent.name !== NO_AGENT && html`<span class="quiet">on ${formatProvider(run.agent)}</span>`} ${run?.rehearsal && renderBadge("unsure", "preview")}</li>`,
  );
  return html`<nav class="card" aria-label="Runs"><ul class="plain-list">${items}</ul></nav>`;
}

function renderArticle(report: RunReport, id: string): Markup {
  const { title, gates, descriptions, comparisons, skills, searches, cases, warnings, metadata } = report;
  const sections = (
    [
      ...report.tables.map((table): [string, MarkupValue] => [
        table.title,
        table.rows.length > 0 && renderHtmlTable(table),
      ]),
      [
        descriptions.length > 1 ? "Descriptions" : "Description",
        descriptions.length > 0 && renderDescriptions(report),
      ],
      ["Checks", gates.length > 0 && renderGateList(gates)],
      [
        "Scores",
        comparisons.length > 0 &&
          // The notes of the key comparisons stand with the verdict.
          comparisons.map((one, index) =>
            renderScoreComparison(index < report.keyComparisonCount ? { ...one, note: null } : one),
          ),
      ],
      ["Skills", skills.length > 0 && renderSkillsTable(report)],
      ["Who took whose requests", cases.length > 0 && renderHeatMap(report)],
      ["Cases", cases.length > 0 && renderCasesTable(report)],
      [
        "Rounds",
        searches.some(({ rounds }) => rounds.length > 0) &&
          html`<p class="quiet">${ROUNDS_NOTE}</p>${renderSearches(searches)}`,
      ],
      [
        "Warnings",
        warnings.length > 0 &&
          renderWithOverflow(
            warnings.map((text) => html`<p class="warning">${text}</p>`),
            VISIBLE.warnings,
            "warning",
          ),
      ],
      [
        "Cost",
        metadata.length > 0 &&
          html`<dl class="facts">${metadata.map(([label, text]) => html`<div><dt>${label}</dt><dd>${text}</dd></div>`)}</dl>`,
      ],
    ] satisfies [string, MarkupValue][]
  ).filter(([, body]) => body);
  const links = sections.map(
    ([name], index) =>
      html`<a href="#${id}-${index}">${name}${name === "Warnings" && html` ${renderBadge("unsure", String(warnings.length))}`}</a>`,
  );
  return html`<article id="${id}">
${renderVerdict(report)}
<nav class="sections" aria-label="Sections of ${title}">${links}</nav>
${sections.map(([name, body], index) => html`<section class="card" id="${id}-${index}"><h2>${name}</h2>\n${body}</section>\n`)}
</article>`;
}

/** All that qualifies the headline stands with it: what agent it was, and what the held-out cases say. */
function renderVerdict({ title, verdict, run, comparisons, keyComparisonCount }: RunReport): Markup {
  return html`<header class="verdict ${verdict.tone}">
<p class="eyebrow">${title}${run && run.agent.name !== NO_AGENT && html` <span class="quiet">· agent: ${formatProvider(run.agent)}</span>`}</p>
<h1>${formatHeadline(verdict)}</h1>
<p class="meaning">${verdict.meaning}</p>
${run?.rehearsal && html`<p class="preview">${PREVIEW_NOTICE}</p>`}
${comparisons.slice(0, keyComparisonCount).map(renderKeyScores)}
</header>`;
}

function renderGateList(gates: readonly Gate[]): Markup {
  const renderGate = (gate: Gate): Markup => {
    const queries = html`<ul>${gate.cases.map((query) => html`<li>${query}</li>`)}</ul>`;
    const cases =
      gate.cases.length > VISIBLE.cases
        ? renderCollapsed(plural(gate.cases.length, "case"), queries)
        : gate.cases.length > 0 && queries;
    return html`<div class="gate">${renderBadge(passedWithLosses(gate) ? "unsure" : GATE_STATUSES[gate.status].tone, gate.status)}<div><b>${formatGateTitle(gate)}</b>: ${gate.detail}.${cases}</div></div>`;
  };
  const needingAttention = gates.filter((gate) => !passedWithoutLosses(gate)).length;
  return renderWithOverflow(
    gates.map(renderGate),
    gates.length > VISIBLE.gates ? needingAttention : gates.length,
    "passed check",
  );
}
