// A grid of misroutes: a row for the skill that a request was meant for, a column for the skill that loaded.

import type { Misroute } from "../../core/schema/documents.js";
import { isBetweenSkills, type Route, routeKey } from "../../core/scoring/misroutes.js";
import { groupBy } from "../../util/group-by.js";
import { plural, truncate } from "../../util/text.js";
import { markup as html, type Markup } from "../markup.js";
import { renderScrollable } from "./components.js";

/** A larger grid is hard to read and slow to draw. */
const MAX_AXIS_LENGTH = 70;
/** A grid with few columns has larger cells. With even fewer, its headings are horizontal. */
const MAX_COLUMNS = { largeCells: 24, horizontalHeadings: 8 };
const MAX_PAIRS = 6;
const MAX_LABEL_LENGTH = 34;
const SHADES = 4;
const NO_SKILL_LABELS = { owner: "(no owner named)", taker: "(nothing loaded)" };

export function renderHeatMap(misroutes: readonly Misroute[]): Markup {
  if (misroutes.length === 0) return html`<p>No scored request went astray.</p>`;
  const [owners, takers] = [buildAxis(misroutes, "owner"), buildAxis(misroutes, "taker")];
  const byRoute = new Map(misroutes.map((misroute) => [routeKey(misroute), misroute]));
  const maxRequests = misroutes[0]?.requests ?? 1;
  const renderLabel = (name: string): Markup =>
    html`<span title="${name}">${truncate(name, MAX_LABEL_LENGTH)}</span>`;
  const renderCell = (route: Route): Markup => {
    const misroute = byRoute.get(routeKey(route));
    if (!misroute) return html`<td></td>`;
    const shade = Math.ceil((SHADES * misroute.requests) / Math.max(maxRequests, SHADES));
    return html`<td class="heat${shade}" data-route="${routeKey(route)}" title="${describeMisroute(misroute)}">${misroute.requests}</td>`;
  };
  const rows = owners.shown.map(
    (owner) =>
      html`<tr><th scope="row">${renderLabel(owner ?? NO_SKILL_LABELS.owner)}</th>${takers.shown.map((taker) => renderCell({ owner, taker }))}</tr>`,
  );
  const head = takers.shown.map(
    (taker) => html`<th scope="col">${renderLabel(taker ?? NO_SKILL_LABELS.taker)}</th>`,
  );
  const grid = html`<table class="heat ${takers.shown.length <= MAX_COLUMNS.largeCells && "roomy"} ${takers.shown.length <= MAX_COLUMNS.horizontalHeadings && "level"}"><thead><tr><td>Taken by →<br>Whose request ↓</td>${head}</tr></thead><tbody>${rows}</tbody></table>`;
  const pairs = misroutes
    .filter(isBetweenSkills)
    .slice(0, MAX_PAIRS)
    .map(
      (misroute) =>
        html`<li><button type="button" class="link" data-route="${routeKey(misroute)}" title="${describeMisroute(misroute)}">${describeMisroute(misroute)}</button></li>`,
    );
  const truncationNote =
    owners.isTruncated || takers.isTruncated
      ? ` The grid has the ${MAX_AXIS_LENGTH} rows and columns with the most requests.`
      : "";
  return html`${pairs.length > 0 && html`<ul class="pairs">${pairs}</ul>`}${renderScrollable("Heat map", grid)}
<p class="quiet">Only requests that went astray are counted. A cell leads to its cases.${truncationNote}</p>`;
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
  if (owner === null) return `${taker} took ${count} with no owner named`;
  return taker === null ? `Nothing loaded for ${count} of ${owner}` : `${taker} took ${count} from ${owner}`;
}
