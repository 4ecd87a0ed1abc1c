import { plural } from "../../core/text.js";
import { changedWords } from "../changes.js";
import { markup as html, type Markup, type Part } from "../markup.js";
import type { Verdict } from "../verdicts.js";

export function tag(tone: Verdict["tone"], text: string): Markup {
  return html`<span class="tag ${tone}">${text}</span>`;
}

export function folded(summary: Part, body: Part): Markup {
  return html`<details><summary>${summary}</summary>${body}</details>`;
}

/** The first `shown`, and the rest behind a fold. */
export function someFolded(items: readonly Markup[], shown: number, noun: string): Markup {
  const rest = items.slice(shown);
  return html`${items.slice(0, shown)}${rest.length > 0 && folded(plural(rest.length, `${shown > 0 ? "more " : ""}${noun}`), rest)}`;
}

/** What is wider than the page scrolls by itself, also by keyboard. */
export function scrolling(label: string, body: Part): Markup {
  return html`<div class="scroll" role="group" aria-label="${label}" tabindex="0">${body}</div>`;
}

export function diffHtml(before: string, after: string): Markup {
  const words = changedWords(before, after).map(({ kind, text }) =>
    kind === "same"
      ? html`${text} `
      : kind === "added"
        ? html`<ins>${text}</ins> `
        : html`<del>${text}</del> `,
  );
  return html`<p class="diff" dir="auto">${words}</p>`;
}

export function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}
