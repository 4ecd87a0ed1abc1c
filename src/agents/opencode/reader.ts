// Reads `opencode run --format json --print-logs`, and what our plugin adds to that.

import { z } from "zod";
import { BusyError, FatalAgentError } from "../../core/errors.js";
import type { AgentEvent, OutputReader } from "../harness/adapter.js";
import { asSentence, failureEvents, optionalText } from "../harness/adapter-helpers.js";
import { classifyHttpError, unfinishedError } from "../model-errors.js";
import { wholeCall } from "../trial/reply.js";

const LOGIN_CURE = 'Run "opencode auth login", or check the provider\'s key.';
const NO_PLUGIN =
  "OpenCode did not load triggerfit's plugin, which guards its shell and reads its replies. Start it without --pure.";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["step-start", "text", "reasoning"]), id: z.string() }),
  z.object({
    type: z.literal("tool"),
    tool: z.string(),
    callID: z.string(),
    state: z.object({ status: z.string(), input: z.unknown().optional(), output: optionalText }),
  }),
  z.object({ type: z.literal("step-finish"), reason: z.string() }),
]);
const line = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["plugin", "step_start"]) }),
  z.object({ type: z.literal("message.part.updated"), properties: z.object({ part }) }),
  z.object({
    type: z.literal("message.part.delta"),
    properties: z.object({ partID: z.string(), delta: z.string() }),
  }),
  z.object({
    type: z.literal("error"),
    error: z.object({
      name: z.string(),
      data: z.object({ message: optionalText, statusCode: z.number().optional() }).optional(),
    }),
  }),
]);

export function opencodeReader(): OutputReader {
  let [hasPlugin, calledTool, retries, logged] = [false, false, 0, ""];
  const kinds = new Map<string, string>();

  const eventsOf = (given: z.infer<typeof part>): AgentEvent[] => {
    if (given.type === "tool") {
      const { status, input, output = "" } = given.state;
      const call = wholeCall(given.callID, given.tool, input);
      calledTool = true;
      if (status === "pending") return [{ ...call, isWhole: false }, { type: "unseen" }];
      return [call, { type: "tool-output", text: output }];
    }
    if (given.type !== "step-finish") {
      const isNew = !kinds.has(given.id);
      kinds.set(given.id, given.type);
      if (!isNew || given.type === "text") return [];
      return [given.type === "step-start" ? { type: "reply" } : { type: "thinking", text: "" }];
    }
    const { reason } = given;
    if (reason !== "stop" && reason !== "tool-calls")
      return failureEvents(unfinishedError("finish reason", reason));
    // Some servers end a reply that calls a tool with "stop".
    const type = calledTool || reason === "tool-calls" ? "turn" : "end";
    [calledTool, retries] = [false, 0];
    return [{ type }];
  };

  return {
    event(given) {
      const { data } = line.safeParse(given);
      switch (data?.type) {
        case "plugin":
          hasPlugin = true;
          return [];
        case "step_start":
          return hasPlugin ? [] : failureEvents(new FatalAgentError(NO_PLUGIN));
        case "message.part.updated":
          return eventsOf(data.properties.part);
        case "message.part.delta":
          return kinds.get(data.properties.partID) === "text"
            ? [{ type: "text", text: data.properties.delta }]
            : [];
        case "error": {
          const { name, data: { message = name, statusCode } = {} } = data.error;
          const errorText = `OpenCode said: ${asSentence(`${message} ${statusCode ? "" : logged}`.trim())}`;
          const status =
            statusCode ??
            (name === "ProviderAuthError" ? 401 : /ModelNotFound|Model not found/.test(errorText) ? 404 : 0);
          return failureEvents(classifyHttpError({ status, message: errorText, loginCure: LOGIN_CURE }));
        }
        default:
          return [];
      }
    },
    // It tries a busy or unreachable server again and again, and says so only in its log.
    errorLine(text) {
      logged = /\berror(?:\.error)?="([^"]*)"/.exec(text)?.[1] ?? logged;
      return /message="stream error"/.test(text) && ++retries > 1
        ? failureEvents(new BusyError(`OpenCode said: ${logged.slice(0, 400)}`, null))
        : [];
    },
  };
}
