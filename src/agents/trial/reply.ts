// What a model writes, in the same form for every API and program.
import { parse } from "jsonc-parser";
import { tryParseJson } from "../../util/objects.js";

export type ReplyEvent =
  /** A new reply begins. */
  | { type: "reply" }
  | { type: "text" | "thinking"; text: string }
  /** It comes again as its input grows, until it `isWhole`. One that `isRepeated` was already emitted under another id. */
  | {
      type: "call";
      id: string;
      tool: string;
      input: Record<string, unknown>;
      isWhole: boolean;
      isRepeated?: boolean;
    }
  /** From here on the model may be writing something that its program does not show. */
  | { type: "unseen" };

export type CallEvent = Extract<ReplyEvent, { type: "call" }>;

/** Partial input is parsed from its start each time that it grows, so a longer one is parsed only when whole. */
const MAX_PARTIAL_INPUT = 4000;

export function isReplyEvent(event: { type: string }): event is ReplyEvent {
  return ["reply", "text", "thinking", "call", "unseen"].includes(event.type);
}

export function wholeCall(id: string, tool: string, input: unknown): CallEvent {
  return { type: "call", id, tool, input: typeof input === "object" ? { ...input } : {}, isWhole: true };
}

/** A call whose input is `json` so far. */
export function partialCall(id: string, tool: string, json: string): CallEvent[] {
  if (json.length > MAX_PARTIAL_INPUT) return [];
  const whole = tryParseJson(json);
  return [whole ? wholeCall(id, tool, whole) : { ...wholeCall(id, tool, parse(json)), isWhole: false }];
}

/** How much text it adds, for an estimate of the cost. A call that ends a trial is short. */
export function charactersIn(event: ReplyEvent): number {
  return "text" in event ? event.text.length : 0;
}
