import { renderParagraph, type Terminal } from "./terminal.js";

/** Each description whole, after its title. They are never cut, since they are what the user must judge. */
export function renderDescriptions(
  terminal: Terminal,
  titles: readonly string[],
  descriptions: readonly string[],
): string {
  const width = Math.max(...titles.map(({ length }) => length)) + 2;
  return titles
    .map((title, index) => {
      const text = renderParagraph(terminal, descriptions[index] ?? "", " ".repeat(width));
      return terminal.paint("bold", title) + text.slice(title.length);
    })
    .join("\n");
}
