// What the Messages API and the Chat Completions API have in common.

import type { z } from "zod";
import type { Call, ProviderStatus } from "../../core/ports.js";
import type { Environment } from "../../io/environment.js";
import { REDACTED, type Redact } from "../../util/secrets.js";
import type { Price } from "../prices.js";
import type { ReplyEvent } from "../trial/reply.js";

/** Far more than any reply needs. A server that sends without end must not use up the memory. */
export const MAX_REPLY_BYTES = 20_000_000;

export interface Connection {
  apiKey: string | undefined;
  baseUrl: string | undefined;
  /** For the proxy variables. */
  env: Environment;
  model: string;
  price: Price | null;
  redact: Redact;
}

export interface Tool {
  name: string;
  description: string;
  parameters: { type: "object"; properties: object; required: string[] };
}

/** What the model is shown beside the query. */
export interface ChatContext {
  /** The last part is cached, with all before it. */
  system: readonly string[];
  tools: readonly Tool[];
  /** The tools whose calls are measured. */
  watched: readonly string[];
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  id: string;
  text: string;
  failed: boolean;
}

/** Gets the events of a reply while it is written, or all at once from a server that does not stream. */
export interface ReplyListener {
  onEvent(event: ReplyEvent): void;
  /** Aborts when the rest of the reply is not wanted. */
  stop: AbortSignal;
}

/** One trial's messages. A request that fails adds none, so it can be sent again. */
interface Conversation {
  /** The calls in the model's next reply, or null if that is empty. It throws if the reply is cut short. */
  next(call: Call, listener?: ReplyListener): Promise<ToolCall[] | null>;
  addToolResults(results: readonly ToolResult[]): void;
}

export interface Chat {
  name: string;
  connection: Connection;
  /** What the server says about the model. It is part of the fingerprint. */
  serverDetails: unknown;
  status: ProviderStatus;
  /** Why the server would refuse the key or the model, or null. It costs nothing. */
  checkServer(signal: AbortSignal): Promise<string | null>;
  /** Whether its requests wait to be sent together. */
  batched?: boolean;
  /** `trial` tells apart the trials that open with the same request. */
  converse(query: string, context: ChatContext, trial: string): Conversation;
  /** The text of a whole reply, which was asked to be JSON of that shape. */
  complete(question: { system: string; prompt: string; schema: z.ZodType }, call: Call): Promise<string>;
  /** The smallest request that is paid for. Listing the models would be free, but would not show an empty balance. */
  ping(call: Call): Promise<void>;
}

export function isEventStream(contentType: unknown): boolean {
  return /^text\/event-stream/i.test(String(contentType));
}

/** A proxy may echo the key, and this text is saved with the run. */
export function redactServerText(
  { apiKey, redact }: Pick<Connection, "apiKey" | "redact">,
  text: string,
): string {
  return redact(apiKey ? text.replaceAll(apiKey, REDACTED) : text).slice(0, 400);
}
