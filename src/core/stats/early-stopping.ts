// When more trials cannot change an outcome, or are unlikely to.

import { plural } from "../../util/text.js";
import { changedRequests, countRequests } from "../cases/requests.js";
import type { CaseResult } from "../schema/scores.js";
import type { Trial } from "../schema/trial.js";
import { hasFired, isWrong, onSharedCases, type Target } from "../scoring/outcomes.js";

/** A candidate must fix this share of the train errors, or this many, to be tried any further. */
const MUST_FIX = { share: 0.3, cases: 3 };

/** The fewest further trials that could settle a case. It is 0 once the rest can change nothing. */
export function trialsToDecide(
  trials: readonly Trial[],
  target: Target,
  { runs, threshold }: { runs: number; threshold: number },
): number {
  let toTrigger = Math.max(1, Math.floor(runs * threshold));
  if (toTrigger / runs < threshold) toTrigger++;
  const fired = trials.filter((trial) => trial && hasFired(target, trial.loaded)).length;
  const notFired = trials.filter((trial) => trial && !hasFired(target, trial.loaded)).length;
  const within = [toTrigger - fired, runs - toTrigger + 1 - notFired].filter(
    (more) => more <= runs - trials.length,
  );
  return within.length > 0 ? Math.max(0, Math.min(...within)) : 0;
}

/** Why to drop a candidate, given the train cases that it has met so far (the incumbent's errors first). */
export function reasonToDrop(
  incumbent: readonly CaseResult[],
  candidate: readonly CaseResult[],
): string | null {
  const errors = countRequests(onSharedCases(incumbent, candidate).filter(isWrong));
  const { fixed, broken } = changedRequests(incumbent, candidate);
  if (fixed.length < Math.min(MUST_FIX.share * errors, MUST_FIX.cases)) {
    return `it fixed ${fixed.length} of ${plural(errors, "train error")}`;
  }
  if (broken.length === 0 || broken.length < fixed.length) return null;
  const falseTriggers = broken.filter(({ shouldTrigger }) => !shouldTrigger).length;
  const kind = falseTriggers > 0 ? ` (${plural(falseTriggers, "new false trigger")})` : "";
  return `it fixed ${plural(fixed.length, "train case")} and broke at least ${broken.length}${kind}`;
}
