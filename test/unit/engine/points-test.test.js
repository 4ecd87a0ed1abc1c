import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { RANKS } from "#src/core/stats/points.js";
import { optimize, renderReport } from "#src/index.js";
import {
  candidatesOf,
  draftedSearch,
  isPositive,
  numberedDrafter,
  ORIGINAL,
  range,
} from "../../support/drafted-search.js";
import { agentOf, inTurn, pinnedCases, TARGET } from "../../support/simulated.js";

const missed = (count, first) => range("validation-p", count, first);
const testOf = (result, index = 0) => candidatesOf(result)[index].pointsTest;
const own = (split, queries) => queries.map((query) => ({ query, shouldTrigger: isPositive(query), split }));

/** The same options, and every trial that they lead to. */
function watched(options) {
  const trials = [];
  const onEvent = (event) => event.type === "trial" && trials.push(event.trial);
  return { trials, options: { ...options, onEvent } };
}

describe("points", () => {
  test.each([
    ["7 fixed", missed(7), [], 7, "proven"],
    ["6 fixed", missed(6), [], 6, null],
    ["9 fixed and a new miss", missed(9, 1), missed(1), 7, "proven"],
    ["8 fixed and a new miss", missed(8, 1), missed(1), 6, null],
    ["10 fixed and a new false trigger", [...missed(9), "validation-n1"], ["validation-n0"], 7, "proven"],
    ["9 fixed and a new false trigger", [...missed(8), "validation-n1"], ["validation-n0"], 6, null],
  ])("%s", async (_, before, after, points, evidence) => {
    const result = await optimize(draftedSearch(before, after));
    expect(testOf(result)).toMatchObject({ points, bar: 7 });
    expect(result).toMatchObject({
      evidence,
      verdict: evidence ? "improved" : "inconclusive",
      status: "complete",
    });
  });

  test.each([
    [1, 10],
    [2, 11],
  ])("after %i finalists have failed, the bar is %i", async (failed, bar) => {
    const laterals = Array(failed).fill(missed(20));
    const fixing = (count) => optimize(draftedSearch(missed(20), ...laterals, missed(20 - count, count)));
    const [short, enough] = [await fixing(bar - 1), await fixing(bar)];
    expect([short.evidence, enough.evidence]).toEqual([null, "proven"]);
    expect(testOf(enough, failed)).toMatchObject({ points: bar, bar });
  });

  test("a fourth candidate is never tested, however good", async () => {
    const result = await optimize(draftedSearch(missed(20), ...Array(3).fill(missed(20)), []));
    expect(candidatesOf(result).map(({ pointsTest }) => pointsTest?.cases)).toEqual([42, 24, 18, undefined]);
    expect(result.verdict).toBe("unchanged");
  });

  test("a given candidate that had no points test is named", async () => {
    const { proposer, ...options } = draftedSearch(missed(20), ...Array(3).fill(missed(20)), []);
    const result = await optimize({
      ...options,
      candidates: [1, 2, 3, 4].flatMap((round) => proposer({ round })),
    });
    expect(result.warnings).toEqual([expect.stringContaining('did not: "Candidate xxxx."')]);
    expect(candidatesOf(result)[3].reason).toContain("it had no points test");
  });

  test("the stream ends after 90 cases", async () => {
    const oneABatch = Array.from({ length: 20 }, (_, index) => `validation-p${12 * index}`);
    const result = await optimize(draftedSearch([...oneABatch, "validation-p1"], []));
    expect(testOf(result)).toMatchObject({ cases: 90, points: 6 });
    expect(result).toMatchObject({ verdict: "inconclusive", unproven: { description: "Candidate x." } });
  });

  test("a part of a batch earns none", async () => {
    const drafter = numberedDrafter({ validation: 7 });
    const result = await optimize({ ...draftedSearch(missed(7), []), drafter });
    expect(testOf(result)).toMatchObject({ cases: 6, points: 4 });
    expect(result).toMatchObject({ verdict: "inconclusive", evidence: null, status: "complete" });
  });

  test("spellings of one request earn one, and none if the proposer could read it", async () => {
    const spellings = ["p0 bake it", "P0, bake it!", "p0 BAKE it?"];
    const known = ["p1 as in the body", "P2 as in train"];
    const options = draftedSearch([...spellings, ...known], []);
    const result = await optimize({
      ...options,
      skill: { ...options.skill, body: `For example: ${known[0]}.` },
      agent: agentOf((description, query) => /^(train-)?p/i.test(query) && description !== ORIGINAL),
      cases: [
        ...[...spellings, ...known].map((query) => ({ query, shouldTrigger: true, split: "validation" })),
        { query: "p2 as in train!", shouldTrigger: true, split: "train" },
      ],
    });
    expect(testOf(result)).toMatchObject({ fixed: 1, broken: 0 });
  });
});

describe("points are not enough", () => {
  test("with more false triggers", async () => {
    const result = await optimize(draftedSearch(missed(60), ["validation-n0"]));
    expect(testOf(result).points).toBe(57);
    expect(candidatesOf(result)[0].reason).toContain("false-trigger rate rose");
    expect(result).toMatchObject({ verdict: "unchanged", unproven: null, diff: "" });
  });

  test("if it breaks more of the author's cases than it fixes, also of those that no batch has reached", async () => {
    const cases = own("validation", range("n", 20));
    const results = await Promise.all(
      range("n", 20).map((query) =>
        optimize({ ...draftedSearch([...missed(40), "validation-n0"], [query]), cases }),
      ),
    );
    expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(["unchanged"]));
    expect(candidatesOf(results[0])[0].reason).toContain("worse on your own cases (0 cases fixed, 1 broken)");
  });

  test("if it takes a sibling's case, though it has no more false triggers in all", async () => {
    const siblings = [
      {
        name: "other",
        description: "Other.",
        cases: range("s", 12).map((query) => ({ query, shouldTrigger: true })),
      },
    ];
    const search = (before, after) => optimize({ ...draftedSearch(before, after), siblings });
    const clean = await search(missed(20), []);
    const played = clean.cases.filter(({ split }) => split === "validation");
    expect(
      played.filter(({ shouldTrigger }) => !shouldTrigger).map(({ borrowedFrom }) => borrowedFrom),
    ).toEqual(["other", "other", null, null]);

    const { query } = played.find(({ borrowedFrom }) => borrowedFrom);
    const result = await search([...missed(20), "validation-n0"], [query]);
    expect(candidatesOf(result)[0]).toMatchObject({ kept: false, takesFrom: ["other"] });
    expect(result.verdict).toBe("unchanged");
  });

  test("if the test cases contradict it", async () => {
    const result = await optimize(draftedSearch(missed(8), ["test-p0"]));
    expect(result).toMatchObject({ verdict: "inconclusive", evidence: null, diff: "", heldOutSplit: "test" });
    expect(result.unproven.reason).toContain("on the held-out cases F1 fell");
    expect(result.changes.broken).toMatchObject([{ query: "test-p0", drafted: true }]);
  });
});

describe("a failed trial", () => {
  const failingOn = (queries, options) => ({
    ...options,
    agent: (request) =>
      queries.includes(request.query) ? Promise.reject(new Error("no")) : options.agent(request),
  });

  test("is unscored in every figure, and counts against the rewrite", async () => {
    const result = await optimize(failingOn(["validation-p0"], draftedSearch(missed(12), [])));
    expect(testOf(result)).toMatchObject({ cases: 18, fixed: 11, unscored: 1, points: 9 });
    expect(candidatesOf(result)[0].validation.counts).toEqual({ tp: 11, fp: 0, fn: 0, tn: 6, unscored: 1 });
    expect(result).toMatchObject({
      evidence: "proven",
      warnings: expect.arrayContaining([expect.stringContaining("1 case stayed unscored")]),
    });
  });

  test("that alone kept it from its bar leaves the run open", async () => {
    const result = await optimize(failingOn(["validation-p0"], draftedSearch(missed(8), [])));
    expect(result).toMatchObject({ verdict: "inconclusive", status: "partial", evidence: null });
  });
});

describe("the search", () => {
  test("gives a draft one trial a side, and the author's validation cases a majority of k", async () => {
    const { trials, options } = watched({
      ...draftedSearch([...range("p", 10), ...missed(9)], []),
      cases: pinnedCases(),
      runs: 5,
    });
    const result = await optimize(options);
    const countOf = (wanted) => trials.filter(({ query }) => query === wanted).length;
    expect(["p0", "n3", "validation-p0", "test-n0"].map(countOf)).toEqual([6, 6, 2, 2]);
    expect(result.changes).toEqual({
      author: { cases: 20, fixed: 10, broken: 0 },
      drafted: { cases: 22, fixed: 4, broken: 0 },
      borrowed: { cases: 0, fixed: 0, broken: 0 },
      broken: [],
    });
    expect(result.best.cases).toHaveLength(18);
    expect(result.cases.filter(({ drafted }) => drafted).every(({ modelLabelled }) => modelLabelled)).toBe(
      true,
    );
  });

  test("probes until the description errs, and asks no proposer if it never does", async () => {
    const purposesOf = ({ cases }) =>
      cases.map(({ split }) => split).filter((split) => split === "train").length;
    const wrongOn = (query) => ({
      ...draftedSearch([], []),
      agent: agentOf(
        (description, other) => isPositive(other) && (other !== query || description !== ORIGINAL),
      ),
    });
    expect(purposesOf(await optimize(wrongOn("train-p12")))).toBe(24);
    const perfect = await optimize(wrongOn("none"));
    expect(perfect).toMatchObject({
      verdict: "unchanged",
      stopReason: "perfect",
      rounds: [],
      heldOutSplit: "validation",
    });
    expect([purposesOf(perfect), perfect.best.heldOut.f1]).toEqual([30, 1]);
  });

  test("names the unseen cases that fail where no train case does", async () => {
    const agent = agentOf((_, query) => isPositive(query) && query !== "validation-p1");
    const { warnings } = await optimize({ ...draftedSearch([]), agent });
    expect(warnings).toEqual([expect.stringContaining('it fails 1 held-out case: "validation-p1"')]);
  });

  test("drops a candidate that fixes no train error or is worse there, and of a tie tests the shorter first", async () => {
    const { trials, options } = watched(
      draftedSearch(missed(8), ["train-p0"], ["train-p2", "train-p3"], [], []),
    );
    const [none, worse, short, long] = ["x", "xx", "xxx", "xxxx"].map((text) => `Candidate ${text}.`);
    const result = await optimize({ ...options, proposer: inTurn(none, worse, long, short) });
    expect(trials.filter(({ description }) => description === none)).toHaveLength(2);
    expect(candidatesOf(result)[1].reason).toBe("it is worse on train: 1 case fixed, 2 broken");
    expect(result.best.description).toBe(short);
  });

  test("stops when no train error is left, and goes on only if its lone finalist fails", async () => {
    const search = (first) =>
      optimize({
        ...draftedSearch([]),
        agent: agentOf(
          (description, query) =>
            isPositive(query) &&
            (description === "Good." || (description === "Fitted." && query.startsWith("train"))),
        ),
        proposer: inTurn(first, "Good.", "Never asked for."),
      });
    expect(await search("Good.")).toMatchObject({
      evidence: "proven",
      stopReason: "perfect",
      rounds: { length: 1 },
    });
    const late = await search("Fitted.");
    expect(late).toMatchObject({ evidence: "proven", rounds: { length: 2 } });
    expect(testOf(late, 1).bar).toBe(10);
  });

  test("drafts no test case if nothing is kept, and takes its held-out figures from validation", async () => {
    const result = await optimize(draftedSearch(missed(4), missed(4)));
    expect(result.cases.filter(({ split }) => split === "test")).toEqual([]);
    expect(result).toMatchObject({
      heldOutSplit: "validation",
      best: { heldOut: { counts: { tp: 24, fn: 4, tn: 14 } } },
    });
  });

  test("lists in every format each case that the rewrite broke", async () => {
    const result = await optimize(
      draftedSearch([...missed(9, 1), "train-p2"], ["validation-p0", "train-p3"]),
    );
    expect(result.evidence).toBe("proven");
    for (const format of ["text", "markdown", "html"])
      for (const words of ["validation-p0", "train-p3", "model-labelled", "proven to be better"])
        expect(renderReport(result, format).replaceAll("\\", "")).toContain(words);
  });
});

describe("the guarantee", () => {
  const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
  const BOUND = RANKS.reduce((sum, { bar }) => sum + GOLDEN_RATIO ** -bar, 0);

  test("is 4.8%", () => expect(BOUND).toBeCloseTo(0.0476, 4));

  // Each description is right on a case with the same chance, and never changes its mind. Each memorises train.
  test.each([
    ["on positives and negatives alike", () => 0.7],
    ["on positives alone, where a broken case costs least", (_, query) => (isPositive(query) ? 0.5 : 1)],
    [
      "with misses traded for false triggers",
      (description, query) =>
        description === ORIGINAL ? (isPositive(query) ? 0.7 : 1) : isPositive(query) ? 0.8 : 0.8,
    ],
  ])("holds on a deterministic agent whose rewrites are lateral: %s", async (_, chanceOfRight) => {
    const SEEDS = 200;
    let kept = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const isRight = (description, query) =>
        (description !== ORIGINAL && query.startsWith("train")) ||
        seedrandom.alea(`${seed} ${description} ${query}`)() < chanceOfRight(description, query);
      const { verdict } = await optimize({
        skill: { name: TARGET, description: ORIGINAL },
        agent: agentOf((description, query) => isRight(description, query) === isPositive(query)),
        candidates: ["One.", "Two.", "Three."],
        drafter: numberedDrafter(),
      });
      kept += Number(verdict === "improved");
    }
    expect(kept / SEEDS).toBeLessThanOrEqual(BOUND);
  });
});
