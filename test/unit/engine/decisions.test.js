import { expect, test } from "vitest";
import { searchSettings, trialSettings } from "#src/core/schema/settings.js";
import { measureBaseline } from "#src/engine/optimize/baseline.js";
import { acceptIfBetter } from "#src/engine/optimize/keep-rule.js";
import { splitProblem } from "#src/engine/optimize/problem.js";
import { screenOnTrain } from "#src/engine/optimize/screen.js";
import { Search } from "#src/engine/optimize/search.js";
import { Run } from "#src/engine/run.js";
import { prepareSubject } from "#src/engine/trials/subject.js";
import { functionAgent } from "#src/library/functions.js";
import { agentOf, listed, pinnedCases, TARGET } from "../../support/simulated.js";

const TRAIN = "p4 p5 p6 p7 p8 p9";

test.each([
  ["keep", `p0 p1 p2 p3 ${TRAIN}`, { hasHigherF1: true, takesFrom: [], confirmation: expect.any(Object) }],
  ["unproven", TRAIN, { hasHigherF1: false, validation: { f1: 0 } }],
  ["reject", `p0 p1 p2 p3 ${TRAIN} n0`, { hasHigherF1: true, validation: { falseTriggerRate: 0.25 } }],
  ["reject", `p0 p1 p2 p3 ${TRAIN} s0 s1`, { takesFrom: ["other"] }],
])(
  "the keep rule says %s of %s, with its evidence, and leaves the search as it was",
  async (outcome, description, evidence) => {
    const run = new Run({
      agent: functionAgent(agentOf(listed)),
      settings: trialSettings.parse({ exhaustive: true }),
    });
    const cases = ["s0", "s1"].map((query) => ({ query, shouldTrigger: true }));
    const subject = prepareSubject(run, {
      skill: { name: TARGET, description: "None.", body: "" },
      siblings: [{ name: "other", description: "Other.", cases }],
      cases: pinnedCases(),
    });
    const problem = splitProblem(run, subject, { ...searchSettings.parse({}), patchFor: String });
    const search = new Search(problem, await measureBaseline(problem));
    const { finalist } = await screenOnTrain(problem, search, 1, [
      { description, approach: null, refused: null },
    ]);

    expect(await acceptIfBetter(finalist, 0)).toMatchObject({
      outcome,
      reason: expect.any(String),
      evidence,
    });
    expect(search.incumbent).toBe(search.original);
    expect(search).toMatchObject({ leader: null, rounds: { count: 0 }, overfittedCount: 0 });
  },
);
