// Small pieces of HTML that several sections use.

import { plural } from "../../util/text.js";
import type { MarkupValue } from "../markup.js";
import { markup as html, type Markup } from "../markup.js";
import type { Tone } from "../model/report.js";

export function renderBadge(tone: Tone, text: string): Markup {
  return html`<span class="tag ${tone}">${text}</span>`;
}

export function renderCollapsed(summary: MarkupValue, body: MarkupValue): Markup {
  return html`<details><summary>${summary}</summary>${body}</details>`;
}

/** Shows the first `visible` items, and collapses the rest under a line such as "3 more warnings". */
export function renderWithOverflow(items: readonly Markup[], visible: number, noun: string): Markup {
  const rest = items.slice(visible);
  return html`${items.slice(0, visible)}${rest.length > 0 && renderCollapsed(plural(rest.length, `${visible > 0 ? "more " : ""}${noun}`), rest)}`;
}

/** A box that scrolls, also by keyboard, if its content is wider than the page. */
export function renderScrollable(label: string, body: MarkupValue): Markup {
  return html`<div class="scroll" role="group" aria-label="${label}" tabindex="0">${body}</div>`;
}

export function formatPercent(fraction: number): string {
  return `${Number((100 * fraction).toFixed(1))}%`;
}
