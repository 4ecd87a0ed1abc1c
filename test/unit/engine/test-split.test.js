// A rewrite that the search kept must also stand on the test split.
import fc from "fast-check";
import { expect, test } from "vitest";
import { optimize } from "#src/index.js";
import { buildOptimizeVerdict } from "#src/report/model/verdicts/optimize.js";
import { spellingsOf } from "../../support/results.js";
import { listed, pinnedCases, search } from "../../support/simulated.js";

const ALL = "p0 p1 p2 p3 p4 p5 p6 p7 p8 p9";
// t0 to t5 are the positives of the test split, and u0 to u5 its negatives.
const TEST = [..."tu"].flatMap((kind) =>
  [..."012345"].map((digit) => ({ query: kind + digit, shouldTrigger: kind === "t", split: "test" })),
);
const cases = [...pinnedCases(), ...TEST];
const rewriting = (before, after, fires = listed) => ({
  ...search(`p0 p4 ${before}`, fires, `${ALL} ${after}`),
  cases,
});

test.each([
  ["F1 falls", "t0 t1", "t0", /F1 fell from 0.50 to 0.29/],
  [
    "false triggers rise, and as many are fixed as broken",
    "t0",
    "t0 t1 u0",
    /on the held-out cases false triggers rose from 0 to 1/,
  ],
  ["false triggers rise at an F1 of 0", "", "u0", /false triggers rose from 0 to 1/],
])("when %s, it is an unproven leader", async (_, before, after, reason) => {
  const result = await optimize(rewriting(before, after));
  expect(result).toMatchObject({
    verdict: "inconclusive",
    status: "complete",
    diff: "",
    unproven: { description: `${ALL} ${after}`, reason: expect.stringMatching(reason) },
  });
  expect(result.original).toMatchObject(result.best);
  expect(buildOptimizeVerdict(result).meaning).toMatch(reason);
});

test("any other rise in false triggers is in the verdict's own sentence", async () => {
  const result = await optimize(rewriting("t0", "t0 t1 t2 u0"));
  expect(result.verdict).toBe("improved");
  expect(buildOptimizeVerdict(result).meaning).toMatch(
    /^[^.]*false triggers rose on the held-out cases from 0 to 1\.$/,
  );
});

test("without a test split, held-out trials change no verdict, and their rise is told", async () => {
  const fires = (description, query, run) => listed(description, query) || (description === ALL && run > 2);
  const result = await optimize(search("p0 p4", fires, ALL));
  expect(result).toMatchObject({ verdict: "improved", heldOutSplit: "validation" });
  expect(buildOptimizeVerdict(result).meaning).toContain(
    "false triggers rose on the held-out trials from 0 to 4",
  );
});

test("the verdict follows from the test cases, whatever they show", async () => {
  const fired = fc.subarray(TEST.map(({ query }) => query));
  const property = fc.asyncProperty(fired, fired, async (before, after) => {
    const [was, now] = [before, after].map((queries) => {
      const [tp, fp] = [..."tu"].map((kind) => queries.filter((query) => query.startsWith(kind)).length);
      return { f1: (2 * tp) / (tp + fp + 6), fp, right: tp - fp };
    });
    const contradicts = now.f1 < was.f1 || (now.fp > was.fp && now.right <= was.right);
    const { verdict } = await optimize(rewriting(before.join(" "), after.join(" ")));
    expect(verdict).toBe(contradicts ? "inconclusive" : "improved");
  });
  await fc.assert(property, { seed: 17, numRuns: 60 });
});

test("spellings of one fixed request do not hide two that broke", async () => {
  const spellings = spellingsOf("v").map((query) => ({ query, shouldTrigger: true, split: "test" }));
  const fires = (description, query) => listed(description, query.toLowerCase().replace(/\W/, ""));
  const result = await optimize({ ...rewriting("t0 t1", "v", fires), cases: [...cases, ...spellings] });
  expect(result.unproven.reason).toMatch(/near-duplicates counted once, F1 fell/);
});

test("a test split that errors or a limit left unmeasured proves nothing", async () => {
  const failing = (description, query) => {
    if (description.startsWith(ALL) && /u[01]/.test(query)) throw new Error("down");
    return listed(description, query);
  };
  const { usage, verdict } = await optimize(rewriting("", "t0"));
  expect(verdict).toBe("improved");
  for (const options of [
    rewriting("", "t0", failing),
    { ...rewriting("", "t0"), maxTrials: usage.trials - 30 },
  ])
    expect(await optimize(options)).toMatchObject({
      verdict: "inconclusive",
      status: "partial",
      diff: "",
      unproven: {
        description: `${ALL} t0`,
        reason: expect.stringContaining("too few of the held-out cases"),
      },
    });
});

test.each([
  ["t0 t1", "shortened"],
  ["t0", "inconclusive"],
])("a shorter description that fires on %s is %s", async (left, verdict) => {
  const options = { ...search(`${ALL} t0 t1 and more`, listed, `${ALL} ${left}`), cases, shorten: true };
  const result = await optimize(options);
  expect([result.verdict, result.characters.saved > 0]).toEqual([verdict, verdict === "shortened"]);
});
