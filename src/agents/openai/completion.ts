// One reply of the Chat Completions API, put together from its chunks. A whole one is a single chunk.
import { z } from "zod";
import { tryParseJson } from "../../util/objects.js";
import type { Usage } from "../prices.js";
import { charactersIn, partialCall, type ReplyEvent, wholeCall } from "../trial/reply.js";
import { ThinkTagParser } from "./think-tags.js";

/** A chunk may have other fields, which the server would not take back. */
const MESSAGE_FIELDS = /content|refusal|reasoning|thinking/;

const text = z.string().nullish();
const callPart = z.looseObject({
  index: z.number().nullish(),
  id: text,
  // Some servers give the arguments as an object.
  function: z.looseObject({ name: text, arguments: z.unknown().optional() }).default({}),
});
// Loose, since a reasoning model needs its own fields back in the next turn.
const part = z.looseObject({ content: text, refusal: text, tool_calls: z.array(callPart).nullish() });
export const chunk = z.object({
  model: text,
  system_fingerprint: z.unknown().optional(),
  choices: z
    .array(z.object({ delta: part.nullish(), message: part.nullish(), finish_reason: text }))
    .nullish(),
  usage: z
    .object({ prompt_tokens: z.number().nonnegative(), completion_tokens: z.number().nonnegative() })
    .nullish()
    .catch(null),
});

export type Chunk = z.infer<typeof chunk>;
export type Part = z.infer<typeof part>;

export interface ToolCall {
  id?: string | null | undefined;
  function: { name: string; arguments: unknown };
  [field: string]: unknown;
}

export interface Message {
  content?: string | null;
  refusal?: string | null;
  tool_calls?: ToolCall[];
  [field: string]: unknown;
}

export interface Request {
  messages: (Message & { role: string })[];
  [field: string]: unknown;
}

export class Completion {
  readonly message: Message = { content: null };
  reason: string | null = null;
  usage: Usage | null = null;
  server: unknown = null;
  characters = 0;
  readonly #calls = new Map<number | null | undefined, ToolCall>();
  readonly #tags = new ThinkTagParser();

  /** Gives what the chunk adds. */
  add({ choices, usage, system_fingerprint: server }: Chunk): ReplyEvent[] {
    const { delta, message, finish_reason: reason } = choices?.[0] ?? {};
    this.server = server ?? this.server;
    this.reason = reason || this.reason;
    if (usage) this.usage = { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens };
    const { tool_calls: calls, role: _, ...fields } = delta ?? message ?? {};
    for (const [name, value] of Object.entries(fields))
      if (!delta || MESSAGE_FIELDS.test(name)) this.message[name] = append(this.message[name], value);
    const reasoning = fields.reasoning_content || fields.reasoning;
    const events: ReplyEvent[] = [
      ...(typeof reasoning === "string" && reasoning ? [{ type: "thinking" as const, text: reasoning }] : []),
      ...this.#tags.add(fields.content ?? "", Boolean(reason)),
      ...(calls ?? []).flatMap((call) => this.#addCall(call, Boolean(reason))),
    ];
    for (const event of events) this.characters += charactersIn(event);
    return events;
  }

  #addCall({ index, function: given, ...rest }: z.infer<typeof callPart>, isLast: boolean): ReplyEvent[] {
    this.message.tool_calls ??= [];
    const all = this.message.tool_calls;
    let call = this.#calls.get(index);
    // Some servers give every call the same index, or none.
    if (
      !call ||
      (given.name && call.function.name && (rest.id ? rest.id !== call.id : typeof index !== "number"))
    ) {
      call = { type: "function", function: { name: "", arguments: "" } };
      this.#calls.set(index, call);
      all.push(call);
    }
    Object.assign(call, Object.fromEntries(Object.entries(rest).filter(([, value]) => value)));
    call.function.name ||= given.name ?? "";
    call.function.arguments = append(call.function.arguments, given.arguments);
    const [id, { name, arguments: input }] = [String(all.lastIndexOf(call)), call.function];
    if (typeof input !== "string") return [wholeCall(id, name, input)];
    const whole = isLast && tryParseJson(input);
    return whole ? [wholeCall(id, name, whole)] : partialCall(id, name, input);
  }
}

/** Texts and lists come in pieces. */
function append(before: unknown, more: unknown): unknown {
  if (typeof before === "string" && typeof more === "string") return before + more;
  return Array.isArray(before) && Array.isArray(more) ? [...before, ...more] : (more ?? before);
}
