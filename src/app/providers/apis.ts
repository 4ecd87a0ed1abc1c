import type { Batching } from "../../agents/anthropic/batches.js";
import type { Chat } from "../../agents/chat/chat.js";
import type { Price } from "../../agents/prices.js";
import { InputError } from "../../core/errors.js";
import type { ApiName } from "../../core/provider-names.js";
import type { Environment } from "../../io/environment.js";
import type { Redact } from "../../util/secrets.js";
import { variable } from "../environment.js";
import type { ProviderChoice } from "./choices.js";

interface ApiContext {
  env: Environment;
  redact: Redact;
  price: Price | null;
  /** Null if nothing may be called. */
  signal: AbortSignal | null;
  batching: Batching | null;
  warn(message: string): void;
}

export async function createChat(
  api: ApiName,
  { model, baseUrl }: ProviderChoice,
  context: ApiContext,
): Promise<Chat> {
  const { env, redact } = context;
  const server = { apiKey: variable(env, `${api.toUpperCase()}_API_KEY`), baseUrl, env, redact };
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
