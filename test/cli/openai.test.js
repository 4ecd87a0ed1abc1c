import { expect, test } from "vitest";
import { proposal } from "../support/anthropic.js";
import { project } from "../support/project.js";
import { serve } from "../support/server.js";
import { CASES, GOOD, twoSkills, wordAgent } from "../support/two-skills.js";

const ONE_NEGATIVE = { [CASES]: [{ query: "taps", should_trigger: false }] };
const EVAL = ["eval", "--skill", "baking", "-k", "1"];

const completion = (
  message,
  { reason = message.tool_calls ? "tool_calls" : "stop", model = "small.gguf" } = {},
) => ({
  body: {
    model,
    choices: [{ message: { role: "assistant", ...message }, finish_reason: reason }],
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
  },
});
const calling = (name, input, id = "call_1") =>
  completion({ content: null, tool_calls: [{ id, type: "function", function: { name, arguments: input } }] });

function routing({ messages, tools, response_format: format }) {
  if (!tools) return completion({ content: format ? `\`\`\`json\n${proposal(GOOD)}\n\`\`\`` : "OK" });
  const skills = [...messages[0].content.matchAll(/^- ((.+?): .*)$/gm)].map(([, description, name]) => ({
    name,
    description,
  }));
  const [skill] = messages.length > 2 ? [] : wordAgent({ query: messages[1].content, skills });
  return skill ? calling("Skill", JSON.stringify({ skill })) : completion({ content: "Done." });
}

async function scripted(script, { files, models = [{ id: "small" }] } = {}) {
  const { url, requests } = await serve(({ url, body }) =>
    url === "/v1/models" ? { body: { data: models } } : script(body),
  );
  const place = project({ ...twoSkills, ...files });
  return {
    ...place,
    posts: () => requests.filter(({ body }) => body),
    json: (args, env) => place.json([...args, "--agent", "openai", "--base-url", url], { env }),
  };
}
const MODEL = ["--model", "small"];

test("it decides and rewrites on a server that needs no key", async () => {
  const { json, posts } = await scripted(routing);
  expect(
    await json(["optimize", "--skill", "baking", "--rounds", "1", "--no-draft", ...MODEL]),
  ).toMatchObject({
    verdict: "improved",
    best: { description: GOOD },
    agent: { name: "openai", model: "small" },
    proposer: { name: "openai", model: "small" },
    usage: { costUsd: null },
  });
  const [{ url, headers, body }] = posts();
  expect([url, headers.authorization, body.max_completion_tokens]).toEqual([
    "/v1/chat/completions",
    undefined,
    undefined,
  ]);
  expect(posts().find(({ body }) => body.response_format).body.response_format).toMatchObject({
    type: "json_schema",
    json_schema: { strict: true, schema: { additionalProperties: false } },
  });
});

test.each([
  [[], "false_positive", 3],
  [["--max-turns", "2"], "correct", 2],
])("with %j, a load in the third turn is %s", async (flags, outcome, requests) => {
  const turns = [
    calling("Bash", "{broken", ""),
    calling("Skill", '{"skill":"bak"}'),
    calling("Skill", { skill: "baking" }),
  ];
  const { json, posts } = await scripted(({ messages }) => turns[messages.length / 2 - 1], {
    files: ONE_NEGATIVE,
  });
  expect((await json([...EVAL, ...MODEL, ...flags])).skills[0].cases[0].outcome).toBe(outcome);
  expect(posts()).toHaveLength(requests);
  const [, , asked, answered] = posts()[1].body.messages;
  expect(answered).toMatchObject({ role: "tool", tool_call_id: asked.tool_calls[0].id });
});

test.each([
  [
    "a reply that is cut off while it thinks",
    completion({ reasoning_content: "I" }, { reason: "length" }),
    "not finished",
  ],
  ["a filtered reply", completion({ content: "" }, { reason: "content_filter" }), "not finished"],
  ["a refusal", completion({ refusal: "No." }), "refused"],
  ["an empty reply", completion({ content: " " }), "empty"],
  ["a call left as text", completion({ content: '<tool_call>{"name": "Skill"}' }), "tool parser"],
  ["a reply that is no completion", { body: { choices: [] } }, "not a chat completion"],
  ["an empty balance", { status: 429, body: { error: { code: "insufficient_quota" } } }, "Top up"],
  ["a bad key", { status: 401, body: { error: "dummy-secret is wrong" } }, "[key] is wrong"],
])("%s is never scored", async (_, answer, cause) => {
  const { json } = await scripted(() => answer, { files: ONE_NEGATIVE });
  const result = await json([...EVAL, ...MODEL], { OPENAI_API_KEY: "dummy-secret" });
  expect(result).toMatchObject({ exitCode: 3, skills: [{ score: null }] });
  expect(result.warnings.join()).toContain(cause);
});

test("a model that is swapped during the run is not scored", async () => {
  let asked = 0;
  const { json } = await scripted(() => completion({ content: "Done." }, { model: asked++ < 5 ? "a" : "b" }));
  const result = await json([...EVAL, ...MODEL, "--concurrency", "1"]);
  expect([result.exitCode, result.skills[0].score.counts.unscored]).toEqual([3, 15]);
  expect(result.warnings.join()).toContain("b answered in place of a");
});

test("with a price, the cost limit holds", async () => {
  const { json, posts } = await scripted(routing);
  const result = await json([...EVAL, ...MODEL, "--price", "10,10", "--max-cost-usd", "0.15"]);
  expect(result).toMatchObject({ exitCode: 3, stoppedBy: "budget" });
  expect(result.usage.costUsd).toBeCloseTo(posts().length * 0.011);
  expect(result.usage.costUsd).toBeLessThanOrEqual(0.15);
  expect(posts()[0].body.max_completion_tokens).toBeLessThan(15_000);
});

test("the model may be left out only if the server has one", async () => {
  const one = await scripted(routing, { files: ONE_NEGATIVE });
  expect((await one.json(EVAL)).agent.model).toBe("small");
  expect((await one.json([...EVAL, "--model", "large"])).warnings).toEqual([
    expect.stringContaining("only the model small"),
  ]);
  const two = await scripted(routing, { models: [{ id: "a" }, { id: "b" }] });
  expect(await two.json(EVAL)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("The server has a, b"),
  });
});

test("trials are not reused once other weights are served under the same name", async () => {
  const models = [{ id: "small", meta: { size: 1 } }];
  const { json } = await scripted(routing, { files: ONE_NEGATIVE, models });
  const executed = async () => (await json(EVAL)).usage.trials;
  expect([await executed(), await executed()]).toEqual([1, 0]);
  models[0].meta.size = 2;
  expect(await executed()).toBe(1);
});

test("a prompt that overflows the model's context is followed by a short one", async () => {
  const { json } = await scripted((body) => {
    if (!body.response_format) return routing(body);
    return JSON.stringify(body.messages).length > 4000
      ? { status: 400, body: { error: { message: "request exceeds the available context size" } } }
      : completion({ content: JSON.stringify({ what_it_does: GOOD, when_to_use: "Use when asked" }) });
  });
  expect(
    await json(["optimize", "--skill", "baking", "--rounds", "1", "--no-draft", ...MODEL]),
  ).toMatchObject({
    verdict: "improved",
    rounds: [{ candidates: [{ description: `${GOOD} Use when asked.` }, { description: GOOD }] }],
  });
});
