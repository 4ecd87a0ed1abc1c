import { describe, expect, test } from "vitest";
import { evaluate, optimize, splitCases } from "#src/index.js";
import { cases, GOOD, PUSHY, siblings, skill, VAGUE, wordAgent } from "../../support/two-skills.js";

const base = { skill, siblings, cases, agent: wordAgent };
const once =
  (...candidates) =>
  ({ round }) =>
    round === 1 ? candidates : [];
const firstCandidate = ({ rounds }) => rounds[0].candidates[0];
const describing = ({ skills }) => skills.find(({ name }) => name === skill.name).description;

describe("evaluate", () => {
  test("scores k trials of each case beside the siblings", async () => {
    const { skills, usage, kind, status } = await evaluate(base);
    expect({ kind, status, usage }).toMatchObject({
      kind: "eval",
      status: "complete",
      usage: { trials: 60, errors: 0 },
    });
    expect(skills[0].score).toMatchObject({
      precision: 1,
      recall: 0.2,
      counts: { tp: 2, fp: 0, fn: 8, tn: 10 },
    });
  });

  test.each([
    [true, null, ["soups", "baking"], "correct"],
    [true, null, ["soups"], "misroute"],
    [true, null, [], "miss"],
    [false, null, ["baking"], "false_positive"],
    [false, null, ["soups"], "correct"],
    [false, null, [], "correct"],
    [false, "soups", ["soups", "baking"], "false_positive"],
    [false, "soups", ["soups"], "correct"],
    [false, "soups", ["other"], "misroute"],
    [false, "soups", [], "miss"],
  ])(
    "should trigger: %s, expects %s, loaded %j: %s",
    async (shouldTrigger, expectedSkill, loaded, outcome) => {
      const result = await evaluate({
        ...base,
        cases: [{ query: "q", shouldTrigger, expectedSkill }],
        agent: () => loaded,
      });
      const [
        {
          cases: [scored],
          score,
        },
      ] = result.skills;
      expect(scored.outcome).toBe(outcome);
      expect(score.counts.tn).toBe(Number(!shouldTrigger && outcome !== "false_positive"));
    },
  );

  test("marks a flaky case, and applies the threshold", async () => {
    const flaky = { ...base, cases: cases.slice(0, 1), agent: ({ run }) => (run === 0 ? ["baking"] : []) };
    const [usual] = (await evaluate(flaky)).skills;
    expect(usual.cases[0]).toMatchObject({ fired: 1, runs: 3, flaky: true, outcome: "miss" });
    expect(usual.score.trialLevel.recall).toBeCloseTo(1 / 3);
    expect((await evaluate({ ...flaky, threshold: 0.3 })).skills[0].cases[0].outcome).toBe("correct");
  });

  test("retries a failed trial", async () => {
    let calls = 0;
    const agent = (request) => (calls++ === 0 ? Promise.reject(new Error("once")) : wordAgent(request));
    const { usage, skills } = await evaluate({ ...base, agent });
    expect(usage).toMatchObject({ trials: 61, errors: 1 });
    expect(skills[0].score.counts.unscored).toBe(0);
  });

  test.each([
    ["a throw", () => Promise.reject(new Error("down"))],
    ["a wrong answer", () => "baking"],
    ["a hang", () => new Promise(() => {})],
  ])("%s is never a true negative", async (_, fail) => {
    const agent = (request) => (request.query.includes("taps") ? fail() : wordAgent(request));
    const { status, skills } = await evaluate({ ...base, agent, runs: 1, timeout: 0.05 });
    expect(status).toBe("partial");
    expect(skills[0].score.counts).toEqual({ tp: 2, fp: 0, fn: 8, tn: 5, unscored: 5 });
  });

  test("keeps to the concurrency", async () => {
    let [running, most] = [0, 0];
    const agent = async () => {
      most = Math.max(most, ++running);
      await new Promise(setImmediate);
      running--;
      return [];
    };
    await evaluate({ ...base, agent, concurrency: 3 });
    expect(most).toBe(3);
  });

  test("an abort gives what was scored so far", async () => {
    const controller = new AbortController();
    let calls = 0;
    const agent = () => (++calls > 5 ? new Promise(() => controller.abort()) : []);
    const { status, skills } = await evaluate({
      ...base,
      agent,
      runs: 1,
      concurrency: 1,
      signal: controller.signal,
    });
    expect([status, skills[0].score.counts.unscored]).toEqual(["partial", 15]);
  });

  test("warns of a name that was not on offer", async () => {
    expect((await evaluate({ ...base, agent: () => ["Baking"] })).warnings.join()).toMatch(
      /not on offer: "Baking"/,
    );
  });

  test("names a bad option", async () => {
    await expect(evaluate({ ...base, runs: 0 })).rejects.toThrow(/options\.runs.*whole number/);
    await expect(evaluate({ ...base, cases: [{ query: "q", shouldTrigger: "no" }] })).rejects.toThrow(
      /shouldTrigger/,
    );
  });
});

describe("optimize", () => {
  test("keeps a better description, and scores it on fresh trials", async () => {
    const seen = [];
    const agent = (request) => {
      seen.push(JSON.stringify([describing(request), request.query, request.run]));
      return wordAgent(request);
    };
    const result = await optimize({ ...base, agent, proposer: once(GOOD), exhaustive: true });
    expect(result).toMatchObject({
      verdict: "improved",
      stopReason: "perfect",
      heldOutSplit: "validation",
      best: { description: GOOD, heldOut: { f1: 1, falseTriggerRate: 0 } },
    });
    expect(result.diff).toContain(`+${GOOD}`);
    // Both descriptions on 20 cases, on the 8 that differ (4 on validation, 2 on train), and on the 8 held out.
    const { validation } = splitCases(cases, { seed: 1 });
    const differing = validation.filter(({ query }) => query.startsWith("sourdough")).length;
    expect(new Set(seen).size).toBe(2 * (20 * 3 + differing * 4 + (8 - differing) * 2 + 8 * 3));
    expect(seen).toHaveLength(new Set(seen).size);
  });

  test("higher F1: a rewrite that changes nothing is not kept", async () => {
    const result = await optimize({ ...base, proposer: once("Assists with bread."), exhaustive: true });
    expect(result).toMatchObject({ verdict: "unchanged", diff: "", best: { description: VAGUE } });
    expect(firstCandidate(result).reason).toMatch(/F1 did not rise/);
  });

  test("no more false triggers: a higher F1 does not excuse them", async () => {
    const result = await optimize({ ...base, proposer: once(PUSHY), exhaustive: true });
    expect(firstCandidate(result).validation.f1).toBeGreaterThan(result.original.validation.f1);
    expect(firstCandidate(result)).toMatchObject({
      kept: false,
      reason: expect.stringMatching(/false-trigger rate rose/),
    });
    expect(result.best.description).toBe(VAGUE);
  });

  test("a gain on train alone is unproven", async () => {
    const train = splitCases(cases, { seed: 1 }).train.map(({ query }) => query);
    const agent = (request) =>
      wordAgent(train.includes(request.query) ? request : { ...request, skills: [skill] });
    const result = await optimize({ ...base, agent, proposer: once(GOOD) });
    expect(result).toMatchObject({ verdict: "inconclusive", diff: "", unproven: { description: GOOD } });
  });

  test("errors cannot hide a candidate's false triggers", async () => {
    const agent = (request) => {
      if (describing(request) === PUSHY && request.query.includes("kitchen")) throw new Error("down");
      return wordAgent(request);
    };
    const result = await optimize({ ...base, agent, proposer: once(PUSHY) });
    expect(result).toMatchObject({ verdict: "inconclusive", status: "partial", diff: "" });
  });

  test("the proposer sees train cases only, and test cases wait for the end", async () => {
    const many = Array.from({ length: 48 }, (_, index) => ({
      query: `sourdough q${index}z`,
      shouldTrigger: index % 2 === 0,
    }));
    const log = [];
    const result = await optimize({
      ...base,
      cases: many,
      agent: ({ query }) => log.push({ query }) && [],
      proposer: (brief) => log.push({ brief: JSON.stringify(brief) }) && [`Attempt ${brief.round}.`],
    });
    const lastProposal = log.findLastIndex(({ brief }) => brief);
    expect(result.heldOutSplit).toBe("test");
    for (const { query, split } of result.cases) {
      expect(log.some(({ brief }) => brief?.includes(query))).toBe(split === "train");
      expect(log.findIndex((entry) => entry.query === query) > lastProposal).toBe(split === "test");
    }
  });

  test("only a round's best on train reaches validation", async () => {
    const { rounds } = await optimize({ ...base, proposer: once(PUSHY, GOOD) });
    expect(rounds[0].candidates).toMatchObject([{ validation: null, kept: false }, { kept: true }]);
  });

  test.each([
    ["Bakes <b>bread</b>.", {}, /angle brackets/],
    ["Bakes bread --- well.", {}, /---/],
    ["🍞".repeat(21), { maxLength: 20 }, /21 characters/],
    [GOOD, { keep: ["rye"] }, /text to keep/],
    ["Use when my starter smells of old socks.", {}, /copies a phrase/],
    [VAGUE, {}, /tried before/],
  ])("spends no trial on %s", async (candidate, options, reason) => {
    const more = [...cases, { query: "my starter smells of old socks", shouldTrigger: true }];
    const result = await optimize({ ...base, ...options, cases: more, proposer: once(candidate) });
    expect(firstCandidate(result)).toMatchObject({ train: null, reason: expect.stringMatching(reason) });
  });

  test("a proposer that keeps failing costs one round", async () => {
    const proposer = ({ round }) => (round === 1 ? Promise.reject(new Error("busy")) : [GOOD]);
    const { verdict, warnings } = await optimize({ ...base, proposer });
    expect(verdict).toBe("improved");
    expect(warnings).toContain("The proposer failed in round 1: busy");
  });

  test.each([
    [1, "complete", "unchanged"],
    [5, "partial", "inconclusive"],
  ])("a proposer that fails in %i of 5 rounds: %s, %s", async (failures, status, verdict) => {
    const proposer = ({ round }) =>
      round <= failures ? Promise.reject(new Error("busy")) : [`Bread ${round}, bread.`];
    expect(await optimize({ ...base, proposer })).toMatchObject({ status, verdict });
  });

  test("a proposer with nothing to offer gets a warning", async () => {
    expect((await optimize({ ...base, proposer: once() })).warnings.join()).toContain("found no rewrite");
  });

  test("too few positives are refused before any trial", async () => {
    let calls = 0;
    const options = { ...base, cases: cases.slice(7), agent: () => [String(calls++)], proposer: once(GOOD) };
    await expect(optimize(options)).rejects.toThrow(/too few cases/);
    expect(calls).toBe(0);
  });
});
