import type { CaseResult } from "../../core/documents.js";
import { groupedBy } from "../../core/grouping.js";
import { isWrong } from "../../core/outcomes.js";
import { routeKey } from "../../core/takings.js";
import { byText } from "../../core/text.js";
import { markup as html, type Markup } from "../markup.js";
import { isLost, traceText } from "../traces.js";
import { expectationText, outcomeText } from "../view/case-rows.js";
import type { CaseRow, View } from "../view/view.js";
import { tag } from "./parts.js";

const ASTRAY = "not correct";

export function casesHtml({ cases, columns }: View): Markup {
  const skills = [...new Set(cases.map(({ skill }) => skill))].sort(byText);
  const kinds = [...groupedBy(cases.flatMap(kindsOf), (kind) => kind)].map(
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
<tbody>${cases.map((row) => rowHtml(row, columns, skills.length > 1))}</tbody></table>
<button type="button" class="more" hidden>Show more</button>`;
}

function kindsOf({ result, change, side }: CaseRow): string[] {
  const sides = side?.split(", ") ?? [];
  return [
    result.outcome !== "correct" && ASTRAY,
    outcomeText(result),
    change,
    result.flaky && "flaky",
    ...sides,
  ].filter((kind) => typeof kind === "string");
}

function rowHtml(row: CaseRow, columns: readonly string[], namesSkill: boolean): Markup {
  const { skill, side, result, results, change, route } = row;
  const about = [namesSkill && skill, expectationText(result), side].filter(Boolean).join(" · ");
  const cells = results.map(
    (one, index) =>
      html`<td data-column="${columns.length > 1 && columns[index]}">${one ? resultHtml(one, skill) : html`<span class="quiet">not tried</span>`}</td>`,
  );
  return html`<tr data-of="${skill}" data-kinds="${kindsOf(row).join()}" data-went="${route && routeKey(route)}"><td><div dir="auto" class="query">${result.query}</div><div class="quiet">${about} ${change && tag(change === "fixed" ? "good" : "bad", change)}</div></td>${cells}</tr>
`;
}

/** Trials that loaded the same are counted together. */
function resultHtml(result: CaseResult, skill: string): Markup {
  const all = result.trials.map((loaded, index) => ({ loaded, trace: traceText(result, index) }));
  const isTraced = isLost(result) || result.flaky;
  const trials = [...groupedBy(all, ({ loaded }) => JSON.stringify(loaded)).values()].map((alike) => {
    const [{ loaded = [] } = {}] = alike;
    const traces =
      isTraced && !loaded.includes(skill) ? new Set(alike.map(({ trace }) => trace).filter(Boolean)) : [];
    const names = loaded.map(
      (name, index) => html`${index > 0 && ", "}${name === skill ? html`<b>${name}</b>` : name}`,
    );
    return html`<li>${result.runs > 1 ? `${alike.length} of ${result.runs} trials` : "Loaded"}: ${names.length > 0 ? names : "nothing"}${[...traces].map((trace) => html`<div dir="auto" class="trace">${trace}</div>`)}</li>`;
  });
  const tone = result.outcome === "correct" ? "good" : isWrong(result) ? "bad" : "unsure";
  return html`${tag(tone, outcomeText(result))} ${result.flaky && tag("unsure", "flaky")}<ul class="trials quiet">${trials}</ul>`;
}
