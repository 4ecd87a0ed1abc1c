import Table from "cli-table3";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

type Tone = "bold" | "dim" | "green" | "red" | "yellow";

/** What the stream that the text goes to can show. */
export interface Terminal {
  width: number;
  /** Whether its shell goes on to the next line after a backslash. */
  continuesLines: boolean;
  paint(tone: Tone, text: string): string;
}

const NARROWEST_COLUMN = 16;
/** The time to wrap grows with the square of the length. The terminal breaks longer text. */
const LONGEST_WRAPPED = 10_000;

/** Users' text with its control characters made visible, so that it cannot move the cursor or recolour. */
export function printable(text: string): string {
  return text
    .replace(/[\t\r\n]+/g, " ")
    .replace(
      /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** Wraps text that is already printable. The first line starts with `lead`, the others with as many spaces. */
export function wrapped({ width }: Terminal, text: string, lead = ""): string {
  if (text.length > LONGEST_WRAPPED) return lead + text;
  return lead + wrapAnsi(text, width - lead.length).replaceAll("\n", `\n${" ".repeat(lead.length)}`);
}

export function paragraph(terminal: Terminal, text: string, lead = ""): string {
  return wrapped(terminal, printable(text), lead);
}

/** Names wrap where the table would be too wide. Figures never do. */
export function table(
  terminal: Terminal,
  head: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  const texts = [head, ...rows].map((cells) => cells.map(printable));
  const widthOf = (column: number, among: readonly string[][]): number =>
    among.reduce((most, cells) => Math.max(most, stringWidth(cells[column] ?? "")), 0);
  const widths = head.map((_, column) => widthOf(column, texts));
  let excess = widths.reduce((sum, width) => sum + width + " │ ".length, 1) - terminal.width;
  for (const [column, width] of [...widths.entries()].reverse()) {
    const least = Math.min(
      width,
      Math.max(NARROWEST_COLUMN, column === 0 ? 0 : widthOf(column, texts.slice(1))),
    );
    const cut = Math.max(0, Math.min(excess, width - least));
    widths[column] = width - cut;
    excess -= cut;
  }
  const [top = [], ...body] = texts.map((cells) =>
    cells.map((cell, column) => cellLines(cell, widths[column] ?? 1).join("\n")),
  );
  const drawn = new Table({ head: top, style: { head: [], border: [], compact: true } });
  drawn.push(...body);
  return drawn.toString();
}

/** A name that is too long for a line breaks after a hyphen, where it has one. */
export function cellLines(cell: string, width: number): string[] {
  if (stringWidth(cell) <= width || cell.length > LONGEST_WRAPPED) return [cell];
  const breakable = cell.replace(new RegExp(`\\S{${width + 1},}`, "g"), (word) =>
    word.replace(new RegExp(`(?=.{${width + 1}}).{0,${width - 1}}[-_/]`, "gy"), "$&\n"),
  );
  return wrapAnsi(breakable, width, { hard: true }).split("\n");
}

export function sections(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
