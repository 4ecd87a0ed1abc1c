// One file that needs no other, and may ask for none.
import { createHash } from "node:crypto";
import type { Gate } from "../../core/documents.js";
import { isClear, lostGround } from "../../core/gates.js";
import { NO_AGENT } from "../../core/provider-names.js";
import { codePoints, plural, providerText } from "../../core/text.js";
import { markup as html, Markup, type Part } from "../markup.js";
import { gateTitle, headlineOf } from "../verdicts.js";
import { REHEARSAL, type View } from "../view/view.js";
import { casesHtml } from "./cases.js";
import { heatMapHtml } from "./heat-map.js";
import { diffHtml, folded, someFolded, tag } from "./parts.js";
import { searchesHtml } from "./rounds.js";
import { comparisonHtml, skillsHtml } from "./scores.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import { tableHtml } from "./table.js";

const GATE_TONES = { passed: "good", failed: "bad", skipped: "unsure" } as const;
const UNFOLDED = { edits: 4, gates: 6, cases: 5 };

export function htmlReport(views: readonly View[]): string {
  const script = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${script}'; img-src data:; base-uri 'none'; form-action 'none'`;
  const [first] = views;
  const title =
    first && views.length === 1
      ? `${headlineOf(first.verdict)} · ${first.title}`
      : `triggerfit: ${views.length} runs`;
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
${views.length > 1 && indexHtml(views)}
${views.map((view, index) => viewHtml(view, `run${index + 1}`))}
</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>`.source;
}

function indexHtml(views: readonly View[]): Markup {
  const items = views.map(
    ({ verdict, subject, run }, index) =>
      html`<li>${tag(verdict.tone, headlineOf(verdict))} <a href="#run${index + 1}">${subject}</a> ${run && run.agent.name !== NO_AGENT && html`<span class="quiet">on ${providerText(run.agent)}</span>`}</li>`,
  );
  return html`<nav class="card" aria-label="Runs"><ul class="plain-list">${items}</ul></nav>`;
}

function viewHtml(view: View, id: string): Markup {
  const {
    title,
    verdict,
    run,
    gates,
    edits,
    comparisons,
    skills,
    searches,
    takings,
    cases,
    warnings,
    facts,
  } = view;
  const sections = (
    [
      ...view.tables.map((table): [string, Part] => [table.title, table.rows.length > 0 && tableHtml(table)]),
      [edits.length > 1 ? "Descriptions" : "Description", edits.length > 0 && editsHtml(edits)],
      ["Checks", gates.length > 0 && gatesHtml(gates)],
      ["Scores", comparisons.length > 0 && comparisons.map(comparisonHtml)],
      ["Skills", skills.length > 0 && skillsHtml(skills)],
      ["Rounds", searches.some(({ rounds }) => rounds.length > 0) && searchesHtml(searches)],
      ["Who took whose requests", cases.length > 0 && heatMapHtml(takings)],
      ["Cases", cases.length > 0 && casesHtml(view)],
      [
        "Warnings",
        warnings.length > 0 &&
          someFolded(
            warnings.map((text) => html`<p class="warning">${text}</p>`),
            6,
            "warning",
          ),
      ],
      [
        "Cost",
        facts.length > 0 &&
          html`<dl class="facts">${facts.map(([label, text]) => html`<div><dt>${label}</dt><dd>${text}</dd></div>`)}</dl>`,
      ],
    ] satisfies [string, Part][]
  ).filter(([, body]) => body);
  const links = sections.map(
    ([name], index) =>
      html`<a href="#${id}-${index}">${name}${name === "Warnings" && html` ${tag("unsure", String(warnings.length))}`}</a>`,
  );
  return html`<article id="${id}">
<header class="verdict ${verdict.tone}">
<p class="eyebrow">${title}</p>
<h1>${headlineOf(verdict)}</h1>
<p class="meaning">${verdict.meaning}</p>
${run && run.agent.name !== NO_AGENT && html`<p class="quiet">On ${providerText(run.agent)}. ${run.rehearsal && REHEARSAL}</p>`}
</header>
<nav class="sections" aria-label="Sections of ${title}">${links}</nav>
${sections.map(([name, body], index) => html`<section class="card" id="${id}-${index}"><h2>${name}</h2>\n${body}</section>\n`)}
</article>`;
}

function gatesHtml(gates: readonly Gate[]): Markup {
  const item = (gate: Gate): Markup => {
    const queries = html`<ul>${gate.cases.map((query) => html`<li>${query}</li>`)}</ul>`;
    const cases =
      gate.cases.length > UNFOLDED.cases
        ? folded(plural(gate.cases.length, "case"), queries)
        : gate.cases.length > 0 && queries;
    return html`<div class="gate">${tag(lostGround(gate) ? "unsure" : GATE_TONES[gate.status], gate.status)}<div><b>${gateTitle(gate)}</b>: ${gate.detail}.${cases}</div></div>`;
  };
  const notClear = gates.filter((gate) => !isClear(gate)).length;
  return someFolded(gates.map(item), gates.length > UNFOLDED.gates ? notClear : gates.length, "passed check");
}

function editsHtml(edits: View["edits"]): Markup {
  const items = edits.map(
    ({ title, before, after }) =>
      html`<h3>${title} <span class="quiet">${before !== after && `${codePoints(before)} to `}${codePoints(after)} characters</span></h3>${diffHtml(before, after)}`,
  );
  return someFolded(items, UNFOLDED.edits, "description");
}
