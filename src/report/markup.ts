// HTML and XML in which every value is text, unless this tag made it.
import { printable } from "./terminal.js";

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

export type Part = Markup | string | number | false | null | undefined | readonly Part[];

export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((text, index) => text + sourceOf(parts[index])).join(""));
}

function escaped(text: string): string {
  // XML has no way to write these at all.
  const legal = printable(text).replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
  return legal.replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === "string" || typeof part === "number") return escaped(String(part));
  return part ? part.map(sourceOf).join("") : "";
}
