// What a trial's transcript says beside its grades.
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
  /** Null if the session never began. */
  offered: { tools: string[]; commands: string[] } | null;
  loaded: Set<string>;
  failure: Error | undefined;
  /** A skill that fails to load, or a hook, can end a session with a text of its own. */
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
  // The model calls the tool Task as Agent, and so graders see it.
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
