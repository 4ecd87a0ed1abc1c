import { expect, test } from "vitest";
import { evaluate, optimize, RetryableError } from "#src/index.js";
import { cases, GOOD, siblings, skill, wordAgent } from "../../support/two-skills.js";

const base = { skill, siblings, cases, agent: wordAgent };

test.each([
  ["a RetryableError", () => new RetryableError("429")],
  ["an SDK's error with the status 429", () => Object.assign(new Error("slow down"), { status: 429 })],
])("an agent that throws %s for a second is waited for, and no refusal is a trial", async (_, refusal) => {
  let busyUntil;
  const agent = (request) => {
    busyUntil ??= Date.now() + 1000;
    return Date.now() < busyUntil ? Promise.reject(refusal()) : wordAgent(request);
  };
  const [clean, busy] = [await evaluate(base), await evaluate({ ...base, agent })];
  expect(busy).toMatchObject({ status: "complete", skills: clean.skills, usage: { trials: 60 } });
  expect(busy.usage.errors).toBeGreaterThan(0);
});

test("a wait of minutes stops the run at a usage limit", async () => {
  const agent = () => Promise.reject(new RetryableError("quota", { waitMs: 600_000 }));
  expect(await evaluate({ ...base, agent })).toMatchObject({
    stoppedBy: "usage-limit",
    usage: { trials: 0 },
  });
});

test("a busy proposer does not lose its round", async () => {
  let calls = 0;
  const proposer = () => (++calls <= 4 ? Promise.reject(new RetryableError("429", { waitMs: 1 })) : [GOOD]);
  expect(await optimize({ ...base, proposer, rounds: 1 })).toMatchObject({ verdict: "improved" });
});

test("maxCostUsd cannot limit a function, and says so before the first trial", async () => {
  const events = [];
  const { status, warnings } = await evaluate({
    ...base,
    maxCostUsd: 5,
    onEvent: (event) => events.push(event),
  });
  expect(events[0]).toEqual({
    type: "warning",
    message: expect.stringContaining("maxCostUsd does not limit the agent function"),
  });
  expect([status, warnings]).toEqual(["complete", [events[0].message]]);
});
