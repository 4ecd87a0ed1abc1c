import { truncate } from "../../util/text.js";
import { renderParagraph, type Terminal } from "./terminal.js";

const CUT_LENGTH = 150;

/** Each description whole, after its title, since they are what the user must judge. Only the one at `mayCut` may be cut. */
export function renderDescriptions(
  terminal: Terminal,
  titles: readonly string[],
  descriptions: readonly string[],
  mayCut = 0,
): string {
  const width = Math.max(...titles.map(({ length }) => length)) + 2;
  return titles
    .map((title, index) => {
      const whole = descriptions[index] ?? "";
      const isCut =
        terminal.cutsOldDescription && index === mayCut && titles.length > 1 && whole.length > 2 * CUT_LENGTH;
      const shown = isCut ? `${truncate(whole, CUT_LENGTH)} (--verbose shows it whole)` : whole;
      return (
        terminal.paint("bold", title) +
        renderParagraph(terminal, shown, " ".repeat(width)).slice(title.length)
      );
    })
    .join("\n");
}
