// Reads a file of any size line by line. Node's readline would hold a line whole, however long it is.
import { constants, open } from "node:fs/promises";

export interface Line {
  /** Without its line break. Only its start, if it `isTooLong`. */
  text: string;
  isTooLong: boolean;
}

const NEWLINE = 0x0a;
const START_BYTES = 2048;

/** Splits bytes into lines, and holds at most `longest` bytes of one. */
export class LineSplitter {
  readonly #longest: number;
  /** The start of the line. It is used again for each, since freed buffers are given back only late. */
  #held = Buffer.alloc(0);
  #length = 0;

  constructor(longest: number) {
    this.#longest = longest;
  }

  /** The lines that end in `chunk`, which the caller may then overwrite. */
  push(chunk: Buffer): Line[] {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      lines.push(this.end(chunk.subarray(start, end)));
      start = end + 1;
    }
    this.hold(chunk.subarray(start));
    return lines;
  }

  /** Adds to the line, whatever line breaks there are in `piece`. */
  hold(piece: Buffer): void {
    const needed = Math.min(this.#length + piece.length, this.#longest);
    if (needed > this.#held.length)
      this.#held = Buffer.concat([this.#held], Math.min(4 * needed, this.#longest));
    if (this.#length < needed) piece.copy(this.#held, this.#length);
    this.#length += piece.length;
  }

  /** Ends the line with `last`. */
  end(last: Buffer = Buffer.alloc(0)): Line {
    const length = this.#length + last.length;
    const isHeld = this.#length > 0;
    if (isHeld) this.hold(last);
    this.#length = 0;
    const isTooLong = length > this.#longest;
    const kept = isTooLong ? Math.min(START_BYTES, this.#longest) : length;
    return { text: (isHeld ? this.#held : last).toString("utf8", 0, kept), isTooLong };
  }
}

interface ReadOptions {
  chunkBytes: number;
  longestLine: number;
  /** Gives the whole file as one line. */
  isOneLine: boolean;
  signal: AbortSignal;
}

/** Gives the lines that end in each chunk, and the chunk's size. It reads no further than the caller asks. */
export async function* readLines(
  path: string,
  { chunkBytes, longestLine, isOneLine, signal }: ReadOptions,
): AsyncGenerator<{ lines: Line[]; bytes: number }> {
  // Opening a named pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const splitter = new LineSplitter(longestLine);
    const buffer = Buffer.allocUnsafe(chunkBytes);
    // What is added meanwhile is left for another time. A pipe or a device has no size.
    for (let { size: left } = await file.stat(); left > 0; ) {
      signal.throwIfAborted();
      const { bytesRead } = await file.read(buffer, 0, Math.min(left, chunkBytes));
      if (bytesRead === 0) break;
      left -= bytesRead;
      const chunk = buffer.subarray(0, bytesRead);
      if (isOneLine) splitter.hold(chunk);
      yield { lines: isOneLine ? [] : splitter.push(chunk), bytes: bytesRead };
    }
    yield { lines: [splitter.end()], bytes: 0 };
  } finally {
    await file.close();
  }
}
