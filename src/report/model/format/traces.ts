// What the model did in a trial, so that an author sees why the skill did not load.

import type { CaseResult } from "../../../core/schema/scores.js";
import type { Ending, Step } from "../../../core/schema/trial.js";
import { truncate } from "../../../util/text.js";

const ENDING_PHRASES: Record<Ending, string | null> = {
  load: null,
  answer: "ended its answer",
  "started-work": "started the work itself",
  "turn-limit": "reached the turn limit",
  "time-limit": "reached the time limit",
};
/** A short trace has the first steps and the last, each cut to a few words. */
const SHORT_TRACE = { steps: 4, characters: 50 };

export function isMissOrMisroute({ outcome }: CaseResult): boolean {
  return outcome === "miss" || outcome === "misroute";
}

/** Empty if the agent gave no trace of that trial. */
export function formatTrace(
  { traces, endedBy }: Pick<CaseResult, "traces" | "endedBy">,
  trial: number,
  isShort = false,
): string {
  const ending = endedBy[trial];
  const steps = (traces[trial] ?? []).map((step) =>
    formatTraceStep({ ...step, text: isShort ? truncate(step.text, SHORT_TRACE.characters) : step.text }),
  );
  if (isShort && steps.length > SHORT_TRACE.steps)
    steps.splice(SHORT_TRACE.steps - 2, steps.length - SHORT_TRACE.steps + 1, "…");
  return [...steps, ending && ENDING_PHRASES[ending]].filter(Boolean).join(" → ");
}

/** For a miss or a misroute, the short trace of one trial that went that way. Otherwise empty. */
export function formatFailureTrace(result: CaseResult): string {
  if (!isMissOrMisroute(result)) return "";
  const firstLoad = result.outcome === "miss" ? undefined : result.loadedInstead;
  // Take the trial with the fewest loads: one with more may have gone on to load the right skill.
  const [typical] = [...result.trials.entries()]
    .filter(([, loaded]) => loaded[0] === firstLoad)
    .sort(([, a], [, b]) => a.length - b.length);
  return typical ? formatTrace(result, typical[0], true) : "";
}

function formatTraceStep({ tool, text }: Step): string {
  if (tool === null) return `said "${text}"`;
  return text ? `${tool}: ${text}` : tool;
}
