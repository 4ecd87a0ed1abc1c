// The table of cases, with the form that filters it.

import type { CaseResult } from "../../core/schema/scores.js";
import { routeKey } from "../../core/scoring/misroutes.js";
import { isSiblingError, isWrong } from "../../core/scoring/outcomes.js";
import { groupBy } from "../../util/group-by.js";
import { compareText } from "../../util/text.js";
import { markup as html, type Markup } from "../markup.js";
import { formatExpectation, formatOutcome } from "../model/format/cases.js";
import { formatTrace, isMissOrMisroute } from "../model/format/traces.js";
import type { CaseRow, RunReport } from "../model/report.js";
import { renderBadge } from "./components.js";
import { formatPair } from "./heat-map.js";

const SIBLING_ERROR_NOTE = "The error is the sibling's, so it does not lower this skill's scores.";

export function renderCasesTable(report: RunReport): Markup {
  const { cases, caseColumns: columns, misroutes, countedWith, caseNotes } = report;
  const skills = [...new Set(cases.map(({ skill }) => skill))].sort(compareText);
  const groups = [...new Set(cases.flatMap((row) => row.groups))].sort(compareText);
  const kinds = [...new Set(cases.flatMap(listKinds))];
  const pairs = misroutes.map(
    (misroute) => html`<option value="${routeKey(misroute)}">${formatPair(misroute)}</option>`,
  );
  const notes = [columns.length > 1 && `The filters count the results with ${countedWith}.`, ...caseNotes];
  return html`${notes.map((note) => note && html`<p>${note}</p>`)}<form class="filters" role="search" autocomplete="off" hidden>
<label class="wide">Search<input type="search" name="text" placeholder="A word of a request, or a name"></label>
${skills.length > 1 && renderSelect("Skill", "skill", skills.map(renderOption))}
${groups.length > 0 && renderSelect("Cases", "group", groups.map(renderOption))}
${pairs.length > 0 && renderSelect("Meant for → loaded", "pair", pairs)}
${renderSelect("Result", "kind", kinds.map(renderOption))}
<button type="reset">Clear</button>
</form>
<p class="quiet count" role="status" tabindex="-1"></p>
<table class="cases"><thead><tr><th scope="col">Request</th>${columns.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${cases.map((row) => renderRow(row, columns, skills.length > 1))}</tbody></table>
<button type="button" class="more" hidden>Show more</button>`;
}

function renderSelect(label: string, name: string, options: readonly Markup[]): Markup {
  return html`<label>${label}<select name="${name}"><option value="">all</option>${options}</select></label>`;
}

function renderOption(value: string): Markup {
  return html`<option value="${value}">${value}</option>`;
}

/** The options of the "Result" filter that this row matches. They count outcomes, as the verdict does. */
function listKinds({ result, change }: CaseRow): string[] {
  return [
    change,
    result.outcome !== "correct" && "not correct",
    formatOutcome(result),
    result.flaky && "flaky",
  ].filter((kind) => typeof kind === "string");
}

function renderRow(row: CaseRow, columns: readonly string[], showSkill: boolean): Markup {
  const { skill, groups, result, results, change, route } = row;
  const details = [showSkill && skill, formatExpectation(result), ...groups].filter(Boolean).join(" · ");
  const cells = results.map(
    (one, index) =>
      html`<td data-column="${columns.length > 1 && columns[index]}">${one ? renderResult(one, skill) : html`<span class="quiet">not tried</span>`}</td>`,
  );
  return html`<tr data-of="${skill}" data-groups="${groups.join("|")}" data-kinds="${listKinds(row).join("|")}" data-went="${route && routeKey(route)}"><td><div dir="auto" class="query">${result.query}</div><div class="quiet">${details} ${change && renderBadge(change === "fixed" ? "good" : "bad", change)}</div></td>${cells}</tr>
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
  return html`${renderBadge(tone, formatOutcome(result))} ${result.flaky && renderBadge("unsure", "flaky")}<ul class="trials quiet">${trials}${isSiblingError(result) && html`<li>${SIBLING_ERROR_NOTE}</li>`}</ul>`;
}
