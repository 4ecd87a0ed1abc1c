// The commands that a result ends with.
import stringWidth from "string-width";
import { paragraph, printable, type Terminal } from "./terminal.js";

export interface Step {
  /** Such as "To apply it". */
  purpose: string;
  /** Quoted for a shell. */
  command: string;
}

export type Steps = readonly (Step | false | null | undefined)[];

const WORD = /(?:'[^']*'|\\.|[^ ])+/g;
const CONTINUED = " \\";

export function stepsText(terminal: Terminal, steps: Steps): string {
  return steps
    .flatMap((step) =>
      step
        ? [
            paragraph(terminal, `${step.purpose}:`),
            terminal.paint("bold", commandText(terminal, step.command)),
          ]
        : [],
    )
    .join("\n");
}

/** On one line, for JSON and messages. */
export function stepSentence({ purpose, command }: Step): string {
  return `${purpose}: ${command}`;
}

/** A long command breaks before a flag, in a way that a shell can still read. */
function commandText({ width, continuesLines }: Terminal, command: string): string {
  const whole = `  ${printable(command)}`;
  if (!continuesLines || stringWidth(whole) <= width) return whole;
  const parts: string[] = [];
  for (const word of whole.match(WORD) ?? [])
    parts.push(/^[->]/.test(word) || parts.length === 0 ? word : `${parts.pop()} ${word}`);
  const lines = [`  ${parts[0]}`];
  for (const part of parts.slice(1)) {
    const longer = `${lines.at(-1)} ${part}`;
    if (stringWidth(longer + CONTINUED) <= width) lines[lines.length - 1] = longer;
    else lines.push(`    ${part}`);
  }
  return lines.join(`${CONTINUED}\n`);
}
