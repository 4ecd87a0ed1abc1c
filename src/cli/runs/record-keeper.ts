import { messageOf } from "../../core/errors.js";

/** A record that cannot be written costs a warning, and not the result that was paid for. */
export class RecordKeeper {
  lostAny = false;
  readonly #warn: (message: string) => void;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  store(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.lostAny = true;
      this.#warn(messageOf(error));
      this.#warn(
        "The run is not fully saved, so keep its output. resume would pay again for the trials that are missing.",
      );
    }
  }
}
