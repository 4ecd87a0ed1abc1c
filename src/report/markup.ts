// A template tag for HTML and XML. It escapes every value, except markup that the tag itself made.

import { escapeControls } from "./text.js";

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

export class Markup {
  constructor(readonly source: string) {}
}

/** What a template may hold. `false`, null and undefined give nothing, and a list's items are joined. */
export type MarkupValue = Markup | string | number | false | null | undefined | readonly MarkupValue[];

export function markup(strings: TemplateStringsArray, ...values: MarkupValue[]): Markup {
  return new Markup(strings.map((text, index) => text + serialize(values[index])).join(""));
}

function serialize(value: MarkupValue): string {
  if (value instanceof Markup) return value.source;
  if (typeof value === "string" || typeof value === "number") return escapeMarkup(String(value));
  return value ? value.map(serialize).join("") : "";
}

function escapeMarkup(text: string): string {
  // XML cannot hold a lone surrogate or these two noncharacters, even as an entity.
  const legal = escapeControls(text).replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
  return legal.replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}
