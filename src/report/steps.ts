// Commands for the user to copy: those that a result ends with, and those in a message.

import stringWidth from "string-width";
import { REDACTED } from "../core/secrets.js";
import { paragraph, printable, type Terminal, wrapped } from "./terminal.js";

export interface Step {
  /** Such as "To apply it". */
  purpose: string;
  /** Quoted for a shell. */
  command: string;
}

export type Steps = readonly (Step | false | null | undefined)[];

const WORD = /(?:'[^']*'|\\.|[^ ])+/g;
/** Only words as `shellWords` writes them, so that a user's text, which is in double quotes, cannot pass for one. */
const LAST_COMMAND = /^(.*?:) ((?:npx )?triggerfit (?:[\w@+=:,./ -]|'[^']*'|\\')+)$/;
const QUOTED_COMMAND = /"triggerfit [^"]*"/g;
/** Stands for a space while text is wrapped. It is a noncharacter, one column wide. */
const JOINT = "\uFDD0";
const CONTINUED = " \\";

export function stepsText(terminal: Terminal, steps: Steps): string {
  // A command with a line break in it cannot be shown as it is.
  const shown = steps.flatMap((step) => (step && printable(step.command) === step.command ? step : []));
  return shown
    .flatMap(({ purpose, command }) => [
      paragraph(
        terminal,
        `${purpose}${command.includes(REDACTED) ? `, with your own in place of ${REDACTED}` : ""}:`,
      ),
      terminal.paint("bold", commandText(terminal, command)),
    ])
    .join("\n");
}

/** On one line, for JSON and messages. */
export function stepSentence({ purpose, command }: Step): string {
  return `${purpose}: ${command}`;
}

/** A warning or an error, wrapped so that its commands still work. */
export function messageText(terminal: Terminal, message: string, lead = ""): string {
  const lines = message.split("\n").map((line, index) => {
    const [, indent = "", whole = ""] = /^( *)(.*)$/s.exec(printable(line)) ?? [];
    const [, text = whole, command] = LAST_COMMAND.exec(whole) ?? [];
    const joined = text.replace(QUOTED_COMMAND, (quoted) => quoted.replaceAll(" ", JOINT));
    const start = (index === 0 ? lead : " ".repeat(lead.length)) + indent;
    const prose = wrapped(terminal, joined, start).replaceAll(JOINT, " ");
    if (command === undefined) return prose;
    const fits = stringWidth(`${prose.split("\n").at(-1)} ${command}`) <= terminal.width;
    return fits ? `${prose} ${command}` : `${prose}\n${commandText(terminal, command)}`;
  });
  return lines.join("\n");
}

/** `command` is printable already. A long one breaks before a flag, in a way that a shell can still read. */
function commandText({ width, continuesLines }: Terminal, command: string): string {
  const whole = `  ${command}`;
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
