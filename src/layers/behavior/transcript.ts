// Reads a trial's transcript for what the grades do not tell.
import { z } from "zod";
import type { Signal, StagedSkill } from "../../agents/harness/adapter.js";
import type { Harness } from "../../agents/harness/harness.js";
import { Loads } from "../../agents/harness/loads.js";
import { jsonIn } from "../../core/objects.js";

const start = z.object({
  subtype: z.literal("init"),
  tools: z.array(z.string()),
  slash_commands: z.array(z.string()).default([]),
});

export interface Transcript {
  /** The tools and commands that the session had. Null if it never began. */
  offered: { tools: string[]; commands: string[] } | null;
  loaded: Set<string>;
  failure: Error | undefined;
  /** Whether the model replied. A hook, or a skill that fails to load, can end a session before that. */
  wasAnswered: boolean;
}

export function transcriptOf(
  harness: Harness,
  trace: string,
  prompt: string,
  skills: readonly StagedSkill[],
): Transcript {
  const events = trace.split("\n").map(jsonIn);
  const reader = harness.adapter.reader(prompt, { root: "", skills });
  const signals: Signal[] = events.flatMap((event) => reader.event(event));
  const loads = new Loads(harness, skills, []);
  const begun = events.map((event) => start.safeParse(event).data).find(Boolean);
  // The session lists this tool as Task. The model calls it Agent, and so do graders.
  const tools = begun?.tools.map((tool) => (tool === "Task" ? "Agent" : tool)) ?? [];
  return {
    offered: begun ? { tools, commands: begun.slash_commands } : null,
    loaded: new Set(signals.flatMap((signal) => loads.of(signal))),
    wasAnswered: signals.some(({ type }) => type === "usage"),
    failure: signals.flatMap((signal) =>
      signal.type === "failure" && !signal.isRetried ? signal.error : [],
    )[0],
  };
}
