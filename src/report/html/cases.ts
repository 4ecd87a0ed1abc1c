// The table of cases, with the form that filters it.

import type { CaseResult } from "../../core/schema/documents.js";
import { routeKey } from "../../core/scoring/misroutes.js";
import { isWrong } from "../../core/scoring/outcomes.js";
import { groupBy } from "../../util/group-by.js";
import { compareText } from "../../util/text.js";
import { markup as html, type Markup } from "../markup.js";
import { formatExpectation, formatOutcome } from "../model/format/cases.js";
import { formatTrace, isMissOrMisroute } from "../model/format/traces.js";
import type { CaseRow, RunReport } from "../model/report.js";
import { renderBadge } from "./components.js";

const NOT_CORRECT = "not correct";

export function renderCasesTable({ cases, caseColumns: columns }: RunReport): Markup {
  const skills = [...new Set(cases.map(({ skill }) => skill))].sort(compareText);
  const kinds = [...groupBy(cases.flatMap(listFilterValues), (kind) => kind)].map(
    ([kind, { length }]) => html`<option value="${kind}">${kind} (${length})</option>`,
  );
  const skillFilter = html`<label>Skill<select name="skill"><option value="">all</option>${skills.map((name) => html`<option value="${name}">${name}</option>`)}</select></label>`;
  return html`<form class="filters" role="search" hidden>
<label class="wide">Search<input type="search" name="text" placeholder="A word of a query, or a name"></label>
<label>Show<select name="kind"><option value="">all (${cases.length})</option>${kinds}</select></label>
${skills.length > 1 && skillFilter}
<button type="reset">Clear</button>
</form>
<p class="quiet count" role="status" tabindex="-1"></p>
<table class="cases"><thead><tr><th scope="col">Query</th>${columns.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${cases.map((row) => renderRow(row, columns, skills.length > 1))}</tbody></table>
<button type="button" class="more" hidden>Show more</button>`;
}

/** The options of the "Show" filter that this row matches. */
function listFilterValues({ result, change, split }: CaseRow): string[] {
  const splits = split?.split(", ") ?? [];
  return [
    result.outcome !== "correct" && NOT_CORRECT,
    formatOutcome(result),
    change,
    result.flaky && "flaky",
    ...splits,
  ].filter((kind) => typeof kind === "string");
}

function renderRow(row: CaseRow, columns: readonly string[], showSkill: boolean): Markup {
  const { skill, split, result, results, change, route } = row;
  const details = [showSkill && skill, formatExpectation(result), split].filter(Boolean).join(" · ");
  const cells = results.map(
    (one, index) =>
      html`<td data-column="${columns.length > 1 && columns[index]}">${one ? renderResult(one, skill) : html`<span class="quiet">not tried</span>`}</td>`,
  );
  return html`<tr data-of="${skill}" data-kinds="${listFilterValues(row).join()}" data-went="${route && routeKey(route)}"><td><div dir="auto" class="query">${result.query}</div><div class="quiet">${details} ${change && renderBadge(change === "fixed" ? "good" : "bad", change)}</div></td>${cells}</tr>
`;
}

/** Trials that loaded the same skills share one line. */
function renderResult(result: CaseResult, skill: string): Markup {
  const all = result.trials.map((loaded, index) => ({ loaded, trace: formatTrace(result, index) }));
  const showTraces = isMissOrMisroute(result) || result.flaky;
  const trials = [...groupBy(all, ({ loaded }) => JSON.stringify(loaded)).values()].map((group) => {
    const [{ loaded = [] } = {}] = group;
    const traces =
      showTraces && !loaded.includes(skill) ? new Set(group.map(({ trace }) => trace).filter(Boolean)) : [];
    const names = loaded.map(
      (name, index) => html`${index > 0 && ", "}${name === skill ? html`<b>${name}</b>` : name}`,
    );
    return html`<li>${result.runs > 1 ? `${group.length} of ${result.runs} trials` : "Loaded"}: ${names.length > 0 ? names : "nothing"}${[...traces].map((trace) => html`<div dir="auto" class="trace">${trace}</div>`)}</li>`;
  });
  const tone = result.outcome === "correct" ? "good" : isWrong(result) ? "bad" : "unsure";
  return html`${renderBadge(tone, formatOutcome(result))} ${result.flaky && renderBadge("unsure", "flaky")}<ul class="trials quiet">${trials}</ul>`;
}
