import type { z } from "zod";
import { excerpt } from "../util/text.js";

/** The smallest request that is paid for, to check a login. */
export const PING = { text: "Say OK.", tokens: 16 };

/** The JSON in a model's reply. A model that is not held to the shape may add thinking, a fence or a greeting. */
export function parseJsonAnswer<Answer>(text: string, schema: z.ZodType<Answer>): Answer {
  const visible = text.replace(/^\s*<think>.*?<\/think>/s, "");
  try {
    return schema.parse(JSON.parse(visible.slice(visible.indexOf("{"), visible.lastIndexOf("}") + 1)));
  } catch {
    throw new Error(`expected JSON in the shape asked for, but the model wrote ${excerpt(text, 120)}`);
  }
}
