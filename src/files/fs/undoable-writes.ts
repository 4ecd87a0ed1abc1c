import { existsSync, rmSync } from "node:fs";
import { InputError } from "../../core/errors.js";
import { displayPath } from "./paths.js";
import { readUtf8, withFileErrors } from "./text-file.js";
import { writeText } from "./write.js";

/** The writes of one step, which can be taken back together. */
export class UndoableWrites {
  /** `before` is null for a file that did not exist. */
  readonly #files = new Map<string, { before: string | null; after: string }>();

  write(path: string, text: string): void {
    const { before } = this.#files.get(path) ?? { before: textAt(path) };
    writeText(path, text);
    this.#files.set(path, { before, after: text });
  }

  /** Nothing is taken back if a file has been edited since. */
  undo(): void {
    for (const [path, { after }] of this.#files)
      if (textAt(path) !== after)
        throw new InputError(`${displayPath(path)} has changed since, so nothing was taken back.`);
    for (const [path, { before }] of [...this.#files].reverse()) {
      if (before === null) withFileErrors("write", path, () => rmSync(path));
      else writeText(path, before);
    }
  }
}

function textAt(path: string): string | null {
  return existsSync(path) ? readUtf8(path) : null;
}
