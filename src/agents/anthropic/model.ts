import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { LanguageModel } from "../../core/ports.js";
import { excerpt } from "../../core/text.js";
import { Client, type Connection } from "./client.js";

const LOGIN_TOKENS = 16;

export function anthropicModel(connection: Connection): LanguageModel {
  const client = new Client(connection);
  return {
    priceOf: (input, output) => client.priceOf(input, output),
    // Listing the models would be free, but would not show an empty balance.
    async checkLogin(call) {
      await client.post({ messages: [{ role: "user", content: "Say OK." }] }, LOGIN_TOKENS, call);
    },
    async ask({ system, prompt, schema }, call) {
      const { content } = await client.send(
        {
          system,
          messages: [{ role: "user", content: prompt }],
          output_config: { format: zodOutputFormat(schema) },
        },
        call,
      );
      const text = connection.redact(
        content.flatMap((block) => (block.type === "text" ? block.text : [])).join(""),
      );
      try {
        return schema.parse(JSON.parse(text));
      } catch {
        throw new Error(`expected JSON in the shape asked for, but the model wrote ${excerpt(text, 120)}`);
      }
    },
  };
}
