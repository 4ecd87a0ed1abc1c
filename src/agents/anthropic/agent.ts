import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { digest } from "../../core/digest.js";
import type { Agent, ListedSkill } from "../../core/ports.js";
import { CHARACTERS_A_TOKEN, Client, type Connection } from "./client.js";
import { SKILL_LOADED, SKILL_TOOL, systemPrompt, TOOL_OUTPUT, TOOLS } from "./workspace.js";

/** A model often looks around before it loads a skill. */
const MAX_TURNS = 4;
/** A guess, for estimates: the turns of a trial, and the tokens that each reads beside the set-up and writes. */
const USUAL = { turns: 2, input: 700, output: 300 };

const skillInput = z.object({ skill: z.string() });

/** Gives the model the query as a task and notes which skills it loads. No tool is really run. */
export function anthropicAgent(connection: Connection): Agent {
  const client = new Client(connection);
  const send = warmingCache(client);
  const setUp = [connection.baseUrl, MAX_TURNS, systemPrompt([]), TOOLS, SKILL_LOADED, TOOL_OUTPUT];
  return {
    name: "anthropic",
    model: connection.model,
    rehearsal: false,
    paid: true,
    stopsAtTarget: true,
    fingerprint: digest(JSON.stringify(setUp)),
    priceOfTrial(skills) {
      const tokens = JSON.stringify([systemPrompt(skills), TOOLS]).length / CHARACTERS_A_TOKEN;
      const turn = client.priceOf(tokens + USUAL.input, USUAL.output);
      return turn && turn * USUAL.turns;
    },
    trial({ query, skills }, target) {
      const system = systemPrompt(skills);
      // These outlive an attempt, so that a retry does not pay for the earlier turns again.
      const messages: Anthropic.MessageParam[] = [{ role: "user", content: query }];
      const loaded = new Set<string>();
      let turn = 1;
      return async (call) => {
        for (; turn <= MAX_TURNS && !loaded.has(target); turn++) {
          const { content } = await send({ system, tools: TOOLS, messages }, call);
          call.signal.throwIfAborted();
          if (turn === 1 && content.length === 0) throw new Error("the model's reply was empty");
          const uses = content.filter((block) => block.type === "tool_use");
          if (uses.length === 0) break;
          messages.push(
            { role: "assistant", content },
            { role: "user", content: uses.map((use) => answer(use, skills, loaded)) },
          );
        }
        return [...loaded];
      };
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
function warmingCache(client: Client): Client["send"] {
  const firstRequests = new Map<string, Promise<unknown>>();
  return async (request, call) => {
    const listing = JSON.stringify(request.system);
    const first = firstRequests.get(listing);
    if (first) {
      await call.untimed(first);
      return client.send(request, call);
    }
    const reply = client.send(request, call);
    firstRequests.set(listing, Promise.allSettled([reply]));
    return reply;
  };
}
