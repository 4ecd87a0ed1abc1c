import Table from "cli-table3";
import wrapAnsi from "wrap-ansi";

export type Tone = "bold" | "dim" | "green" | "red" | "yellow";

/** What the stream that the text goes to can show. */
export interface Terminal {
  width: number;
  paint(tone: Tone, text: string): string;
}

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
  return lead + wrapAnsi(text, width - lead.length).replaceAll("\n", `\n${" ".repeat(lead.length)}`);
}

export function paragraph(terminal: Terminal, text: string, lead = ""): string {
  return wrapped(terminal, printable(text), lead);
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const drawn = new Table({ head: head.map(printable), style: { head: [], border: [], compact: true } });
  drawn.push(...rows.map((row) => row.map(printable)));
  return drawn.toString();
}

export function sections(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
