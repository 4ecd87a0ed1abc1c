// Reads a trial's transcript for what the grades do not tell.
import { z } from "zod";
import type { AgentEvent, StagedSkill } from "../../agents/harness/adapter.js";
import type { Harness } from "../../agents/harness/harness.js";
import { LoadDetector } from "../../agents/harness/load-detector.js";
import { tryParseJson } from "../../util/objects.js";

const initEvent = z.object({
  subtype: z.literal("init"),
  tools: z.array(z.string()),
  slash_commands: z.array(z.string()).default([]),
});

export interface TrialTranscript {
  /** The tools and commands that the session had. Null if it never began. */
  offered: { tools: string[]; commands: string[] } | null;
  loaded: Set<string>;
  failure: Error | undefined;
  /** Whether the model replied. A hook, or a skill that fails to load, can end a session before that. */
  wasAnswered: boolean;
}

export function parseTranscript(
  harness: Harness,
  trace: string,
  prompt: string,
  skills: readonly StagedSkill[],
): TrialTranscript {
  const events = trace.split("\n").map(tryParseJson);
  const reader = harness.adapter.reader(prompt, { root: "", skills });
  const agentEvents: AgentEvent[] = events.flatMap((event) => reader.event(event));
  const loads = new LoadDetector(harness, skills, []);
  const init = events.map((event) => initEvent.safeParse(event).data).find(Boolean);
  // The session lists this tool as Task. The model calls it Agent, and so do graders.
  const tools = init?.tools.map((tool) => (tool === "Task" ? "Agent" : tool)) ?? [];
  return {
    offered: init ? { tools, commands: init.slash_commands } : null,
    loaded: new Set(agentEvents.flatMap((agentEvent) => loads.loadsIn(agentEvent))),
    wasAnswered: agentEvents.some(({ type }) => type === "usage"),
    failure: agentEvents.flatMap((agentEvent) =>
      agentEvent.type === "failure" && !agentEvent.isRetried ? agentEvent.error : [],
    )[0],
  };
}
