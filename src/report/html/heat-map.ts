// A grid of misroutes: a row for the skill that a request was meant for, a column for the skill that loaded.

import type { Misroute } from "../../core/schema/scores.js";
import { isBetweenSkills, type Route, routeKey } from "../../core/scoring/misroutes.js";
import { groupBy } from "../../util/group-by.js";
import { plural } from "../../util/text.js";
import { markup as html, type Markup } from "../markup.js";
import type { RunReport } from "../model/report.js";
import { renderScrollable } from "./components.js";

/** A larger grid is hard to read and slow to draw. */
const MAX_AXIS_LENGTH = 70;
/** A grid with few columns has larger cells. With even fewer, its headings are horizontal. */
const MAX_COLUMNS = { largeCells: 24, horizontalHeadings: 8 };
const MAX_PAIRS = 6;
const SHADES = 4;
const NO_SKILL_LABELS = { owner: "(no skill named)", taker: "(nothing)" };

export function renderHeatMap({ misroutes, cases, countedWith }: RunReport): Markup {
  if (misroutes.length === 0)
    return html`<p>With ${countedWith}, no scored request went to the wrong skill or to none.</p>`;
  const [owners, takers] = [buildAxis(misroutes, "owner"), buildAxis(misroutes, "taker")];
  const byRoute = new Map(misroutes.map((misroute) => [routeKey(misroute), misroute]));
  const maxRequests = misroutes[0]?.requests ?? 1;
  const renderCell = (route: Route): Markup => {
    const misroute = byRoute.get(routeKey(route));
    if (!misroute) return html`<td></td>`;
    const shade = Math.ceil((SHADES * misroute.requests) / Math.max(maxRequests, SHADES));
    return html`<td class="heat${shade}"><button type="button" data-route="${routeKey(route)}" title="${describeMisroute(misroute)}" aria-label="${describeMisroute(misroute)}">${misroute.requests}</button></td>`;
  };
  // Names wrap and are never cut, since those of a collection often differ in one word only.
  const rows = owners.shown.map(
    (owner) =>
      html`<tr><th scope="row"><span>${owner ?? NO_SKILL_LABELS.owner}</span></th>${takers.shown.map((taker) => renderCell({ owner, taker }))}</tr>`,
  );
  const head = takers.shown.map(
    (taker) => html`<th scope="col"><span>${taker ?? NO_SKILL_LABELS.taker}</span></th>`,
  );
  const columns = takers.shown.length;
  const grid = html`<table class="heat ${columns <= MAX_COLUMNS.largeCells && "roomy"} ${columns <= MAX_COLUMNS.horizontalHeadings && "level"}" style="--columns:${columns}"><thead><tr><td>Loaded →<br>Meant for ↓</td>${head}</tr></thead><tbody>${rows}</tbody></table>`;
  const pairs = misroutes
    .filter(isBetweenSkills)
    .slice(0, MAX_PAIRS)
    .map(
      (misroute) =>
        html`<li><button type="button" class="link" data-route="${routeKey(misroute)}">${describeMisroute(misroute)}</button></li>`,
    );
  const truncationNote =
    (owners.isTruncated || takers.isTruncated) &&
    `The grid has the ${MAX_AXIS_LENGTH} rows and columns with the most requests. `;
  return html`<p>Requests that went to the wrong skill, or to none. They are counted with <b>${countedWith}</b>, over the ${plural(cases.length, "case")} below.</p>
${pairs.length > 0 && html`<ul class="pairs">${pairs}</ul>`}${renderScrollable("Heat map", grid)}
<p class="quiet">${truncationNote}<span class="screen-only">A cell leads to its cases. The arrow keys move between cells.</span></p>`;
}

/** A pair's name in the filter of the cases. */
export function formatPair({ owner, taker }: Route): string {
  return `${owner ?? NO_SKILL_LABELS.owner} → ${taker ?? NO_SKILL_LABELS.taker}`;
}

/** Null, which stands for no skill, comes first. Then come the skills with the most requests. */
function buildAxis(
  misroutes: readonly Misroute[],
  side: keyof Route,
): { shown: (string | null)[]; isTruncated: boolean } {
  const names = [...groupBy(misroutes, (misroute) => misroute[side])]
    .map(([name, group]) => ({ name, total: group.reduce((sum, { requests }) => sum + requests, 0) }))
    .sort((a, b) => Number(b.name === null) - Number(a.name === null) || b.total - a.total)
    .map(({ name }) => name);
  return { shown: names.slice(0, MAX_AXIS_LENGTH), isTruncated: names.length > MAX_AXIS_LENGTH };
}

function describeMisroute({ owner, taker, requests }: Misroute): string {
  const count = plural(requests, "request");
  if (owner === null) return `${taker} took ${count} that it should have left`;
  return taker === null ? `Nothing loaded for ${count} of ${owner}` : `${taker} took ${count} from ${owner}`;
}
