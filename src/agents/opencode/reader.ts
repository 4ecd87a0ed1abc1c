// Reads `opencode run --format json --print-logs`.

import { z } from "zod";
import { BusyError } from "../../core/errors.js";
import { refusalError } from "../failures.js";
import type { Reader } from "../harness/adapter.js";
import { asSentence, failure, fieldText, textSignals, toolSignals } from "../harness/adapter-parts.js";

const LOGIN_CURE = 'Run "opencode auth login", or check the provider\'s key.';

const line = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal("tool_use"),
    part: z.object({
      tool: z.string(),
      state: z.object({ input: z.object({ name: fieldText, filePath: fieldText, command: fieldText }) }),
    }),
  }),
  z.object({ type: z.literal("step_finish"), part: z.object({ reason: z.string() }) }),
  z.object({
    type: z.literal("error"),
    error: z.object({
      name: z.string(),
      data: z.object({ message: fieldText, statusCode: z.number().optional() }).optional(),
    }),
  }),
]);

export function opencodeReader(): Reader {
  let [calledTool, retries, logged] = [false, 0, ""];
  return {
    event(given) {
      const { data } = line.safeParse(given);
      if (!data) return [];
      if (data.type === "text") return textSignals(data.part.text);
      if (data.type === "tool_use") {
        const {
          tool,
          state: { input },
        } = data.part;
        calledTool = true;
        return toolSignals({
          skill: tool === "skill" && input.name,
          file: tool === "read" && input.filePath,
          command: input.command,
        });
      }
      if (data.type === "error") {
        const { name, data: { message = name, statusCode } = {} } = data.error;
        const said = `OpenCode said: ${asSentence(`${message} ${statusCode ? "" : logged}`.trim())}`;
        const status =
          statusCode ??
          (name === "ProviderAuthError" ? 401 : /ModelNotFound|Model not found/.test(said) ? 404 : 0);
        return failure(refusalError({ status, message: said, loginCure: LOGIN_CURE }));
      }
      const { reason } = data.part;
      if (reason !== "stop" && reason !== "tool-calls")
        return failure(new Error(`the model's reply was not finished (finish reason: ${reason})`));
      // Some servers end a reply that calls a tool with "stop".
      const type = calledTool || reason === "tool-calls" ? "turn" : "end";
      [calledTool, retries] = [false, 0];
      return [{ type }];
    },
    // It tries a busy or unreachable server again and again, and says so only in its log.
    errorLine(text) {
      logged = /\berror(?:\.error)?="([^"]*)"/.exec(text)?.[1] ?? logged;
      return /message="stream error"/.test(text) && ++retries > 1
        ? failure(new BusyError(`OpenCode said: ${logged.slice(0, 400)}`, null))
        : [];
    },
  };
}
