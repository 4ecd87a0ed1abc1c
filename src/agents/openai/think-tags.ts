import type { ReplyEvent } from "../trial/reply.js";

const [OPEN, CLOSE] = ["<think>", "</think>"];

/** A server without a reasoning parser leaves the model's thinking at the start of its text, between tags. */
export class ThinkTagParser {
  #state: "start" | "thinking" | "text" = "start";
  /** What may be the first half of a tag. */
  #buffer = "";

  add(more: string, isLast: boolean): ReplyEvent[] {
    const text = this.#buffer + more;
    this.#buffer = "";
    if (this.#state === "thinking") return this.#think(text);
    if (this.#state === "start") {
      const start = text.trimStart();
      if (start.startsWith(OPEN)) return this.#think(start);
      if (OPEN.startsWith(start) && !isLast) this.#buffer = start;
      else this.#state = "text";
    }
    return text && this.#state === "text" ? [{ type: "text", text }] : [];
  }

  #think(text: string): ReplyEvent[] {
    const end = text.indexOf(CLOSE);
    if (end < 0) {
      [this.#state, this.#buffer] = ["thinking", text.slice(-CLOSE.length)];
      return [{ type: "thinking", text: text.slice(0, -CLOSE.length) }];
    }
    this.#state = "text";
    return [
      { type: "thinking", text: text.slice(0, end) },
      ...this.add(text.slice(end + CLOSE.length), false),
    ];
  }
}
