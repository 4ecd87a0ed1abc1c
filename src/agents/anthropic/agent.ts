import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Agent, ListedSkill } from "../../core/ports.js";
import { type Connection, connect, type Send } from "./client.js";
import { SKILL_LOADED, SKILL_TOOL, systemPrompt, TOOL_OUTPUT, TOOLS } from "./workspace.js";

/** A model often looks around before it loads a skill. */
const MAX_TURNS = 4;

const skillInput = z.object({ skill: z.string() });

/** Gives the model the query as a task and notes which skills it loads. No tool is really run. */
export function anthropicAgent(connection: Connection): Agent {
  const send = warmingCache(connect(connection));
  return {
    name: "anthropic",
    model: connection.model,
    rehearsal: false,
    async trial({ query, skills, signal }, target) {
      const system = systemPrompt(skills);
      const messages: Anthropic.MessageParam[] = [{ role: "user", content: query }];
      const loaded = new Set<string>();
      for (let turn = 1; turn <= MAX_TURNS && !loaded.has(target); turn++) {
        const { content } = await send({ system, tools: TOOLS, messages }, signal);
        if (turn === 1 && content.length === 0) throw new Error("the model's reply was empty");
        const calls = content.filter((block) => block.type === "tool_use");
        if (calls.length === 0) break;
        messages.push(
          { role: "assistant", content },
          { role: "user", content: calls.map((call) => answer(call, skills, loaded)) },
        );
      }
      return [...loaded];
    },
  };
}

function answer(
  call: Anthropic.ToolUseBlock,
  skills: readonly ListedSkill[],
  loaded: Set<string>,
): Anthropic.ToolResultBlockParam {
  const result = { type: "tool_result", tool_use_id: call.id } as const;
  if (call.name !== SKILL_TOOL) return { ...result, content: TOOL_OUTPUT };
  const name = skillInput.safeParse(call.input).data?.skill.trim().replace(/^\//, "");
  const skill = skills.find((offered) => offered.name === name);
  if (!skill) return { ...result, content: "There is no skill of that name.", is_error: true };
  loaded.add(skill.name);
  return { ...result, content: SKILL_LOADED };
}

/** Parallel first requests would all miss the prompt cache, so a listing's first request goes alone. */
function warmingCache(send: Send): Send {
  const firstRequests = new Map<string, Promise<unknown>>();
  return async (request, signal) => {
    const listing = JSON.stringify(request.system);
    const first = firstRequests.get(listing);
    if (first) {
      await first;
      return send(request, signal);
    }
    const reply = send(request, signal);
    firstRequests.set(listing, Promise.allSettled([reply]));
    return reply;
  };
}
