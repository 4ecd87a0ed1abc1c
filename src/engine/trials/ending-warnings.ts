import type { Ending } from "../../core/schema/trial.js";
import { sum } from "../../core/scoring/metrics.js";
import { plural } from "../../util/text.js";

/** The share of trials at the turn limit from which the limit may be shaping the scores. */
const MANY = 0.1;

/** `endings` counts a run's scored trials. An agent that `hasModel` has told every ending since the second release. */
export function endingWarnings(
  endings: ReadonlyMap<Ending | undefined, number>,
  hasModel: boolean,
): string[] {
  const all = sum([...endings.values()]);
  const [atTurns = 0, atTime = 0, unknown = 0] = (["turn-limit", "time-limit", undefined] as const).map(
    (ending) => endings.get(ending),
  );
  const of = `of ${plural(all, "trial")}`;
  return [
    atTurns > 0 &&
      atTurns >= MANY * all &&
      `${atTurns} ${of} ended at the turn limit, with the model still looking around. A later load is not counted. Raise --max-turns, or give the model files to find with --fixture.`,
    atTime > 0 &&
      `${atTime} ${of} reached the time limit while the model wrote its answer. A later load is not counted. Raise --timeout.`,
    hasModel &&
      unknown > 0 &&
      `${unknown} ${of} came from an earlier release, which tried slow misses again and so scored too high. For a score without that fault, make a new run.`,
  ].filter((text) => text !== false);
}
