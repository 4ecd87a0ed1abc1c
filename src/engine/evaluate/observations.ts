// Scores trials that were recorded elsewhere.
import { queryKey } from "../../core/cases/case.js";
import type { Subject } from "../../core/cases/subject.js";
import type { CaseResult } from "../../core/schema/scores.js";
import { caseResult, isScored } from "../../core/scoring/outcomes.js";
import { groupBy } from "../../util/group-by.js";
import { excerpt, firstNames, plural } from "../../util/text.js";
import type { Run } from "../run.js";

export interface Observation {
  query: string;
  /** Null if the trial failed. */
  loaded: readonly string[] | null;
}

/** A case has as many trials as were recorded of its query, whichever skill they were recorded for. */
export function scoreObservations(
  run: Run,
  subjects: readonly Subject[],
  observations: readonly Observation[],
): CaseResult[][] {
  const byQuery = groupBy(observations, ({ query }) => queryKey(query));
  const results = subjects.map(({ skill, cases }) =>
    cases.map((item) => {
      const trials = byQuery.get(queryKey(item.query))?.map(({ loaded }) => loaded && { loaded }) ?? [null];
      return caseResult(item, skill.name, trials, run.settings.threshold);
    }),
  );

  const asked = new Set(results.flat().map(({ query }) => queryKey(query)));
  const unused = [...byQuery.keys()].filter((query) => !asked.has(query));
  if (unused.length > 0)
    run.warn(
      `${unused.length} of the observed requests belong to no case, and are left out: ${quoted(unused)}.`,
    );
  const unscored = results.flat().flatMap((result) => (isScored(result) ? [] : result.query));
  if (unscored.length > 0)
    run.warn(
      `${plural(unscored.length, "case")} stayed unscored, for lack of a recorded trial that did not fail: ${quoted(unscored)}.`,
    );
  const offered = new Set(
    subjects.flatMap(({ skill, siblings }) => [skill, ...siblings].map(({ name }) => name)),
  );
  for (const name of results.flat().flatMap(({ trials }) => trials.flat()))
    if (!offered.has(name)) run.trials.unknownSkills.add(name);
  run.budget.usage.errors = observations.filter(({ loaded }) => loaded === null).length;
  return results;
}

function quoted(queries: readonly string[]): string {
  return firstNames(
    queries.map((query) => excerpt(query)),
    3,
  );
}
