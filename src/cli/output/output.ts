import { styleText } from "node:util";
import { OBSERVATIONS } from "../../core/provider-names.js";
import { SCHEMA_VERSION } from "../../core/schema/documents.js";
import type { RunEvent } from "../../core/schema/events.js";
import type { CheckPlan, Plan } from "../../core/schema/plan.js";
import { renderEvent } from "../../report/terminal/events.js";
import { type NextSteps, renderMessage, renderNextSteps } from "../../report/terminal/messages.js";
import { renderShortPlan } from "../../report/terminal/plan.js";
import { countLines, fitToScreen } from "../../report/terminal/screen.js";
import { escapeControls, type Terminal } from "../../report/terminal/terminal.js";
import { renderWarnings } from "../../report/terminal/warnings.js";
import { renderAnyPlan } from "./plan.js";
import { Progress } from "./progress.js";
import { writeOut } from "./standard-output.js";

const ERROR = "Error: ";

/** By default a result names this many commands, the likeliest last. */
export const MAX_STEPS = 2;
/** More than a screen holds. Measuring a whole report would only take time. */
const MAX_COUNTED_LENGTH = 6000;

type Render = (terminal: Terminal) => string;

interface OutputOptions {
  json?: boolean | undefined;
  verbose?: boolean | undefined;
}

/**
 * All printing. With `--json`, standard output gets one document and the rest goes to standard error.
 * Without `--verbose`, warnings wait for the answer, and the two streams together are fitted to one screen.
 */
export class Output {
  readonly #kind: string;
  readonly #warnings: () => string[];
  readonly #json: boolean;
  readonly #verbose: boolean;
  readonly #progress: Progress;
  readonly #heldWarnings: string[] = [];
  #usedLines = 0;
  #hasShownPlan = false;

  constructor(
    kind: string,
    { json = false, verbose = false }: OutputOptions,
    warnings: () => string[] = () => [],
  ) {
    this.#warnings = warnings;
    this.#kind = kind;
    this.#json = json;
    this.#verbose = verbose;
    this.#progress = new Progress(process.stderr, verbose);
  }

  show(event: RunEvent): void {
    switch (event.type) {
      case "note":
        if (event.isProgress) this.#progress.announce(escapeControls(event.message));
        else this.#write(process.stderr, renderMessage(this.#terminalOf(process.stderr), event.message));
        break;
      case "warning":
        this.#heldWarnings.push(event.message);
        if (this.#verbose) this.flushWarnings();
        break;
      case "progress":
        this.#progress.update(escapeControls(event.stage), event.done, event.total);
        break;
      case "reading":
        this.#progress.read(event.done, event.total);
        break;
      case "search":
      case "baseline":
      case "round":
      case "finalist":
        if (this.#verbose) this.live((terminal) => renderEvent(terminal, event));
        break;
      case "start": {
        const { plan } = event;
        if (plan && this.#verbose) this.live((terminal) => renderAnyPlan(terminal, plan));
        else if (plan) this.showCosts([plan]);
      }
    }
  }

  /** If the command's runs can spend money or quota, says how much, with the warnings so far. It does so once. */
  showCosts(plans: readonly (Plan | CheckPlan)[]): void {
    if (this.#verbose || this.#hasShownPlan || !plans.some(canSpend)) return;
    this.#hasShownPlan = true;
    this.live((terminal) => renderShortPlan(terminal, plans));
    this.flushWarnings();
  }

  /** The answer, then the warnings, then the `footer` and the `next` steps, of which the likeliest comes last. */
  result(fields: object, text: Render, next: NextSteps, footer: Render = () => ""): void {
    if (this.#json) {
      this.document(fields);
      return;
    }
    const warnings = this.#heldWarnings.splice(0);
    const steps = next.filter(Boolean).slice(this.#verbose ? 0 : -MAX_STEPS);
    const [answer = "", warned, ending] = fitToScreen(
      this.#terminalOf(process.stdout),
      (terminal) => [
        text(terminal),
        renderWarnings({ ...terminal, ...this.#terminalOf(process.stderr) }, warnings),
        [footer(terminal), renderNextSteps(terminal, steps)].filter(Boolean).join("\n"),
      ],
      this.#usedLines + this.#progress.loggedLines,
    );
    this.#write(process.stdout, answer);
    if (warned) this.#write(process.stderr, `\n${warned}`);
    if (ending) this.#write(process.stdout, `\n${ending}`);
  }

  flushWarnings(): void {
    const text = renderWarnings(this.#terminalOf(process.stderr), this.#heldWarnings.splice(0));
    if (text) this.#write(process.stderr, this.#verbose ? text : `${text}\n`);
  }

  fail(message: string): void {
    this.flushWarnings();
    this.printError(message);
    if (this.#json) this.document({ error: message });
  }

  /** In a log, an error stays on one line, where a search can find it. */
  printError(message: string): void {
    const terminal = this.#terminalOf(process.stderr);
    const text = process.stderr.isTTY
      ? renderMessage(terminal, message, ERROR).slice(ERROR.length)
      : message.split("\n").map(escapeControls).join("\n");
    this.#write(process.stderr, terminal.paint("red", ERROR) + text);
  }

  /** Text that comes before the result. */
  live(text: Render): void {
    const stream = this.#json ? process.stderr : process.stdout;
    this.#write(stream, `${text(this.#terminalOf(stream))}\n`);
  }

  /** For a command that asks questions. What it has said before its result is not fitted to the screen. */
  ask(text: Render): void {
    this.print(text);
    this.#usedLines = 0;
  }

  /** Text that is already in its own format. */
  print(text: Render): void {
    this.#write(process.stdout, text(this.#terminalOf(process.stdout)));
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

  #write(stream: NodeJS.WriteStream, text: string): void {
    this.#progress.clear();
    this.#usedLines += countLines(this.#terminalOf(stream), text.slice(0, MAX_COUNTED_LENGTH));
    if (stream === process.stdout) writeOut(`${text}\n`);
    else stream.write(`${text}\n`);
  }

  #terminalOf(stream: NodeJS.WriteStream): Terminal {
    // hasColors obeys NO_COLOR and TERM.
    const coloured = stream.isTTY && stream.hasColors();
    return {
      width: Math.max(40, Math.min(stream.columns || 80, 100)),
      continuesLines: process.platform !== "win32",
      paint: (tone, text) => (coloured ? styleText(tone, text, { stream }) : text),
      verbose: this.#verbose,
    };
  }
}

/** An unknown price may be any. Recorded trials cost nothing more. */
function canSpend({ billing, mostCostUsd, agent }: Plan | CheckPlan): boolean {
  return billing.length > 0 || (mostCostUsd !== 0 && agent.name !== OBSERVATIONS);
}
