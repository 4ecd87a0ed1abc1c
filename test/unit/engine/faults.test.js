import fc from "fast-check";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { plainProposal } from "#src/core/proposal.js";
import { searchSettings, trialSettings } from "#src/core/schema/settings.js";
import { prepareOptimize } from "#src/engine/optimize/optimize.js";
import { Run } from "#src/engine/run.js";
import { evaluate, optimize } from "#src/index.js";
import { createRedactor } from "#src/util/secrets.js";
import { agentOf, noisy, pinnedCases, search, TARGET } from "../../support/simulated.js";

const SEARCH = (seed) => search("Original.", noisy(seed), "One.", "Good.", "Three.");
const findings = ({ id, startedAt, durationMs, usage, warnings, ...rest }) => rest;

test("with 30% of trials failing at random, the result is the clean one", async () => {
  for (let seed = 0; seed < 10; seed++) {
    const options = SEARCH(seed);
    const random = seedrandom.alea(seed);
    const agent = (request) => (random() < 0.3 ? Promise.reject(new Error("down")) : options.agent(request));
    const [clean, faulty] = [await optimize(options), await optimize({ ...options, agent })];
    expect(faulty.usage.errors).toBeGreaterThan(20);
    expect(findings(faulty)).toEqual(findings(clean));
  }
});

test("an agent that always fails gives no score, and is soon given up", async () => {
  const agent = () => Promise.reject(new Error("down"));
  const result = await optimize({ ...SEARCH(1), agent, proposer: () => expect.unreachable() });
  expect(result).toMatchObject({
    status: "failed",
    verdict: "inconclusive",
    original: { train: null, validation: null, heldOut: null },
    best: { heldOut: null },
    rounds: [],
  });
  expect(result.usage.trials).toBeLessThan(20);
});

test("an agent that dies halfway stops the search", async () => {
  let calls = 0;
  const options = SEARCH(1);
  const agent = (request) => (++calls > 60 ? Promise.reject(new Error("down")) : options.agent(request));
  expect(await optimize({ ...options, agent })).toMatchObject({
    status: "partial",
    verdict: "inconclusive",
    diff: "",
  });
});

test.each([1, 7, 100])("a limit of %i trials holds under concurrency, and loses none", async (maxTrials) => {
  let [started, aborted] = [0, 0];
  const agent = async ({ signal }) => {
    started++;
    await new Promise(setImmediate);
    aborted += Number(signal.aborted);
    return [];
  };
  const { status, skills } = await evaluate({ ...SEARCH(1), agent, runs: 10, concurrency: 16, maxTrials });
  const scored = skills[0].cases.reduce((sum, { runs }) => sum + runs, 0);
  expect([status, started, scored, aborted]).toEqual(["partial", maxTrials, maxTrials, 0]);
});

/** A search with siblings, on the engine itself, so that it can be given any part of its own record. */
async function play(seed, records, { broken, ...settings } = {}) {
  const written = [];
  const route = agentOf(noisy(seed));
  const having = (type) => records.flatMap((event) => event[type] ?? []);
  const run = new Run({
    agent: {
      name: "test",
      model: null,
      rehearsal: false,
      priceOfTrial: () => null,
      trial: (request) => async () =>
        request.query === broken ? Promise.reject(new Error("down")) : { loaded: await route(request) },
    },
    settings: trialSettings.parse(settings),
    onEvent: (event) => (event.trial || event.proposal) && written.push(event),
    identity: { id: "a", startedAt: "b" },
    history: { trials: having("trial"), proposals: having("proposal") },
  });
  const proposer = {
    name: "test",
    model: null,
    paid: true,
    priceOfProposal: () => null,
    mostCandidates: () => 2,
    propose: async ({ round }) =>
      plainProposal([`Try ${round}.`, `${round === 2 ? "Good" : "Other"} ${round}.`]),
  };
  const siblings = [
    {
      name: "neighbour",
      description: "Other.",
      cases: ["s1", "s2", "s3"].map((query) => ({ query, shouldTrigger: true })),
    },
  ];
  const subject = {
    skill: { name: TARGET, description: "Original.", body: "" },
    siblings,
    cases: pinnedCases(),
  };
  const { plan, perform } = prepareOptimize(run, subject, {
    ...searchSettings.parse({ rounds: 3 }),
    proposer,
    patchFor: String,
  });
  return { plan, document: await perform(), written };
}

test("a run cut off after any record goes on to the same result, and repeats nothing", async () => {
  const whole = await play(5, []);
  expect(whole.document.verdict).toBe("improved");
  for (let cut = 0; cut <= whole.written.length; cut++) {
    const { document, written } = await play(5, whole.written.slice(0, cut));
    expect(written).toHaveLength(whole.written.length - cut);
    expect(document).toEqual(whole.document);
  }
});

test("a trial that was given up is not paid for again", async () => {
  const whole = await play(5, [], { broken: "n9" });
  expect(whole.document).toMatchObject({ status: "complete", usage: { errors: 20 } });
  expect(await play(5, whole.written)).toEqual({ ...whole, written: [] });
});

test("a run stopped by any limit keeps only what the whole run keeps", async () => {
  const whole = await play(5, []);
  for (let maxTrials = 1; maxTrials < whole.written.length; maxTrials += 3) {
    const { document, written } = await play(5, [], { maxTrials });
    expect(written).toHaveLength(maxTrials);
    expect(document).toMatchObject({
      status: "partial",
      warnings: expect.arrayContaining([expect.stringContaining("limit of")]),
    });
    expect(document.verdict).not.toBe("unchanged");
    expect(["Original.", whole.document.best.description]).toContain(document.best.description);
    expect((await play(5, written)).document).toEqual(whole.document);
  }
});

test.each([false, true])("a run never passes its plan's most trials (exhaustive: %s)", async (exhaustive) => {
  for (let seed = 0; seed < 10; seed++) {
    const { plan, document } = await play(seed, [], { exhaustive });
    expect(document.usage.trials).toBeLessThanOrEqual(plan.mostTrials);
  }
});

test("a known secret is hidden wherever it stands", () => {
  fc.assert(
    fc.property(
      fc.stringMatching(/^[A-Z0-9$^*+]{8,40}$/),
      fc.string(),
      fc.string(),
      (secret, before, after) => {
        expect(createRedactor([secret])(`${before} ${secret} ${after}`)).not.toContain(secret);
      },
    ),
  );
});

test.each([
  ["got sk-ant-api03-abcdefghijkl.", "got [key]."],
  ["MY_API_KEY=abcdefgh1 agent --auth-token 'abcdefgh2'", "MY_API_KEY=[key] agent --auth-token '[key]'"],
  ["https://me:hunter2@host/v1?key=abcdefgh3&x=1", "https://[key]@host/v1?key=[key]&x=1"],
  ["agent --max-tokens 100000000 --keywords something monkey=bananarama task-runner-for-2026", null],
  [
    `agent -H 'x-api-key: abcd1234efgh' '{"apiKey":"abcd1234efgh"}'`,
    `agent -H 'x-api-key: [key]' '{"apiKey":"[key]"}'`,
  ],
  ["Unexpected token: somethingorother", null],
  ["Checks Bearer authentication-headers.", null],
])("%s is saved as %s", (text, saved) => {
  expect(createRedactor([])(text)).toBe(saved ?? text);
});
