// The blocks of a streamed reply of the Messages API. Claude Code passes on the same events.
import { z } from "zod";
import { tryParseJson } from "../../util/objects.js";
import { partialCall, type ReplyEvent, wholeCall } from "../trial/reply.js";

const text = z.string().optional().catch(undefined);
// Loose, since the model needs each block back whole in the next turn.
export const contentBlock = z.looseObject({
  type: z.string(),
  id: text,
  name: text,
  text,
  thinking: text,
  signature: text,
  input: z.unknown().optional(),
});
const index = z.int().nonnegative();
const blockEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("content_block_start"), index, content_block: contentBlock }),
  z.object({
    type: z.literal("content_block_delta"),
    index,
    delta: z.object({ text, thinking: text, signature: text, partial_json: text }),
  }),
  z.object({ type: z.literal("content_block_stop"), index }),
]);

export type Block = z.infer<typeof contentBlock>;

export class MessageStream {
  readonly #blocks = new Map<number, { block: Block; json: string }>();

  get content(): Block[] {
    return [...this.#blocks.values()].map(({ block }) => block);
  }

  /** Events that are not about a block mean nothing here. */
  add(given: unknown): ReplyEvent[] {
    const { data: event } = blockEvent.safeParse(given);
    if (event?.type === "content_block_start") {
      const block = event.content_block;
      this.#blocks.set(event.index, { block, json: "" });
      return block.type === "tool_use" ? partialCall(block.id ?? "", block.name ?? "", "") : eventsOf(block);
    }
    const open = event && this.#blocks.get(event.index);
    if (!open) return [];
    const { block } = open;
    if (event.type === "content_block_stop") {
      // The API also closes a call that it has cut off.
      const input = open.json ? tryParseJson(open.json) : block.input;
      return block.type === "tool_use" && input ? eventsOf(Object.assign(block, { input })) : [];
    }
    const { partial_json: json, ...delta } = event.delta;
    for (const field of ["text", "thinking", "signature"] as const)
      if (delta[field] !== undefined) block[field] = (block[field] ?? "") + delta[field];
    if (json === undefined) return eventsOf({ ...delta, type: block.type });
    open.json += json;
    return partialCall(block.id ?? "", block.name ?? "", open.json);
  }
}

/** What a whole block says. */
export function eventsOf({ type, id = "", name = "", text = "", thinking = "", input }: Block): ReplyEvent[] {
  if (type === "text") return [{ type, text }];
  return [type === "tool_use" ? wholeCall(id, name, input) : { type: "thinking", text: thinking }];
}
