import { z } from "zod";
import { messageOf } from "../../core/errors.js";
import { tryParseJson } from "../../util/objects.js";
import { openaiBilling } from "../billing.js";
import type { Chat, Connection, ReplyListener } from "../chat/chat.js";
import { PING } from "../json-answer.js";
import { UnscorableError } from "../model-errors.js";
import { OpenAiClient } from "./client.js";
import type { Request } from "./completion.js";
import { type ServedModel, servedModels } from "./models.js";

/** What a server leaves in the text when it has no parser for the model's calls. */
const unparsedCall = (tool: string): RegExp => new RegExp(`"name"\\s*:\\s*"${tool}"|<function=${tool}>`);

/** OpenAI's 400 for a model that reasons past the limit. The key and the model have worked by then. */
const OUT_OF_TOKENS = /output limit was reached/;

/** `served` is what the server says of the model, if anything. */
export function openaiChat(connection: Connection, served: ServedModel | null): Chat {
  const client = new OpenAiClient(connection, served);
  const firstMessages = (system: string, user: string): Request["messages"] => [
    { role: "system", content: system },
    { role: "user", content: user },
  ];
  return {
    name: "openai",
    connection,
    serverDetails: served,
    status: {
      version: null,
      problem: null,
      billing: openaiBilling(connection.apiKey, connection.baseUrl),
    },
    async checkServer(signal) {
      const models = await servedModels(connection, signal);
      if (models instanceof Error) return models.message;
      return models.length > 1 && !served
        ? `The server does not list the model ${connection.model}. Check its name.`
        : null;
    },
    converse(query, context) {
      const tools = context.tools.map((tool) => ({ type: "function", function: tool }));
      const messages = firstMessages(context.system.join("\n\n"), query);
      return {
        async next(call, listener) {
          let replyText = "";
          const onEvent: ReplyListener["onEvent"] = (event) => {
            if (event.type === "text") replyText += event.text;
            listener?.onEvent(event);
          };
          const refuseUnparsedCall = (): void => {
            if (!context.watched.some((tool) => unparsedCall(tool).test(replyText))) return;
            throw new UnscorableError(
              "the model wrote a tool call as text. Start the server with a tool parser or chat template for this model.",
            );
          };
          const stop = listener?.stop ?? new AbortController().signal;
          const reply = await client
            .send({ messages, tools }, call, { onEvent, stop })
            .catch((error: unknown) => {
              refuseUnparsedCall();
              throw error;
            });
          const calls = (reply.tool_calls ?? []).map((toolCall, index) => ({
            ...toolCall,
            id: toolCall.id || `call_${messages.length}_${index}`,
          }));
          if (calls.length === 0) {
            refuseUnparsedCall();
            return replyText.trim() ? [] : null;
          }
          messages.push({ ...reply, role: "assistant", tool_calls: calls });
          return calls.map(({ id, function: { name, arguments: given } }) => ({
            id,
            name,
            input: typeof given === "string" ? tryParseJson(given) : given,
          }));
        },
        addToolResults(results) {
          messages.push(
            ...results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text })),
          );
        },
      };
    },
    async complete({ system, prompt, schema }, call) {
      const format = { name: "answer", strict: true, schema: z.toJSONSchema(schema) };
      const { content } = await client.send(
        {
          messages: firstMessages(system, prompt),
          response_format: { type: "json_schema", json_schema: format },
        },
        call,
      );
      return content ?? "";
    },
    async ping(call) {
      const request = { messages: [{ role: "user", content: PING.text }] };
      await client.ping(request, PING.tokens, call).catch((error: unknown) => {
        if (!OUT_OF_TOKENS.test(messageOf(error))) throw error;
      });
    },
  };
}
