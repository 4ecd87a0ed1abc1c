import type Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { serverSuffix } from "../billing.js";
import type { Chat, Connection } from "../chat/chat.js";
import { PING } from "../json-answer.js";
import { halvePrice } from "../prices.js";
import type { Batching } from "./batches.js";
import { AnthropicClient } from "./client.js";

export const DEFAULT_MODEL = "claude-sonnet-5-6";
const NO_KEY =
  "ANTHROPIC_API_KEY is not set. Set it to use the Anthropic API, or use a subscription with --agent claude.";

export function anthropicChat(given: Connection, batching: Batching | null): Chat {
  const connection = batching ? { ...given, price: given.price && halvePrice(given.price) } : given;
  const client = new AnthropicClient(connection, batching);
  return {
    name: "anthropic",
    connection,
    serverDetails: null,
    batched: batching !== null,
    status: connection.apiKey
      ? {
          version: null,
          billing: `the API key in ANTHROPIC_API_KEY${serverSuffix(connection.baseUrl)}${batching ? ", in batches at half price" : ""}`,
          problem: null,
        }
      : { version: null, billing: null, problem: NO_KEY },
    checkServer: (signal) => client.checkModel(signal),
    converse(query, context, trial) {
      const tools = context.tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
      const system = context.system.map(
        (text, index, { length }): Anthropic.TextBlockParam => ({
          type: "text",
          text,
          ...(index === length - 1 && { cache_control: { type: "ephemeral" } }),
        }),
      );
      const messages: Anthropic.MessageParam[] = [{ role: "user", content: query }];
      return {
        async next(call, listener) {
          const content = await client.send({ system, tools, messages }, call, listener, trial);
          // Thinking alone is no answer.
          if (!content.some(({ type, text }) => type === "tool_use" || text?.trim())) return null;
          messages.push({ role: "assistant", content: content as Anthropic.ContentBlockParam[] });
          return content.flatMap(({ type, id = "", name = "", input }) =>
            type === "tool_use" ? { id, name, input } : [],
          );
        },
        addToolResults(results) {
          const content = results.map(({ id, text, failed }) => ({
            type: "tool_result" as const,
            tool_use_id: id,
            content: text,
            ...(failed && { is_error: true }),
          }));
          messages.push({ role: "user", content });
        },
      };
    },
    async complete({ system, prompt, schema }, call) {
      const content = await client.send(
        {
          system,
          messages: [{ role: "user", content: prompt }],
          output_config: { format: zodOutputFormat(schema) },
        },
        call,
      );
      return content.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join("");
    },
    ping: (call) => client.ping({ messages: [{ role: "user", content: PING.text }] }, PING.tokens, call),
  };
}
