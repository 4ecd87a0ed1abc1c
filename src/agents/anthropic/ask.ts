import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { AskModel } from "../../core/ports.js";
import { excerpt } from "../../core/text.js";
import { type Connection, connect } from "./client.js";

export function askAnthropic(connection: Connection): AskModel {
  const send = connect(connection);
  return async ({ system, prompt, schema, signal }) => {
    const { content } = await send(
      {
        system,
        messages: [{ role: "user", content: prompt }],
        output_config: { format: zodOutputFormat(schema) },
      },
      signal,
    );
    const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("");
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw new Error(`expected JSON in the shape asked for, but the model wrote ${excerpt(text, 120)}`);
    }
  };
}
