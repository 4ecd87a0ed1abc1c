// The items of a streamed reply of the Responses API. Codex logs the same events.
import { z } from "zod";

const text = z.string().optional().catch(undefined);
// Loose, since the model needs its reasoning back whole in the next turn.
export const outputItem = z.looseObject({
  type: z.string(),
  call_id: text,
  name: text,
  arguments: text,
  input: text,
  content: z
    .array(z.looseObject({ text, refusal: text }))
    .optional()
    .catch(undefined),
});
const itemEvent = z.object({ type: z.string(), item: outputItem.optional(), delta: text });

export type OutputItem = z.infer<typeof outputItem>;

/** What an event adds to the reply. A call has all of its input so far. */
export type ResponseDelta =
  | { type: "text" | "thinking"; text: string }
  | { type: "call"; id: string; name: string; input: string; isWhole: boolean };

export class ResponseStream {
  #open: OutputItem | null = null;
  #streamed = "";

  add(given: unknown): ResponseDelta[] {
    const { type = "", item, delta } = itemEvent.safeParse(given).data ?? {};
    if (type === "response.output_item.added" && item) {
      [this.#open, this.#streamed] = [item, ""];
      return item.type === "message" ? [] : [deltaOf(item, "", false)];
    }
    if (type === "response.output_item.done" && item) {
      const whole =
        item.arguments ?? item.input ?? item.content?.map((part) => part.text ?? "").join("") ?? "";
      const rest = item.call_id === undefined ? whole.slice(this.#streamed.length) : whole;
      [this.#open, this.#streamed] = [null, ""];
      return [deltaOf(item, rest, true)];
    }
    if (delta === undefined || type.includes("refusal")) return [];
    this.#streamed += delta;
    const open = this.#open ?? { type: type === "response.output_text.delta" ? "message" : "reasoning" };
    return [deltaOf(open, open.call_id === undefined ? delta : this.#streamed, false)];
  }
}

function deltaOf(
  { type, call_id: id, name = "" }: OutputItem,
  text: string,
  isWhole: boolean,
): ResponseDelta {
  if (id !== undefined) return { type: "call", id, name, input: text, isWhole };
  return { type: type === "message" ? "text" : "thinking", text };
}
