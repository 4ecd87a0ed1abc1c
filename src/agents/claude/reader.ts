// Reads `claude -p --output-format stream-json --include-partial-messages`.

import { z } from "zod";
import { TransientError, UsageLimitError } from "../../core/errors.js";
import { refusalError, unreachableError } from "../failures.js";
import type { Reader, Signal, Stage } from "../harness/adapter.js";
import {
  asSentence,
  failure,
  fieldText as text,
  textSignals,
  toolSignals,
} from "../harness/adapter-parts.js";
import { type Usage, usageIn } from "../prices.js";
import { LOGIN_CURE } from "./login.js";
import { commandIn } from "./names.js";

const FINISHED = ["end_turn", "tool_use", "stop_sequence", "pause_turn"];
const FAMILY = /claude-[a-z]+-\d+(?:-\d{1,2}(?!\d))?/;

const block = z.object({
  type: z.string(),
  text,
  name: text,
  input: z.object({ skill: text, file_path: text, command: text }).optional().catch(undefined),
  content: z.unknown().optional(),
});
const message = z.object({
  id: z.string(),
  model: z.string(),
  usage: z.unknown().optional(),
  content: z.array(block),
});
const line = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("system"),
    subtype: z.string(),
    model: text,
    content: text,
    slash_commands: z.array(z.string()).optional(),
  }),
  z.object({ type: z.literal("assistant"), message, parent_tool_use_id: text, error: text }),
  z.object({ type: z.literal("user"), message: z.object({ content: z.array(block) }) }),
  z.object({
    type: z.literal("stream_event"),
    parent_tool_use_id: text,
    event: z.discriminatedUnion("type", [
      z.object({ type: z.literal("message_start"), message }),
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

export function claudeReader(query: string, { skills }: Pick<Stage, "skills">): Reader {
  const skillNamesModel = skills.some(({ source }) => /^model:/m.test(source.text));
  let asked = "";
  let reply: Message | null = null;
  let [calledSkill, startedSubagent, replying] = [false, false, false];

  const usageOf = (
    { id, model }: Message,
    usage: Usage | null,
    final: boolean,
    bySubagent = false,
  ): Signal[] => (usage ? [{ type: "usage", request: id, model, usage, final, bySubagent }] : []);

  const system = ({
    subtype,
    model,
    content = "",
    slash_commands: commands = [],
  }: Extract<Line, { type: "system" }>): Signal[] => {
    if (subtype === "model_fallback")
      return failure(apiError(Number(/\((\d{3}) /.exec(content)?.[1] ?? 529), content));
    if (subtype !== "init" || !model) return [];
    asked = model;
    // A query that starts with "/name" loads that skill with no call.
    return [
      { type: "model", name: model },
      ...toolSignals({ skill: commandIn(query, commands, skills), file: false }),
    ];
  };

  const streamed = ({ event }: Extract<Line, { type: "stream_event" }>): Signal[] => {
    if (event.type === "message_start") {
      // It asks the model to resume a reply whose connection was lost, even with retries off.
      const brokeOff = replying;
      [reply, replying] = [event.message, true];
      const [wanted, got] = [asked, reply.model].map((model) => FAMILY.exec(model)?.[0]);
      // A skill may name a model of its own.
      const swapped = wanted && got && wanted !== got && !(calledSkill && skillNamesModel);
      return [
        ...usageOf(reply, usageIn(reply), false),
        ...(brokeOff ? failure(new TransientError("the model's reply broke off")) : []),
        ...(swapped ? failure(new Error(`${got} answered in place of ${wanted}`)) : []),
      ];
    }
    replying = false;
    const reason = event.delta.stop_reason ?? "";
    const counts = Object.entries(event.usage).filter(([, count]) => count);
    const usage = reply
      ? usageOf(reply, usageIn({ usage: { ...usageIn(reply), ...Object.fromEntries(counts) } }), true)
      : [];
    if (!FINISHED.includes(reason))
      return [...usage, ...failure(new Error(`the model's reply was not finished (stop reason: ${reason})`))];
    // While a subagent works, the main model may end its turn and wait.
    if (reason === "tool_use" || reason === "pause_turn") return [...usage, { type: "turn" }];
    return startedSubagent ? usage : [...usage, { type: "end" }];
  };

  const assistant = ({
    message,
    parent_tool_use_id: parent,
    error,
  }: Extract<Line, { type: "assistant" }>): Signal[] => {
    // An error is told as if the model had said it. Only the main model's is told again in the result.
    if (error && parent) return failure(new Error(`a subagent failed: ${message.content[0]?.text ?? error}`));
    if (error || message.model === "<synthetic>") return [];
    calledSkill ||= message.content.some(({ name }) => name === "Skill");
    startedSubagent ||= message.content.some(({ name }) => name === "Agent" || name === "Task");
    const unstreamed =
      message.id === reply?.id ? [] : usageOf(message, usageIn(message), false, Boolean(parent));
    return [...unstreamed, ...message.content.flatMap(signalsOf)];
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

function signalsOf({ type, text, name, input }: z.infer<typeof block>): Signal[] {
  if (type === "text") return textSignals(text);
  if (type === "fallback") return failure(new Error("the server handed the reply to another model"));
  return toolSignals({
    skill: name === "Skill" && input?.skill,
    file: name === "Read" && input?.file_path,
    command: input?.command,
  });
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
): Signal[] {
  if (!failed && query.startsWith("/") && Object.keys(modelUsage).length === 0) {
    return failure(
      new Error(
        'Claude Code took the query for a command of its own, and asked no model. Reword it without the first "/".',
      ),
    );
  }
  if (!failed || subtype === "error_max_turns") return [{ type: "end" }];
  if (cause.api_error === "usage_limit_reached")
    return failure(new UsageLimitError(`Claude Code said: ${result}`));
  if (cause.api_error_status) return failure(apiError(cause.api_error_status, result));
  if (/not logged in/i.test(result)) return failure(apiError(401, result));
  const unreachable = cause.terminal_reason === "api_error" && /connect|socket|timed out/i.test(result);
  return failure(
    unreachable ? unreachableError("Claude Code's server", result) : new Error(`Claude Code said: ${result}`),
  );
}

function apiError(status: number, said: string): Error {
  return refusalError({
    status,
    message: `Claude Code got ${status}: ${asSentence(said)}`,
    loginCure: LOGIN_CURE,
  });
}
