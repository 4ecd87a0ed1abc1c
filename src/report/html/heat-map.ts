import type { Taking } from "../../core/documents.js";
import { groupedBy } from "../../core/grouping.js";
import { isBetweenSkills, type Route, routeKey } from "../../core/takings.js";
import { plural, shortened } from "../../core/text.js";
import { markup as html, type Markup } from "../markup.js";
import { scrolling } from "./parts.js";

/** A side of the grid. A larger one is neither read nor quick to draw. */
const MOST_SKILLS = 70;
/** Up to so many columns, the cells are larger, and the names are also level. */
const COLUMNS = { roomy: 24, level: 8 };
const PAIRS_LISTED = 6;
const LONGEST_LABEL = 34;
const LEVELS = 4;
const NOBODY = { owner: "(no owner named)", taker: "(nothing loaded)" };

export function heatMapHtml(takings: readonly Taking[]): Markup {
  if (takings.length === 0) return html`<p>No scored request went astray.</p>`;
  const [owners, takers] = [axisOf(takings, "owner"), axisOf(takings, "taker")];
  const byRoute = new Map(takings.map((taking) => [routeKey(taking), taking]));
  const most = takings[0]?.requests ?? 1;
  const label = (name: string): Markup =>
    html`<span title="${name}">${shortened(name, LONGEST_LABEL)}</span>`;
  const cell = (route: Route): Markup => {
    const taking = byRoute.get(routeKey(route));
    if (!taking) return html`<td></td>`;
    const level = Math.ceil((LEVELS * taking.requests) / Math.max(most, LEVELS));
    return html`<td class="heat${level}" data-route="${routeKey(route)}" title="${sentence(taking)}">${taking.requests}</td>`;
  };
  const rows = owners.shown.map(
    (owner) =>
      html`<tr><th scope="row">${label(owner ?? NOBODY.owner)}</th>${takers.shown.map((taker) => cell({ owner, taker }))}</tr>`,
  );
  const head = takers.shown.map((taker) => html`<th scope="col">${label(taker ?? NOBODY.taker)}</th>`);
  const grid = html`<table class="heat ${takers.shown.length <= COLUMNS.roomy && "roomy"} ${takers.shown.length <= COLUMNS.level && "level"}"><thead><tr><td>Taken by →<br>Whose request ↓</td>${head}</tr></thead><tbody>${rows}</tbody></table>`;
  const pairs = takings
    .filter(isBetweenSkills)
    .slice(0, PAIRS_LISTED)
    .map(
      (taking) =>
        html`<li><button type="button" class="link" data-route="${routeKey(taking)}" title="${sentence(taking)}">${sentence(taking)}</button></li>`,
    );
  const cut =
    owners.isCut || takers.isCut
      ? ` The grid has the ${MOST_SKILLS} rows and columns with the most requests.`
      : "";
  return html`${pairs.length > 0 && html`<ul class="pairs">${pairs}</ul>`}${scrolling("Heat map", grid)}
<p class="quiet">Only requests that went astray are counted. A cell leads to its cases.${cut}</p>`;
}

/** The busiest first, after the line for nobody. */
function axisOf(takings: readonly Taking[], side: keyof Route): { shown: (string | null)[]; isCut: boolean } {
  const names = [...groupedBy(takings, (taking) => taking[side])]
    .map(([name, group]) => ({ name, total: group.reduce((sum, { requests }) => sum + requests, 0) }))
    .sort((a, b) => Number(b.name === null) - Number(a.name === null) || b.total - a.total)
    .map(({ name }) => name);
  return { shown: names.slice(0, MOST_SKILLS), isCut: names.length > MOST_SKILLS };
}

function sentence({ owner, taker, requests }: Taking): string {
  const count = plural(requests, "request");
  if (owner === null) return `${taker} took ${count} with no owner named`;
  return taker === null ? `Nothing loaded for ${count} of ${owner}` : `${taker} took ${count} from ${owner}`;
}
