import { styleText } from "node:util";
import { SCHEMA_VERSION } from "../../core/schema/documents.js";
import type { RunEvent } from "../../core/schema/events.js";
import { renderEvent } from "../../report/terminal/events.js";
import { type NextSteps, renderMessage, renderNextSteps } from "../../report/terminal/messages.js";
import { escapeControls, joinSections, type Terminal } from "../../report/terminal/terminal.js";
import { renderAnyPlan } from "./plan.js";
import { Progress } from "./progress.js";
import { writeOut } from "./standard-output.js";

const ERROR = "Error: ";

/** All printing. With `--json`, standard output gets one document and the rest goes to standard error. */
export class Output {
  readonly #kind: string;
  readonly #warnings: () => string[];
  readonly #json: boolean;
  readonly #progress = new Progress(process.stderr);

  constructor(kind: string, json: boolean, warnings: () => string[] = () => []) {
    this.#warnings = warnings;
    this.#kind = kind;
    this.#json = json;
  }

  show(event: RunEvent): void {
    if (event.type === "note")
      this.#write(process.stderr, renderMessage(terminalOf(process.stderr), event.message));
    if (event.type === "warning") this.#warn(event.message);
    if (event.type === "progress")
      this.#progress.update(escapeControls(event.stage), event.done, event.total);
    if (
      event.type === "search" ||
      event.type === "baseline" ||
      event.type === "round" ||
      event.type === "finalist"
    )
      this.live((terminal) => renderEvent(terminal, event));
    const plan = event.type === "start" && event.plan;
    if (plan) this.live((terminal) => renderAnyPlan(terminal, plan));
  }

  /** The likeliest of the `next` steps comes last. */
  result(fields: object, text: (terminal: Terminal) => string, next: NextSteps): void {
    const terminal = terminalOf(process.stdout);
    if (this.#json) this.document(fields);
    else this.#write(process.stdout, joinSections(text(terminal), renderNextSteps(terminal, next)));
  }

  fail(message: string): void {
    this.printError(message);
    if (this.#json) this.document({ error: message });
  }

  /** In a log, an error stays on one line, where a search can find it. */
  printError(message: string): void {
    const terminal = terminalOf(process.stderr);
    const text = process.stderr.isTTY
      ? renderMessage(terminal, message, ERROR).slice(ERROR.length)
      : message.split("\n").map(escapeControls).join("\n");
    this.#write(process.stderr, terminal.paint("red", ERROR) + text);
  }

  /** Text that comes before the result. */
  live(text: (terminal: Terminal) => string): void {
    const stream = this.#json ? process.stderr : process.stdout;
    this.#write(stream, `${text(terminalOf(stream))}\n`);
  }

  /** Text that is already in its own format. */
  print(text: (terminal: Terminal) => string): void {
    this.#write(process.stdout, text(terminalOf(process.stdout)));
  }

  document(fields: object): void {
    const document = {
      schemaVersion: SCHEMA_VERSION,
      kind: this.#kind,
      warnings: this.#warnings(),
      ...fields,
    };
    this.#write(process.stdout, JSON.stringify(document, null, 2));
  }

  #warn(message: string): void {
    const terminal = terminalOf(process.stderr);
    this.#write(process.stderr, terminal.paint("yellow", renderMessage(terminal, message, "Warning: ")));
  }

  #write(stream: NodeJS.WriteStream, text: string): void {
    this.#progress.clear();
    if (stream === process.stdout) writeOut(`${text}\n`);
    else stream.write(`${text}\n`);
  }
}

function terminalOf(stream: NodeJS.WriteStream): Terminal {
  // hasColors obeys NO_COLOR and TERM.
  const coloured = stream.isTTY && stream.hasColors();
  return {
    width: Math.max(40, Math.min(stream.columns || 80, 100)),
    continuesLines: process.platform !== "win32",
    paint: (tone, text) => (coloured ? styleText(tone, text, { stream }) : text),
  };
}
