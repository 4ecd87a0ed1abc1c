// Reads `gemini -o stream-json`.

import { z } from "zod";
import { UsageLimitError } from "../../core/errors.js";
import type { AgentEvent, OutputReader } from "../harness/adapter.js";
import { failureEvents, optionalText } from "../harness/adapter-helpers.js";
import { classifyHttpError, unreachableError } from "../model-errors.js";
import { wholeCall } from "../trial/reply.js";

export const LOGIN_CURE =
  "Set GEMINI_API_KEY, or use Vertex AI. A Google login works only with a company's Gemini Code Assist licence.";
export const NO_KEY = /must specify the GEMINI_API_KEY/;
/** Google no longer serves individuals' accounts. */
const NO_PLAN = /IneligibleTierError|no longer supported for Gemini Code Assist/;
/** It shows a call only when that is whole, and no thinking. */
const NEXT_REPLY: AgentEvent[] = [{ type: "reply" }, { type: "unseen" }];

const STATUS_OF_ERROR = { TerminalQuotaError: 402, RetryableQuotaError: 429, ModelNotFoundError: 404 };

const line = z.discriminatedUnion("type", [
  z.object({ type: z.literal("init"), model: z.string() }),
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.unknown(),
  }),
  z.object({ type: z.literal("tool_result"), tool_id: z.string(), output: optionalText }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({
    type: z.literal("result"),
    status: z.string(),
    error: z.object({ message: z.string() }).optional(),
  }),
]);

export function geminiReader(): OutputReader {
  const running = new Set<string>();
  let [errorText, status, answered] = ["", 0, false];
  return {
    event(given) {
      const { data } = line.safeParse(given);
      switch (data?.type) {
        case "init":
          return [{ type: "model", name: data.model }, { type: "unseen" }];
        case "message":
          answered ||= data.content.trim() !== "";
          return [{ type: "text", text: data.content }];
        case "tool_use":
          running.add(data.tool_id);
          return [wholeCall(data.tool_id, data.tool_name, data.parameters)];
        case "tool_result":
          answered = false;
          running.delete(data.tool_id);
          return [
            { type: "tool-output", text: data.output ?? "" },
            ...(running.size === 0 ? [{ type: "turn" as const }, ...NEXT_REPLY] : []),
          ];
        case "error":
          errorText = data.message;
          return [];
        case "result":
          // It also calls it a success when it has stopped a loop, or when a reply to a tool was blocked or lost.
          if (data.status !== "success" || errorText)
            return failureEvents(
              classifyError(data.error?.message ?? (errorText || "it gave no reason"), status),
            );
          return answered
            ? [{ type: "end" }]
            : failureEvents(new Error("the model's reply was empty or blocked"));
        default:
          return [];
      }
    },
    // Its events leave out the status.
    errorLine(text): AgentEvent[] {
      if (NO_PLAN.test(text) || NO_KEY.test(text)) return failureEvents(classifyError(text, 401));
      if (text.startsWith("Error when talking")) {
        const named = Object.entries(STATUS_OF_ERROR).find(([name]) => text.includes(name))?.[1];
        status = named ?? Number(/"code": ?(\d{3})/.exec(text)?.[1] ?? 0);
      }
      return [];
    },
  };
}

function classifyError(errorText: string, status: number): Error {
  const message = `Gemini CLI said: ${errorText.slice(0, 400)}`;
  if (status === 402) return new UsageLimitError(message);
  if (/API key not valid/.test(errorText) || NO_PLAN.test(errorText) || NO_KEY.test(errorText))
    return classifyHttpError({ status: 401, message, loginCure: LOGIN_CURE });
  if (/fetch failed/.test(errorText)) return unreachableError("Gemini CLI's server", errorText);
  return classifyHttpError({ status, message, loginCure: LOGIN_CURE });
}
