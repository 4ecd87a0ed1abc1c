import type { ReplyEvent } from "../trial/reply.js";

const [OPEN, CLOSE] = ["<think>", "</think>"];

/** A server without a reasoning parser leaves the model's thinking at the start of its text, between tags. */
export class ThinkTags {
  #place: "start" | "thinking" | "text" = "start";
  /** What may be the first half of a tag. */
  #held = "";

  add(more: string, isLast: boolean): ReplyEvent[] {
    const text = this.#held + more;
    this.#held = "";
    if (this.#place === "thinking") return this.#think(text);
    if (this.#place === "start") {
      const start = text.trimStart();
      if (start.startsWith(OPEN)) return this.#think(start);
      if (OPEN.startsWith(start) && !isLast) this.#held = start;
      else this.#place = "text";
    }
    return text && this.#place === "text" ? [{ type: "text", text }] : [];
  }

  #think(text: string): ReplyEvent[] {
    const end = text.indexOf(CLOSE);
    if (end < 0) {
      [this.#place, this.#held] = ["thinking", text.slice(-CLOSE.length)];
      return [{ type: "thinking", text: text.slice(0, -CLOSE.length) }];
    }
    this.#place = "text";
    return [
      { type: "thinking", text: text.slice(0, end) },
      ...this.add(text.slice(end + CLOSE.length), false),
    ];
  }
}
