import { SingleBar } from "cli-progress";

const LOG_INTERVAL_MS = 5000;

/** A bar on a terminal. In a log, a line for each stage and another every few seconds. */
export class Progress {
  readonly #stream: NodeJS.WriteStream;
  #bar: SingleBar | null = null;
  #logged = { stage: "", at: 0 };

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  update(stage: string, done: number, total: number): void {
    if (done === total) {
      this.clear();
    } else if (this.#stream.isTTY) {
      if (!this.#bar) {
        const format = "{bar} {value}/{total} trials: {stage}";
        // `linewrap` leaves the terminal's own settings alone, so nothing needs restoring after a kill.
        this.#bar = new SingleBar({
          format,
          stream: this.#stream,
          barsize: 20,
          clearOnComplete: true,
          linewrap: true,
        });
        this.#bar.start(total, done, { stage });
      }
      // A stage grows when its trials show that more are needed.
      this.#bar.setTotal(total);
      this.#bar.update(done, { stage });
    } else if (stage !== this.#logged.stage || Date.now() - this.#logged.at >= LOG_INTERVAL_MS) {
      this.#logged = { stage, at: Date.now() };
      this.#stream.write(`${stage}: ${done}/${total} trials\n`);
    }
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = null;
  }
}
