import { messageOf } from "../../core/errors.js";

/** Writes to a run's folder. A failure costs a warning, and not the result that was paid for. */
export class RunRecorder {
  lostRecords = false;
  readonly #folder: string | null;
  readonly #warn: (message: string) => void;

  /** Without a folder, nothing is written. */
  constructor(folder: string | null, warn: (message: string) => void) {
    this.#folder = folder;
    this.#warn = warn;
  }

  save(write: (folder: string) => void): void {
    if (this.#folder === null) return;
    try {
      write(this.#folder);
    } catch (error) {
      this.lostRecords = true;
      this.#warn(messageOf(error));
      this.#warn(
        "The run is not fully saved, so keep its output. resume would pay again for the trials that are missing.",
      );
    }
  }
}
