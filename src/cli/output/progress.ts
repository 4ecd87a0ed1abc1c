import { SingleBar } from "cli-progress";

const LOG_INTERVAL_MS = { first: 8000, longest: 300_000 };
const MEGABYTES_WORTH_A_LINE = 100;

/**
 * A bar on a terminal. In a log, a line after some seconds and then ever more rarely, so that a long run has few.
 * A verbose log has a line for each stage, and another every few seconds.
 */
export class Progress {
  loggedLines = 0;
  readonly #stream: NodeJS.WriteStream;
  readonly #verbose: boolean;
  #bar: SingleBar | null = null;
  #logged = { stage: "", at: Date.now() };

  constructor(stream: NodeJS.WriteStream, verbose: boolean) {
    this.#stream = stream;
    this.#verbose = verbose;
  }

  update(stage: string, done: number, total: number): void {
    if (done === total) this.clear();
    else this.#show(stage, `${stage}: ${done}/${total} trials`, done, total);
  }

  /** In megabytes. A log gets its first line early, if there is enough to wait for. */
  read(done: number, total: number): void {
    if (total >= MEGABYTES_WORTH_A_LINE && done > 0 && this.loggedLines === 0) this.#logged.at = 0;
    if (done === total) this.clear();
    else this.#show("reading", `Read ${done} of ${total} MB`, done, total);
  }

  /** For work that has no trials to count, such as drafting. */
  announce(text: string): void {
    this.#show(text, text, 0, 1);
  }

  #show(stage: string, text: string, done: number, total: number): void {
    if (this.#stream.isTTY) {
      if (!this.#bar) {
        // `linewrap` leaves the terminal's own settings alone, so nothing needs restoring after a kill.
        this.#bar = new SingleBar({
          format: "{bar} {text}",
          stream: this.#stream,
          barsize: 20,
          clearOnComplete: true,
          linewrap: true,
        });
        this.#bar.start(total, done, { text });
      }
      // A stage grows when its trials show that more are needed.
      this.#bar.setTotal(total);
      this.#bar.update(done, { text });
    } else if (this.#isLineDue(stage)) {
      this.loggedLines++;
      this.#logged = { stage, at: Date.now() };
      this.#stream.write(`${text}\n`);
    }
  }

  #isLineDue(stage: string): boolean {
    const { first, longest } = LOG_INTERVAL_MS;
    const waited = Date.now() - this.#logged.at;
    return this.#verbose
      ? stage !== this.#logged.stage || waited >= first
      : waited >= Math.min(longest, first * 2 ** this.loggedLines);
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = null;
  }
}
