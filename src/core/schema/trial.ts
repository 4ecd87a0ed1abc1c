// What one trial gave.
import { z } from "zod";
import type { Redact } from "../../util/secrets.js";
import { oneLine, truncate } from "../../util/text.js";

const LONGEST_STEP = 160;

export const ending = z.enum(["load", "answer", "started-work", "turn-limit", "time-limit"]);

const step = z
  .object({ tool: z.string().nullable(), text: z.string() })
  .describe(
    "One thing that the model did: a call of `tool` with `text` as its main argument, or with no tool, what it said.",
  );
export const trace = z.array(step).readonly();

/** Both are absent where they are unknown: from an agent without a model, and in the records of the first release. */
export const trialDetails = z.object({ endedBy: ending.exactOptional(), trace: trace.exactOptional() });

export const trialResult = trialDetails.extend({ loaded: z.array(z.string()).readonly() });

export type Ending = z.infer<typeof ending>;
export type Step = z.infer<typeof step>;
export type TrialResult = z.infer<typeof trialResult>;

/** Null for a trial that failed or never ran. */
export type Trial = TrialResult | null;

/** A trace as it may be saved and shown. Keys are hidden before a text is cut, or half of one would get through. */
export function safeTrace(steps: readonly Step[], redact: Redact): Step[] {
  const safe = (text: string): string => truncate(oneLine(redact(text)), LONGEST_STEP);
  return steps.map(({ tool, text }) => ({ tool: tool && safe(tool), text: safe(text) }));
}
