import { z } from "zod";
import { UnscorableError } from "../model-errors.js";
import { mergeUsage, type Usage, usageIn } from "../prices.js";
import { charactersIn, type ReplyEvent } from "../trial/reply.js";
import { type Block, contentBlock, eventsOf, MessageStream } from "./message-stream.js";

const message = z.object({
  model: z.string().catch(""),
  content: z.array(contentBlock),
  stop_reason: z.string().nullish(),
  usage: z.unknown().optional(),
});
const messageEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: message.partial({ content: true }) }),
  z.object({
    type: z.literal("message_delta"),
    delta: z.object({ stop_reason: z.string().nullish() }),
    usage: z.unknown().optional(),
  }),
]);

/** One reply of the Messages API, from a stream or all at once. */
export class MessageReply {
  stopReason: string | null = null;
  /** The output tokens are known only once the reply `isComplete`. */
  usage: Usage | null = null;
  isComplete = false;
  characters = 0;
  readonly #stream = new MessageStream();
  readonly #checkModel: (answered: string) => void;
  readonly #onEvent: (event: ReplyEvent) => void;
  #whole: Block[] | null = null;

  constructor(checkModel: (answered: string) => void, onEvent: (event: ReplyEvent) => void = () => {}) {
    [this.#checkModel, this.#onEvent] = [checkModel, onEvent];
  }

  /** The API refuses to be sent an empty text. */
  get content(): Block[] {
    return (this.#whole ?? this.#stream.content).filter(({ type, text }) => type !== "text" || text);
  }

  add(given: unknown): void {
    const { data: event } = messageEvent.safeParse(given);
    if (event?.type === "message_start") {
      this.usage = usageIn(event.message);
      this.#checkModel(event.message.model);
    } else if (event) {
      this.usage = mergeUsage(this.usage, event.usage);
      [this.stopReason, this.isComplete] = [event.delta.stop_reason ?? null, true];
    }
    for (const part of this.#stream.add(given)) {
      this.characters += charactersIn(part);
      this.#onEvent(part);
    }
  }

  addWhole(given: unknown): void {
    const { data } = message.safeParse(given);
    [this.usage, this.isComplete] = [usageIn(Object(given)), true];
    if (!data) throw new UnscorableError("the server's reply is not a message. Check the base URL.");
    this.#checkModel(data.model);
    [this.#whole, this.stopReason] = [data.content, data.stop_reason ?? null];
    for (const part of data.content.flatMap(eventsOf)) this.#onEvent(part);
  }
}
