// The lines of `copilot --output-format json` that a trial needs.
import { z } from "zod";
import { optionalText } from "../harness/adapter-helpers.js";

const of = <Type extends string, Shape extends z.ZodRawShape>(type: Type, data: Shape) =>
  z.object({ type: z.literal(type), data: z.object(data) });
const statusCode = z.number().optional().catch(undefined);

export const outputLine = z.discriminatedUnion("type", [
  of("session.skills_loaded", {
    skills: z.array(z.object({ name: z.string(), userInvocable: z.boolean() })),
  }),
  of("session.tools_updated", { model: z.string() }),
  of("model.call_start", { model: z.string() }),
  of("assistant.reasoning_delta", { deltaContent: z.string() }),
  of("assistant.message_delta", { deltaContent: z.string() }),
  of("assistant.tool_call_delta", { toolCallId: z.string(), toolName: optionalText, inputDelta: z.string() }),
  of("model.call_failure", { statusCode, failureKind: optionalText, errorMessage: optionalText }),
  of("model.call_finished", { turnId: z.string(), outcome: z.string() }),
  of("assistant.message", {
    content: z.string(),
    toolRequests: z
      .array(z.object({ toolCallId: z.string(), name: z.string(), arguments: z.unknown().optional() }))
      .default([]),
  }),
  of("tool.execution_complete", { result: z.object({ content: optionalText }).optional() }),
  of("assistant.turn_end", {}),
  of("session.error", { message: z.string(), statusCode }),
  z.object({ type: z.literal("result"), exitCode: z.number() }),
]);

export type OutputLine = z.infer<typeof outputLine>;
