// What the model did in a trial, so that an author sees why the skill lost.
import type { CaseResult } from "../core/documents.js";
import { shortened } from "../core/text.js";
import type { Ending, Step } from "../core/trial.js";

const ENDINGS: Record<Ending, string | null> = {
  load: null,
  answer: "ended its answer",
  "started-work": "started the work itself",
  "turn-limit": "reached the turn limit",
  "time-limit": "reached the time limit",
};
/** A short trace has the first steps and the last, each cut to a few words. */
const SHORT = { steps: 4, characters: 50 };

export function isLost({ outcome }: CaseResult): boolean {
  return outcome === "miss" || outcome === "misroute";
}

/** Empty if the agent told nothing of that trial. */
export function traceText({ traces, endedBy }: CaseResult, trial: number, isShort = false): string {
  const ending = endedBy[trial];
  const steps = (traces[trial] ?? []).map((step) =>
    stepText({ ...step, text: isShort ? shortened(step.text, SHORT.characters) : step.text }),
  );
  if (isShort && steps.length > SHORT.steps)
    steps.splice(SHORT.steps - 2, steps.length - SHORT.steps + 1, "…");
  return [...steps, ending && ENDINGS[ending]].filter(Boolean).join(" → ");
}

/** For a miss or a misroute, the trace of one trial that went that way. Otherwise empty. */
export function lostTraceText(result: CaseResult): string {
  if (!isLost(result)) return "";
  const first = result.outcome === "miss" ? undefined : result.loadedInstead;
  // A trial that loaded more may have gone on to the skill itself.
  const [typical] = [...result.trials.entries()]
    .filter(([, loaded]) => loaded[0] === first)
    .sort(([, a], [, b]) => a.length - b.length);
  return typical ? traceText(result, typical[0], true) : "";
}

function stepText({ tool, text }: Step): string {
  if (tool === null) return `said "${text}"`;
  return text ? `${tool}: ${text}` : tool;
}
