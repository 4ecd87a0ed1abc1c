// Reads `copilot --output-format json`, and holds each reply against Copilot CLI's log.
import { join } from "node:path";
import { FatalAgentError } from "../../core/errors.js";
import type { AgentEvent, OutputReader, SessionSetup } from "../harness/adapter.js";
import { failureEvents } from "../harness/adapter-helpers.js";
import { unfinishedError } from "../model-errors.js";
import { createModelCheck } from "../model-names.js";
import { type CallEvent, partialCall, wholeCall } from "../trial/reply.js";
import { requestError, startError } from "./errors.js";
import { type OutputLine, outputLine } from "./output.js";
import { followReplyLog, LOG_FOLDER, type LoggedReply } from "./reply-log.js";

/** A reply's pieces wait this long for its end, where the log may show that another model wrote them. */
const HOLD_MS = 500;
const LOG_TIMEOUT_MS = 20_000;
const NO_LOG =
  "This version of Copilot CLI does not log how a reply ended, so triggerfit cannot score it. Use the tested version.";

export function copilotReader(query: string, { root }: Pick<SessionSetup, "root">): OutputReader {
  const loggedReplyOf = followReplyLog(join(root, LOG_FOLDER));
  const translate = createTranslator(query);
  const waiting: { line: OutputLine; since: number }[] = [];

  const release = (): AgentEvent[] => {
    const events: AgentEvent[] = [];
    for (let [first] = waiting; first; [first] = waiting) {
      const end = waiting.map(({ line }) => line).find((line) => line.type === "model.call_finished");
      const logged = end && loggedReplyOf(end.data.turnId);
      const waitedMs = Date.now() - first.since;
      if (end?.data.outcome === "success" && !logged) {
        const hasExited = waiting.at(-1)?.line.type === "result";
        if (hasExited || waitedMs > LOG_TIMEOUT_MS)
          events.push(...failureEvents(new FatalAgentError(NO_LOG)));
        break;
      }
      if (!end && first.line.type.endsWith("_delta") && waitedMs < HOLD_MS) break;
      events.push(...translate(first.line, logged));
      waiting.shift();
    }
    return events;
  };

  return {
    event(given) {
      const { data: line } = outputLine.safeParse(given);
      if (line) waiting.push({ line, since: Date.now() });
      return release();
    },
    poll: release,
    errorLine(text) {
      const error = startError(text);
      return error ? failureEvents(error) : [];
    },
  };
}

/** Gives a function that turns each line into events. `logged` is the reply that it is part of, if that has ended. */
function createTranslator(
  query: string,
): (line: OutputLine, logged: LoggedReply | undefined) => AgentEvent[] {
  const calls = new Map<string, { tool: string; json: string }>();
  let text = "";
  let checks: Record<"asked" | "answered", (model: string) => void> | undefined;

  const eventsOf = (line: OutputLine, logged: LoggedReply | undefined): AgentEvent[] => {
    if (logged?.model) checks?.answered(logged.model);
    switch (line.type) {
      // In a user's session, "/name" loads the skill. Here it only reaches the model as text.
      case "session.skills_loaded":
        return line.data.skills
          .filter(({ name, userInvocable }) => userInvocable && query.trim().split(/\s/, 1)[0] === `/${name}`)
          .map(({ name }) => ({ type: "skill", name }));
      case "session.tools_updated": {
        const { model } = line.data;
        checks ??= { asked: createModelCheck(model), answered: createModelCheck(model) };
        return [{ type: "model", name: model }];
      }
      case "model.call_start":
        checks?.asked(line.data.model);
        calls.clear();
        text = "";
        return [];
      case "assistant.reasoning_delta":
        return [{ type: "thinking", text: line.data.deltaContent }];
      case "assistant.message_delta":
        text += line.data.deltaContent;
        return [{ type: "text", text: line.data.deltaContent }];
      case "assistant.tool_call_delta": {
        const { toolCallId: id, toolName = "", inputDelta } = line.data;
        const { tool, json } = calls.get(id) ?? { tool: "", json: "" };
        const call = { tool: tool || toolName, json: json + inputDelta };
        calls.set(id, call);
        return partialCall(id, call.tool, call.json).map(withUsualFields);
      }
      // It would try again by itself, for minutes.
      case "model.call_failure": {
        const { errorMessage = "it gave no reason", statusCode, failureKind } = line.data;
        return failureEvents(requestError(errorMessage, statusCode, failureKind === "transport"));
      }
      // After a cut it would ask the model to go on, in its own words.
      case "model.call_finished":
        return logged?.finishReason === "stop" || logged?.finishReason === "tool_calls"
          ? []
          : failureEvents(unfinishedError("finish reason", logged?.finishReason ?? line.data.outcome));
      // The whole reply, for a server that does not stream, and for a call that is too long to read in pieces.
      case "assistant.message": {
        const { content, toolRequests } = line.data;
        const unseen: AgentEvent[] = text === "" && content !== "" ? [{ type: "text", text: content }] : [];
        text ||= content;
        for (const { toolCallId, name } of toolRequests) calls.set(toolCallId, { tool: name, json: "" });
        return [
          ...unseen,
          ...toolRequests.map((call) =>
            withUsualFields(wholeCall(call.toolCallId, call.name, call.arguments)),
          ),
        ];
      }
      case "tool.execution_complete":
        return [{ type: "tool-output", text: line.data.result?.content ?? "" }];
      case "assistant.turn_end":
        if (calls.size > 0) return [{ type: "turn" }, { type: "reply" }];
        return text.trim() === ""
          ? failureEvents(new Error("the model's reply was empty"))
          : [{ type: "end" }];
      case "session.error":
        return failureEvents(requestError(line.data.message, line.data.statusCode));
      default:
        return [];
    }
  };

  return (line, logged) => {
    try {
      return eventsOf(line, logged);
    } catch (error) {
      return failureEvents(error as Error);
    }
  };
}

/** Gives a `view` the fields that the other programs' tools for reading have. */
function withUsualFields(call: CallEvent): CallEvent {
  if (call.tool !== "view") return call;
  const { path, view_range: range } = call.input;
  const last = Array.isArray(range) && range[1] > 0 ? range[1] : undefined;
  return { ...call, input: { file_path: path, end_line: last } };
}
