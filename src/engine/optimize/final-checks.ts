// What is checked of a search's result, once it has ended.

import { changesIn, maxBrokenGates } from "../../core/gates/gates.js";
import { lacksScores } from "../../core/gates/undecided.js";
import type { OptimizeAllResult, OptimizeResult } from "../../core/schema/documents.js";
import { excerpt, firstNames } from "../../util/text.js";
import type { PreparedRun, Run } from "../run.js";

/** Adds --max-broken to the last check of a collection's rewrites. Where errors left a gate open, the run can be resumed. */
export function withMaxBrokenGate(
  prepared: PreparedRun<OptimizeAllResult>,
  limit: number | null,
): PreparedRun<OptimizeAllResult> {
  return followedBy(prepared, (result) => {
    const changes = result.check && result.diff ? changesIn(result.check.skills) : [];
    const gates = [...result.gates, ...maxBrokenGates(changes, limit)];
    const isShort = lacksScores(
      gates,
      changes.flatMap(({ before, after }) => [before, after]),
    );
    return { ...result, gates, status: isShort && result.status === "complete" ? "partial" : result.status };
  });
}

/** A search can end before its last round, and the user must not take the other candidates for losers. */
export function withUntriedWarning(
  run: Run,
  prepared: PreparedRun<OptimizeResult>,
  given: readonly string[],
): PreparedRun<OptimizeResult> {
  return followedBy(prepared, (result) => {
    const tried = new Set(
      result.rounds.flatMap(({ candidates }) => candidates.map((one) => one.description)),
    );
    const all = [...new Set(given)];
    const untried = all.filter((description) => !tried.has(description)).map((text) => excerpt(text));
    if (untried.length === 0) return result;
    const cause =
      result.stopReason === "perfect" ? "no validation case was left to fix" : "the search ended first";
    run.warn(
      `${untried.length} of the ${all.length} candidates ${untried.length === 1 ? "was" : "were"} not tried, since ${cause}: ${firstNames(untried, 5)}. To score them all, give the file to "triggerfit compare --candidates".`,
    );
    return result;
  });
}

function followedBy<Document>(
  prepared: PreparedRun<Document>,
  step: (result: Document) => Document,
): PreparedRun<Document> {
  return {
    plan: prepared.plan,
    check: () => prepared.check(),
    perform: async () => step(await prepared.perform()),
  };
}
