// Each number of the keep rule is met from both sides, so that moving any one fails a test.

import { describe, expect, test } from "vitest";
import { whyScoreSiblingNegatives } from "#src/core/cases/sibling-negatives.js";
import { tooManyUnscored } from "#src/core/scoring/outcomes.js";
import { reasonToDrop } from "#src/core/stats/early-stopping.js";
import {
  isLoss,
  isPromising,
  regressesSiblings,
  testOnValidation,
  trainGainOf,
  whyOverallFails,
  whyValidationFails,
} from "#src/core/stats/fresh-trials.js";
import { optimize } from "#src/index.js";
import { resultOf } from "../../support/results.js";
import { listed, pinnedCases, search } from "../../support/simulated.js";

const HAIR = 1e-4;
const upTo = (length) => Array.from({ length }, (_, index) => index);
const names = (kind, from, to) =>
  upTo(to - from)
    .map((index) => `${kind}${from + index}`)
    .join(" ");

/** Fresh trials of one case: how often each description was right, and of how many. */
const discordantCase = ([incumbent, candidate, pairs], shouldTrigger = true) => ({
  incumbent: { shouldTrigger, fired: 0, runs: 1 },
  candidate: { shouldTrigger, fired: 0, runs: 1 },
  fresh: upTo(pairs).map((index) => ({
    incumbent: index < incumbent === shouldTrigger,
    candidate: index < candidate === shouldTrigger,
  })),
});

/** A positive with this gain, and no fresh trials. */
const gaining = (gain) => ({
  incumbent: { shouldTrigger: true, fired: Math.max(0, -gain), runs: 1 },
  candidate: { shouldTrigger: true, fired: Math.max(0, gain), runs: 1 },
  fresh: [],
});

function zOf(rows) {
  const total = (term) => rows.reduce((sum, row) => sum + term(row), 0);
  const variance = total(([a, b, n]) => ((a + b) * (2 * n - a - b)) / (2 * n - 1));
  return total(([a, b]) => b - a) / Math.sqrt(variance) || 0;
}

const rowsOf = (pairs) => upTo(pairs + 1).flatMap((a) => upTo(pairs + 1).map((b) => [a, b, pairs]));
const TWO_CASES = rowsOf(19).flatMap((first) => [3, 4, 7].flatMap(rowsOf).map((second) => [first, second]));
const ONE_CASE = upTo(50).flatMap((pairs) => rowsOf(pairs + 1).map((row) => [row]));

/** The tables whose z is nearest to `z`, from below and from above. */
function around(z, tables = TWO_CASES) {
  const near = tables
    .map((rows) => ({ rows, off: zOf(rows) - z }))
    .filter(({ off }) => Math.abs(off) < 0.005)
    .sort((a, b) => a.off - b.off);
  return [near.findLast(({ off }) => off < -1e-9).rows, near.find(({ off }) => off > 1e-9).rows];
}
const discordantCases = (rows, shouldTrigger = true) => rows.map((row) => discordantCase(row, shouldTrigger));
const MANY_GAINS = Array(100).fill(gaining(1));

describe("z", () => {
  test("a sibling regression is found past 1.645", () => {
    expect(around(-1.645, ONE_CASE).map((rows) => regressesSiblings(discordantCases(rows, false)))).toEqual([
      true,
      false,
    ]);
  });

  test("another batch needs over 0.5", () => {
    expect([0.5, 0.5 + HAIR].map(isPromising)).toEqual([false, true]);
  });

  test("validation needs over 1.96", () => {
    const reasonAt = (z) =>
      whyValidationFails({ validation: { trials: 4, z }, validationGain: 1, neededGain: 1 });
    expect([1.96, 1.96 + HAIR].map(reasonAt)).toEqual([expect.stringContaining("did not confirm"), null]);
  });

  test("train and validation together need over 2", () => {
    expect(around(2).map((rows) => whyOverallFails([...discordantCases(rows), ...MANY_GAINS]))).toEqual([
      expect.stringContaining("did not confirm"),
      null,
    ]);
  });

  test("false triggers have risen from 1.28", () => {
    const won = discordantCase([0, 100, 100]);
    expect(
      around(-1.28).map((rows) => whyOverallFails([...discordantCases(rows, false), won, ...MANY_GAINS])),
    ).toEqual([expect.stringContaining("false triggers rose"), null]);
  });

  test.each([
    [19, 1.75],
    [20, 2.33],
  ])("the gains of %i cases need %f", (cases, bar) => {
    // One case gains 1 and the others x, which gives any z from 1 to the root of their number.
    const withZ = (z) => {
      const others = cases - 1;
      const [a, b, c] = [others ** 2 - z ** 2 * others, 2 * others, 1 - z ** 2];
      return [gaining(1), ...Array(others).fill(gaining((Math.sqrt(b ** 2 - 4 * a * c) - b) / (2 * a)))];
    };
    expect([bar - HAIR, bar + HAIR].map((z) => whyOverallFails(withZ(z)))).toEqual([
      expect.stringContaining("too few cases"),
      null,
    ]);
  });

  test("--shorten finds a loss past 1 over the cases", () => {
    const noneAlone = TWO_CASES.filter((rows) => rows.every((row) => zOf([row]) > -1.2));
    expect(around(-1, noneAlone).map((rows) => isLoss(discordantCases(rows)))).toEqual([true, false]);
  });

  test("--shorten finds a loss past 1.645 on one case", () => {
    const won = discordantCase([0, 100, 100]);
    expect(around(-1.645, ONE_CASE).map((rows) => isLoss([...discordantCases(rows), won]))).toEqual([
      true,
      false,
    ]);
  });
});

describe("counts of cases", () => {
  /** Results on positives: `errors` that were wrong, of which `fixed` are right now, and `broken` others. */
  const change = (errors, fixed, broken = 0) => [
    upTo(errors + broken).map((index) => resultOf(`p${index}`, true, index >= errors)),
    upTo(errors + broken).map((index) => resultOf(`p${index}`, true, index < fixed)),
  ];

  test.each([
    [0, 2],
    [1, 5],
    [2, 7],
    [3, 7],
  ])("after %i overfitted candidates, 100 validation cases need a gain of %i", (overfitted, needed) => {
    const reasonAt = (gain) => whyValidationFails(testOnValidation([gaining(gain)], 100, overfitted));
    expect([needed - HAIR, needed + HAIR].map(reasonAt)).toEqual([
      expect.stringContaining("too small"),
      null,
    ]);
  });

  test.each([
    [200, 119, { most: false, large: false }],
    [200, 120, { most: true, large: true }],
    [1, 1, { most: true, large: false }],
    [2, 2, { most: true, large: true }],
  ])("of %i train errors, %i fixed are %j", (errors, fixed, gain) => {
    expect(trainGainOf(...change(errors, fixed))).toMatchObject(gain);
  });

  test.each([
    // No number of errors tells a share of 0.3 from one of 0.29 or 0.33.
    [3, 1, 0, false],
    [4, 1, 0, true],
    [6, 2, 0, false],
    [7, 2, 0, true],
    [100, 2, 0, true],
    [100, 3, 0, false],
    [3, 3, 2, false],
    [3, 3, 3, true],
  ])(
    "with %i train errors, %i fixed and %i broken, a candidate is dropped: %s",
    (errors, fixed, broken, dropped) => {
      expect(reasonToDrop(...change(errors, fixed, broken)) !== null).toBe(dropped);
    },
  );

  test("on an agent that never varies, one more false trigger is too many", () => {
    const falseTrigger = {
      incumbent: { shouldTrigger: false, fired: 0, runs: 1 },
      candidate: { shouldTrigger: false, fired: 1, runs: 1 },
      fresh: [],
    };
    expect([MANY_GAINS, [...MANY_GAINS, falseTrigger]].map(whyOverallFails)).toEqual([
      null,
      expect.stringContaining("false triggers rose by 1"),
    ]);
  });

  test("more than a tenth unscored is too many", () => {
    const results = (unscored) =>
      upTo(200).map((index) => resultOf(`p${index}`, true, index < unscored ? null : true));
    expect([20, 21].map((unscored) => tooManyUnscored(results(unscored)))).toEqual([false, true]);
  });

  test.each([
    [1, 0, true],
    [2, 1, false],
    [2, 2, true],
  ])(
    "with %i validation negatives and %i misrouted, sibling negatives count: %s",
    (negatives, misrouted, counted) => {
      const own = upTo(negatives).map((index) => ({ query: `n${index}`, shouldTrigger: false }));
      const siblingNegatives = upTo(4).map((index) => resultOf(`s${index}`, false, index < misrouted));
      expect(whyScoreSiblingNegatives(own, siblingNegatives) !== null).toBe(counted);
    },
  );
});

// Trials 0 to 2 of a case belong to the search, and the fresh ones follow. p0 to p3 are validation cases.
describe("in a search", () => {
  const ALL = names("p", 0, 10);
  const without = (...queries) =>
    ALL.split(" ")
      .filter((query) => !queries.includes(query))
      .join(" ");
  const first = async (options) => (await optimize(options)).rounds[0].candidates[0];
  /** It does as the description lists, except that `text` gets `odd` wrong in these trials. */
  const erring = (text, odd, isWrong) => (description, query, run) =>
    listed(description, query) !== (description === text && query === odd && isWrong(run));
  const sibling = (name, count) => ({
    name,
    description: "Other.",
    cases: upTo(count).map((index) => ({ query: `${name}${index}`, shouldTrigger: true })),
  });

  test.each([
    ["settled", (run) => run < 3, 6],
    ["unsettled", (run) => run < 4, 12],
  ])("no sibling regression, %s", async (_, isWrong, trials) => {
    const options = search("p0 p4", erring(ALL, "s0", isWrong), ALL);
    const { borrowedTrials } = await first({ ...options, siblings: [sibling("s", 1)] });
    expect(borrowedTrials).toMatchObject({ cases: 1, trials });
  });

  test("there are six sibling negatives, from three siblings", async () => {
    const siblings = [..."abcde"].map((name) => sibling(name, 10));
    const { cases } = await optimize({ ...search(ALL, listed), siblings });
    const owners = cases.flatMap(({ borrowedFrom }) => borrowedFrom ?? []);
    expect([owners.length, new Set(owners).size]).toEqual([6, 3]);
  });

  test.each([
    ["settled", (run) => run > 2, 4],
    ["unsettled", (run) => run > 3, 12],
  ])("confirmed on fresh trials of validation, %s", async (_, isWrong, trials) => {
    const { confirmation } = await first(search(without("p1"), erring(ALL, "p1", isWrong), ALL));
    expect(confirmation.validation).toMatchObject({ cases: 1, trials });
  });

  test.each([
    ["settled", ["p7", "p8", "p9"], 2],
    ["unsettled", ["p9"], 4],
  ])("confirmed on fresh trials of train, %s", async (_, errors, trials) => {
    const { confirmation } = await first(search(without("p1", ...errors), listed, ALL));
    expect(confirmation.overall.all.trials - confirmation.validation.trials).toBe(trials * errors.length);
  });

  test.each([
    [10, true],
    [11, false],
  ])("with %i of 100 fresh pairs lost, a candidate gets a decision: %s", async (lost, kept) => {
    const good = names("p", 0, 65);
    const fires = (description, query, run) => {
      const index = Number(query.slice(1));
      if (description === good && query.startsWith("p") && index <= lost && run === 3 + (index % 4))
        throw new Error("down");
      return listed(description, query);
    };
    expect(await first({ ...search("p0", fires, good), cases: pinnedCases(65) })).toMatchObject({ kept });
  });

  test.each([
    ["level", 3, 6],
    ["a little behind", 4, 12],
  ])("--shorten, when the fresh trials are %s", async (_, incumbentRight, trials) => {
    // The candidate misses three cases once each. On fresh trials both then miss half, or nearly.
    const fires = (description, query, run) => {
      if (!["p7", "p8", "p9"].includes(query)) return listed(description, query);
      if (run < 3) return description !== ALL || run > 0;
      return run - 3 < (description !== ALL && query === "p9" ? incumbentRight : 3);
    };
    const { lossTrials } = await first({ ...search(`${ALL} and more`, fires, ALL), shorten: true });
    expect(lossTrials).toMatchObject({ cases: 3, trials: 3 * trials });
  });

  test.each([
    [["p9"], /does worse on 1 case/],
    [["p8", "p9"], /it broke 2 train cases/],
  ])("--shorten, when %j are lost on train", async (lost, reason) => {
    expect((await first({ ...search(ALL, listed, without(...lost)), shorten: true })).reason).toMatch(reason);
  });

  test("the rest of train is tried a quarter at a time", async () => {
    // Of 42 train cases the original gets p14 and p15 wrong. The candidate mends those, and breaks every other.
    const original = names("p", 16, 35);
    const tried = new Set();
    const fires = (description, query) => {
      if (description !== original) tried.add(query);
      return listed(original, query) === (description === original);
    };
    await optimize({ ...search(original, fires, "The opposite."), cases: pinnedCases(35) });
    expect(tried.size).toBe(2 + 10);
  });

  test("a train case that a candidate gets right has one trial", async () => {
    let trials = 0;
    const fires = (description, query) => {
      trials += Number(description === ALL && query === "n9");
      return listed(description, query);
    };
    await optimize(search("p0 p4", fires, ALL));
    expect(trials).toBe(1);
  });

  test.each([
    [["p9"], false],
    [["p8", "p9"], true],
  ])("a gain of %j on train alone is warned of: %s", async (errors, warned) => {
    const { warnings } = await optimize(search(without("p1", ...errors), listed, without("p1")));
    expect(warnings.join().includes("did better only on the train cases")).toBe(warned);
  });
});
