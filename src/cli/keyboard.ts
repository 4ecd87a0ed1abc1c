// Keys and lines typed at a terminal, for the two commands that ask questions.
import { on } from "node:events";
import { createInterface, emitKeypressEvents, type Key } from "node:readline";
import { PassThrough } from "node:stream";
import type { CommonFlags } from "./flags.js";

type Keypress = [text: string | undefined, key: Key];

/** In this mode a terminal marks pasted text, which would otherwise be taken for one answer a letter. */
const BRACKETED_PASTE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
/** The editor has one line, so this stands for a line break. */
const LINE_BREAK = "↵";

/** A question would hang a script, and would spoil its JSON. */
export function canAsk({ json }: CommonFlags): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && !json;
}

/** Ctrl-C, Ctrl-D or a signal ends the questions. The terminal is put back as it was. */
export async function withKeyboard(
  signal: AbortSignal,
  ask: (keyboard: Keyboard) => Promise<void>,
): Promise<{ isInterrupted: boolean }> {
  emitKeypressEvents(process.stdin);
  process.stdin.setRawMode(true);
  process.stdout.write(BRACKETED_PASTE.on);
  const keyboard = new Keyboard(signal);
  try {
    await ask(keyboard);
    return { isInterrupted: keyboard.isInterrupted };
  } finally {
    await keyboard.close();
  }
}

export class Keyboard {
  isInterrupted = false;
  #isPasting = false;
  /** One queue serves keys and lines, so nothing that is typed ahead is lost between them. */
  readonly #keys: AsyncIterator<unknown[]>;

  constructor(signal: AbortSignal) {
    this.#keys = on(process.stdin, "keypress", { signal });
    process.stdin.resume();
  }

  /** The name of the next key, such as "a" or "return". Pasted text has no name. Null once the user has ended the questions. */
  async readKey(): Promise<string | null> {
    const [, key] = (await this.#next()) ?? [];
    if (key && this.#isPasting) return "";
    if (!key || (key.ctrl && key.name === "d")) return null;
    return key.ctrl || key.meta ? "" : (key.name ?? "");
  }

  /** `initial` is there to be edited, and Escape gives it back as it was. Null as for `readKey`. */
  async readLine(prompt: string, initial = ""): Promise<string | null> {
    const editor = createInterface({
      input: new PassThrough(),
      output: process.stdout,
      terminal: true,
      prompt,
    });
    let line: string | null | undefined;
    editor.once("line", (text) => {
      line = text === toOneLine(initial) ? initial : text.replaceAll(LINE_BREAK, "\n");
    });
    editor.once("close", () => {
      line ??= null;
    });
    editor.prompt();
    editor.write(toOneLine(initial));
    while (line === undefined) {
      const pressed = await this.#next();
      if (pressed && this.#isPasting) editor.write(toOneLine(pressed[0] ?? ""));
      else if (pressed && pressed[1].name !== "escape") editor.write(...pressed);
      else line = pressed && initial;
    }
    if (line === null || editor.line !== "") process.stdout.write("\n");
    editor.close();
    return line;
  }

  async close(): Promise<void> {
    await this.#keys.return?.();
    process.stdout.write(BRACKETED_PASTE.off);
    // After a hang-up there is no terminal left to put back.
    process.stdin
      .on("error", () => {})
      .setRawMode(false)
      .pause();
  }

  /** A terminal in raw mode sends Ctrl-C as a key, and no signal. */
  async #next(): Promise<Keypress | null> {
    const pressed = await this.#keys.next().then(
      ({ value }): Keypress | undefined => value,
      () => undefined,
    );
    this.isInterrupted ||= !pressed || (pressed[1].ctrl === true && pressed[1].name === "c");
    if (this.isInterrupted || !pressed) return null;
    if (!pressed[1].name?.startsWith("paste-")) return pressed;
    this.#isPasting = pressed[1].name === "paste-start";
    return this.#next();
  }
}

/** The editor writes its text to the terminal as it is, so no control character may be left. */
function toOneLine(text: string): string {
  return text.replace(/\r\n?|\n/g, LINE_BREAK).replace(/\p{Cc}/gu, " ");
}
