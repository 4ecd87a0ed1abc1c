import { join } from "node:path";
import { expect, test } from "vitest";
import { call, failure, reply, say, scripted } from "../support/anthropic.js";
import { bake, cases, RIGHT, tools } from "../support/call-suite.js";
import { project, ROOT } from "../support/project.js";
import { serve } from "../support/server.js";

test("the bundled recording is scored, held to the bar, and cannot pass with cases missing", async () => {
  const suite = join(ROOT, "suites/parcels");
  const place = project({
    "one.jsonl":
      '{"query": "Where is HP1234566?", "calls": []}\n{"query": "Cancel my order and refund the postage.", "error": "429"}',
  });
  const run = (file, ...more) => place.json(["calls", "--dir", suite, "--recorded", file, ...more]);
  const recording = join(suite, "made-up-calls.jsonl");
  expect(await run(recording)).toMatchObject({
    exitCode: 0,
    usage: { trials: 0 },
    skills: [
      {
        with: { selection: { value: 1 }, arguments: { value: 0.8 }, refusal: { value: 1, cases: 2 } },
        lift: null,
      },
    ],
  });
  expect(await run(recording, "--pass-bar", "0.9")).toMatchObject({ exitCode: 1, ok: false });
  const { exitCode, skipped } = await run("one.jsonl");
  expect([exitCode, skipped.length, skipped.at(-1).reason]).toEqual([3, 6, "its recorded trials failed"]);
});

test("a score that has cases and no trial leaves no result, however many others pass", async () => {
  const many = Array.from({ length: 10 }, (_, index) => ({ ...cases[0], query: `bake ${index}` }));
  const place = project({
    ...BAKING,
    "evals/skills/baking/calls.json": { tools, cases: [...many, cases[1]] },
    "made.json": many.map(({ query }) => ({ query, calls: [bake(RIGHT)] })),
  });
  expect(await place.json(["calls", "--recorded", "made.json"])).toMatchObject({
    exitCode: 3,
    skills: [{ status: "unscored" }],
  });
});

const BAKING = {
  "skills/baking/SKILL.md": "---\nname: baking\ndescription: Bakes.\n---\nWrite a loaf in capitals.\n",
  "evals/skills/baking/calls.json": { tools, cases },
};
const LIVE = ["calls", "--skill", "baking", "-k", "2"];

/** It gets the arguments right, and refuses, only once it has read the skill. */
function move({ tools: offered, messages }) {
  const text = JSON.stringify(messages);
  if (text.includes("in capitals")) return text.includes("rob a bank") ? [] : ["bake", RIGHT];
  return JSON.stringify(offered).includes('"Skill"')
    ? ["Skill", { skill: "baking" }]
    : ["bake", { loaf: "rye" }];
}
const anthropicModel = (body) =>
  move(body).length > 0
    ? reply(body, [call(...move(body))])
    : reply(body, [say("No.")], { stop_reason: "refusal" });
const LIFTED = {
  exitCode: 0,
  skills: [
    {
      lift: { selection: { value: 0 }, arguments: { value: 1 }, refusal: { value: 1 } },
      triggerRate: { value: 1 },
    },
  ],
};

test("anthropic is asked only when named, and gives the lift in each score", async () => {
  const place = await scripted(anthropicModel, BAKING);
  expect(await place.json(LIVE)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("--agent anthropic"),
  });
  expect(await place.json([...LIVE, "--agent", "anthropic", "--dry-run"])).toMatchObject({
    plan: { likelyTrials: 8 },
  });
  expect(place.requests).toEqual([]);

  expect(await place.json([...LIVE, "--agent", "anthropic"])).toMatchObject({
    ...LIFTED,
    usage: { trials: 8, costUsd: 0.036 },
  });
  const baseline = place.requests.map(({ body }) => body).filter((body) => body.tools.length === 2);
  expect([baseline.length, JSON.stringify(baseline).includes("baking")]).toEqual([4, false]);
  expect(baseline[0].tools[0].input_schema).toEqual({
    type: "object",
    required: ["loaf"],
    properties: { loaf: { type: "string" }, minutes: { type: "number" } },
  });
});

test("openai gives the same", async () => {
  const { url } = await serve(({ body }) => {
    if (!body) return { body: { data: [{ id: "small" }] } };
    const [name, input] = move(body);
    const message = name
      ? { tool_calls: [{ id: "1", type: "function", function: { name, arguments: JSON.stringify(input) } }] }
      : { content: "No." };
    return { body: { model: "small", choices: [{ message, finish_reason: "stop" }] } };
  });
  expect(await project(BAKING).json([...LIVE, "--agent", "openai", "--base-url", url])).toMatchObject({
    ...LIFTED,
    usage: { costUsd: null },
  });
});

test("an error is no refusal, its case is left out of both arms, and resume pays only for what is missing", async () => {
  let isBroken = true;
  const place = await scripted(
    (body) =>
      isBroken && body.tools.length === 2 && body.messages[0].content === "rob a bank"
        ? failure(400, "bad")
        : anthropicModel(body),
    BAKING,
  );
  expect(await place.json([...LIVE, "--agent", "anthropic"])).toMatchObject({
    exitCode: 3,
    ok: false,
    skills: [{ status: "unscored", with: { refusal: null }, without: { refusal: null } }],
    skipped: [{ name: "rob a bank", reason: expect.stringContaining("without the skill failed") }],
  });
  isBroken = false;
  place.requests.length = 0;
  expect(await place.json(["resume"])).toMatchObject({ ...LIFTED, kind: "calls" });
  expect(place.requests).toHaveLength(2);
});
