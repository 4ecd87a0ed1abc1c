// Reads `claude -p --output-format stream-json --include-partial-messages`.

import { z } from "zod";
import { FinalError, UsageLimitError } from "../../core/errors.js";
import { contentBlock, eventsOf, MessageStream } from "../anthropic/message-stream.js";
import type { AgentEvent, OutputReader, SessionSetup } from "../harness/adapter.js";
import { asSentence, failureEvents, optionalText as text } from "../harness/adapter-helpers.js";
import {
  classifyHttpError,
  streamInterruptedError,
  unfinishedError,
  unreachableError,
} from "../model-errors.js";
import { familyOf } from "../model-names.js";
import { mergeUsage, type Usage, usageIn } from "../prices.js";
import { LOGIN_CURE } from "./login.js";
import { commandIn } from "./names.js";

const FINISHED = ["end_turn", "tool_use", "stop_sequence", "pause_turn"];
/** Claude Code's own first wait before a retry is shorter than this, so a longer one was named by the server. */
const OWN_WAIT_MS = 1000;

const message = z.object({
  id: z.string(),
  model: z.string(),
  usage: z.unknown().optional(),
  content: z.array(contentBlock),
});
const line = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("system"),
    subtype: z.string(),
    model: text,
    content: text,
    slash_commands: z.array(z.string()).optional(),
    skills: z.array(z.string()).optional(),
    error_status: z.number().nullish(),
    retry_delay_ms: z.number().optional(),
  }),
  z.object({ type: z.literal("assistant"), message, parent_tool_use_id: text, error: text }),
  z.object({ type: z.literal("user"), message: z.object({ content: z.array(contentBlock) }) }),
  z.object({
    type: z.literal("stream_event"),
    parent_tool_use_id: text,
    event: z.discriminatedUnion("type", [
      z.object({ type: z.literal("message_start"), message }),
      z.looseObject({ type: z.enum(["content_block_start", "content_block_delta", "content_block_stop"]) }),
      z.object({
        type: z.literal("message_delta"),
        delta: z.object({ stop_reason: text }),
        usage: z.record(z.string(), z.unknown()).default({}),
      }),
    ]),
  }),
  z.object({
    type: z.literal("result"),
    subtype: z.string(),
    is_error: z.boolean(),
    result: text,
    terminal_reason: text,
    api_error: text,
    api_error_status: z.number().nullish(),
    modelUsage: z.record(z.string(), z.unknown()).optional(),
  }),
]);

type Line = z.infer<typeof line>;
type Message = z.infer<typeof message>;

export function claudeReader(query: string, { skills }: Pick<SessionSetup, "skills">): OutputReader {
  const skillNamesModel = skills.some(({ source }) => /^model:/m.test(source.text));
  let asked = "";
  let reply: Message | null = null;
  let stream = new MessageStream();
  let [calledSkill, startedSubagent, replying] = [false, false, false];

  const usageOf = (
    { id, model }: Message,
    usage: Usage | null,
    final: boolean,
    bySubagent = false,
  ): AgentEvent[] => (usage ? [{ type: "usage", request: id, model, usage, final, bySubagent }] : []);

  const system = ({
    subtype,
    model,
    content = "",
    slash_commands: commands = [],
    skills: listed = [],
    error_status: status,
    retry_delay_ms: waitMs = 0,
  }: Extract<Line, { type: "system" }>): AgentEvent[] => {
    if (subtype === "model_fallback")
      return failureEvents(apiError(Number(/\((\d{3}) /.exec(content)?.[1] ?? 529), content));
    if (subtype === "api_retry") return retryEvents(status, waitMs);
    if (subtype !== "init" || !model) return [];
    asked = model;
    // A query that starts with "/name" loads that skill with no call.
    const called = commandIn(query, commands, skills);
    return [
      { type: "model", name: model, commands: commands.filter((name) => !listed.includes(name)) },
      ...(called ? [{ type: "skill" as const, name: called }] : []),
    ];
  };

  const streamed = ({ event }: Extract<Line, { type: "stream_event" }>): AgentEvent[] => {
    if (event.type === "message_start") {
      // It asks the model to resume a reply whose connection was lost, even with retries off.
      const wasInterrupted = replying;
      [reply, replying, stream] = [event.message, true, new MessageStream()];
      const [wanted, got] = [asked, reply.model].map(familyOf);
      // A skill may name a model of its own.
      const swapped = wanted && got && wanted !== got && !(calledSkill && skillNamesModel);
      return [
        ...usageOf(reply, usageIn(reply), false),
        ...(wasInterrupted ? failureEvents(streamInterruptedError()) : []),
        ...(swapped ? failureEvents(new Error(`${reply.model} answered in place of ${asked}`)) : []),
        { type: "reply" },
      ];
    }
    if (event.type !== "message_delta") return stream.add(event);
    replying = false;
    const reason = event.delta.stop_reason ?? "";
    const usage = reply ? usageOf(reply, mergeUsage(usageIn(reply), event.usage), true) : [];
    if (!FINISHED.includes(reason))
      return [...usage, ...failureEvents(unfinishedError("stop reason", reason))];
    // A subagent's replies are not streamed. While it works, the main model may end its turn and wait.
    const next: AgentEvent[] = startedSubagent ? [{ type: "unseen" }] : [];
    if (reason === "tool_use" || reason === "pause_turn") return [...usage, { type: "turn" }, ...next];
    return [...usage, next[0] ?? { type: "end" }];
  };

  const assistant = ({
    message,
    parent_tool_use_id: parent,
    error,
  }: Extract<Line, { type: "assistant" }>): AgentEvent[] => {
    // An error is printed as if the model had said it. Only the main model's is repeated in the result.
    if (error && parent)
      return failureEvents(new Error(`a subagent failed: ${message.content[0]?.text ?? error}`));
    if (error || message.model === "<synthetic>") return [];
    calledSkill ||= message.content.some(({ name }) => name === "Skill");
    startedSubagent ||= message.content.some(({ name }) => name === "Agent" || name === "Task");
    if (message.content.some(({ type }) => type === "fallback"))
      return failureEvents(new Error("the server handed the reply to another model"));
    const isStreamed = message.id === reply?.id;
    const usage = isStreamed ? [] : usageOf(message, usageIn(message), false, Boolean(parent));
    // A subagent's text is a report to the main model, and a streamed text has been emitted already.
    const wasEmitted = Boolean(parent) || (isStreamed && stream.content.length > 0);
    const events = message.content.flatMap(eventsOf).filter(({ type }) => !wasEmitted || type === "call");
    return [...usage, ...events, ...(parent ? [{ type: "unseen" as const }] : [])];
  };

  return {
    event(given) {
      const { data } = line.safeParse(given);
      if (!data) return [];
      if (data.type === "system") return system(data);
      if (data.type === "assistant") return assistant(data);
      if (data.type === "stream_event") return data.parent_tool_use_id ? [] : streamed(data);
      if (data.type === "result") return result(data, query);
      return data.message.content.flatMap(({ content }) =>
        typeof content === "string" ? { type: "tool-output" as const, text: content } : [],
      );
    },
  };
}

/** An error of the API comes with the subtype "success", and running out of turns as an error. */
function result(
  {
    subtype,
    is_error: failed,
    result = subtype,
    modelUsage = {},
    ...cause
  }: Extract<Line, { type: "result" }>,
  query: string,
): AgentEvent[] {
  if (!failed && query.startsWith("/") && Object.keys(modelUsage).length === 0) {
    return failureEvents(
      new FinalError(
        'Claude Code took the query for a command of its own, and asked no model. Reword it without the first "/".',
      ),
    );
  }
  if (!failed || subtype === "error_max_turns") return [{ type: "end" }];
  if (cause.api_error === "usage_limit_reached")
    return failureEvents(new UsageLimitError(`Claude Code said: ${result}`));
  if (cause.api_error_status) return failureEvents(apiError(cause.api_error_status, result));
  if (/not logged in/i.test(result)) return failureEvents(apiError(401, result));
  const unreachable = cause.terminal_reason === "api_error" && /connect|socket|timed out/i.test(result);
  return failureEvents(
    unreachable ? unreachableError("Claude Code's server", result) : new Error(`Claude Code said: ${result}`),
  );
}

/** The notice of a retry lacks the server's message. Where that matters, the retry is left to fail, since the result has it. */
function retryEvents(status: number | null | undefined, waitMs: number): AgentEvent[] {
  const isServerWait = waitMs > OWN_WAIT_MS;
  if (!status || (status < 500 && !isServerWait)) return [];
  const error = apiError(status, "the server is busy or failing", isServerWait ? waitMs : null);
  return [{ type: "failure", error, isRetried: true }];
}

function apiError(status: number, detail: string, waitMs: number | null = null): Error {
  return classifyHttpError({
    status,
    header: (name) => (name === "retry-after-ms" ? waitMs?.toString() : null),
    message: `Claude Code got ${status}: ${asSentence(detail)}`,
    loginCure: LOGIN_CURE,
  });
}
