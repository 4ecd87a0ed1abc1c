import { Console } from "node:console";
import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { FatalAgentError, messageOf } from "../../core/errors.js";

export const DEFAULT_MODEL = "claude-sonnet-5-6";

// Thinking counts against this, and a reply that is cut off cannot be scored.
const MAX_TOKENS = 16_000;
const FINISHED = ["end_turn", "tool_use", "stop_sequence"];
const CURES: Record<number, string> = {
  401: "Check ANTHROPIC_API_KEY.",
  402: "Check the account's balance.",
  403: "Check that the key may use this model.",
  404: "Check the model's name and the base URL.",
};

export interface Connection {
  apiKey: string;
  baseUrl: string | undefined;
  model: string;
}

export type Request = Omit<Anthropic.MessageCreateParamsNonStreaming, "model" | "max_tokens">;

/** Gives a whole reply from the model that was asked, or throws. */
export type Send = (request: Request, signal: AbortSignal) => Promise<Anthropic.Message>;

export function connect({ apiKey, baseUrl, model }: Connection): Send {
  // With a key given, the SDK looks for no other credentials. Its log must stay out of `--json`.
  const client = new Anthropic({ apiKey, baseURL: baseUrl ?? null, logger: new Console(process.stderr) });
  return async (request, signal) => {
    const reply = await client.messages
      .create({ ...request, model, max_tokens: MAX_TOKENS }, { signal })
      .catch((error: unknown) => {
        throw explained(error, apiKey);
      });
    if (!Array.isArray(reply?.content))
      throw new Error("the server's reply is not a message. Check the base URL.");
    if (family(reply.model) !== family(model)) {
      throw new Error(`${reply.model} answered in place of ${model}. To use that model, ask for it by name.`);
    }
    if (!FINISHED.includes(reply.stop_reason ?? "")) {
      throw new Error(`the model's reply was not finished (stop reason: ${reply.stop_reason})`);
    }
    return reply;
  };
}

/** An alias is answered under its dated id, and a gateway may add a prefix. */
function family(model: string): string {
  return String(model).replace(/^.*\/|-(?:\d{8}|latest)$/g, "");
}

function explained(error: unknown, apiKey: string): Error {
  // A proxy may echo the key, and this text is saved with the run.
  const text = messageOf(error).replaceAll(apiKey, "[key]").slice(0, 400);
  if (error instanceof APIConnectionError) {
    return new Error(`the Anthropic API could not be reached (${text}) Check the network and the base URL.`);
  }
  const status = error instanceof APIError ? error.status : undefined;
  const cure = CURES[status === 400 && /credit balance/i.test(text) ? 402 : (status ?? 0)];
  return cure
    ? new FatalAgentError(`the Anthropic API answered ${text} ${cure}`)
    : new Error(`the request to the Anthropic API failed: ${text}`);
}
