import { InputError } from "../../core/errors.js";
import type { Chat } from "../chat/chat.js";
import type { Price } from "../prices.js";
import { openaiChat } from "./chat.js";
import type { Server } from "./http.js";
import { servedModels } from "./models.js";

const NAMES_LISTED = 8;

/** Finds out which model is meant. Without `signal`, the server is not asked. */
export async function connect(
  server: Server,
  wanted: string | undefined,
  { price, signal, warn }: { price: Price | null; signal: AbortSignal | null; warn(message: string): void },
): Promise<Chat> {
  if (!server.baseUrl && !server.apiKey) {
    throw new InputError(
      "openai needs a server. Give --base-url, as in http://127.0.0.1:8080/v1, or set OPENAI_API_KEY.",
    );
  }
  const answer = signal ? await servedModels(server, signal) : [];
  const served = answer instanceof Error ? [] : answer;
  const only = served.length === 1 ? served[0] : undefined;
  const model = wanted ?? only?.id;
  if (model === undefined) {
    const names = served.slice(0, NAMES_LISTED).map(({ id }) => id);
    const known =
      answer instanceof Error
        ? `, since ${answer.message}`
        : names.length > 0
          ? `. The server has ${names.join(", ")}.`
          : ".";
    throw new InputError(
      `openai needs a model, as in openai:MODEL or with --model (as a proposer, --proposer-model)${known}`,
    );
  }
  // Ollama lists a name with the tag that it implies.
  const named = served.find(({ id }) => id === model || id === `${model}:latest`);
  // llama.cpp answers any name with the model that it has loaded.
  if (only && !named) warn(`The server has only the model ${only.id}, which may answer for ${model}.`);
  return openaiChat({ ...server, model, price }, only ?? named ?? null);
}
