import type { Batching } from "../../agents/anthropic/batches.js";
import type { Chat } from "../../agents/chat/chat.js";
import type { Price } from "../../agents/prices.js";
import { InputError } from "../../core/errors.js";
import type { ApiName } from "../../core/provider-names.js";
import { redact, userEnvironment, variable } from "../environment.js";
import type { Choice } from "./choices.js";

interface ApiContext {
  price: Price | null;
  /** Null if nothing may be called. */
  signal: AbortSignal | null;
  batching: Batching | null;
  warn(message: string): void;
}

export async function chatFor(api: ApiName, { model, baseUrl }: Choice, context: ApiContext): Promise<Chat> {
  const server = {
    apiKey: variable(`${api.toUpperCase()}_API_KEY`),
    baseUrl,
    env: userEnvironment().env,
    redact,
  };
  if (api === "openai")
    return (await import("../../agents/openai/connect.js")).connect(server, model, context);
  const { DEFAULT_MODEL, anthropicChat } = await import("../../agents/anthropic/chat.js");
  const { listPriceOf } = await import("../../agents/prices.js");
  const name = model ?? DEFAULT_MODEL;
  return anthropicChat(
    { ...server, model: name, price: context.price ?? listPriceOf(name) },
    context.batching,
  );
}

export function checkUrl(url: string, source: string): void {
  if (/^https?:\/\//.test(url) && URL.canParse(url)) return;
  throw new InputError(`The base URL in ${source} is not valid. Write it as https://host.`);
}
