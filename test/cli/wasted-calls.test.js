// Nothing is paid for that cannot be used, and nothing is counted that was not sent.

import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { EVAL, failure, KEY, model, promptOf, scripted } from "../support/anthropic.js";
import { asksForLabels, draftsAnswer, scriptedDrafter } from "../support/scripted-drafter.js";
import { CASES, twoSkills } from "../support/two-skills.js";

test("calls stops at an outage as eval does, and resumes", async () => {
  const cases = Array.from({ length: 70 }, (_, index) => ({ query: `rob bank ${index}`, expect: "refusal" }));
  const suite = { "evals/skills/baking/calls.json": { tools: [{ name: "bake" }], cases } };
  const { json, requests } = await scripted(() => failure(400, "bad request"), suite);
  expect(
    await json(["calls", "--skill", "baking", "--agent", "anthropic", "--concurrency", "1"]),
  ).toMatchObject({
    exitCode: 3,
    stoppedBy: "errors",
    warnings: expect.arrayContaining([expect.stringContaining("12 trials in a row failed")]),
  });
  expect(requests).toHaveLength(12);
  expect((await json(["resume"])).usage.trials).toBe(24);
});

test("an attempt that waited for room in the budget, and was never sent, is no trial", async () => {
  const { json, requests, read } = await scripted(model());
  const args = [...EVAL, "-k", "10", "--concurrency", "200", "--max-cost-usd", "0.03"];
  const { id, stoppedBy, usage } = await json(args);
  const firstTurns = requests.filter(({ body }) => body.messages.length === 1).length;
  expect(firstTurns).toBeGreaterThan(0);
  expect([stoppedBy, usage.trials]).toEqual(["budget", firstTurns]);
  expect(read(`runs/${id}/trials.jsonl`).trim().split("\n")).toHaveLength(firstTurns);
});

// A limit on size cuts a write short, as a disk that fills up does.
test.skipIf(process.platform === "win32")("a paid run stops when its trials cannot be saved", async () => {
  const { shell, json, requests, url, path } = await scripted(model());
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url };
  const { exitCode, stderr } = await shell(`ulimit -f 24; triggerfit ${EVAL.join(" ")} -k 10 --no-cache`, {
    env,
  });
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringContaining("not to pay for trials that cannot be saved"),
  ]);
  expect(requests.length).toBeLessThan(80);
  expect(readdirSync(path("runs")).filter((name) => !name.startsWith("."))).toHaveLength(1);
  expect(await json(["resume"])).toMatchObject({ exitCode: 0, status: "complete" });
});

test("kill -9 keeps the drafts that were paid for", async () => {
  const answer = model((body) =>
    asksForLabels(promptOf(body)) ? scriptedDrafter(promptOf(body)) : draftsAnswer(["my loaf is flat"], []),
  );
  let child;
  const place = await scripted((body) => {
    if (place.requests.length <= 2) return answer(body);
    child.kill("SIGKILL");
    return "hang up";
  });
  child = place.run(["cases", "generate", "--skill", "baking", "--proposer", "anthropic", "--count", "40"]);
  expect((await child).failed).toBe(true);
  expect(JSON.parse(place.read(CASES)).slice(twoSkills[CASES].length)).toMatchObject([
    { query: "my loaf is flat" },
  ]);
});
