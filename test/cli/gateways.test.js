// Servers and gateways that differ from the two vendors' own.
import { describe, expect, test } from "vitest";
import { failure, KEY, reply, routing, say, scripted } from "../support/anthropic.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, steps, withApi } from "../support/scripted-trials.js";

const ANTHROPIC = [...EVAL, "--agent", "anthropic"];
const files = ONE_POSITIVE;

describe("anthropic", () => {
  test.each([
    ["us.anthropic.claude-sonnet-5-6-v1:0", "claude-sonnet-5-6", 0.003],
    ["claude-sonnet-4-5@20250929", "claude-sonnet-4-5-20250929", 0.0045],
    ["anthropic/claude-sonnet-4.5", "claude-sonnet-4-5-20250929", 0.0045],
    ["team-default", "claude-sonnet-5-6", null],
    ["sonnet", "claude-sonnet-5-6", null],
  ])("%s may be answered as %s", async (asked, model, usd) => {
    const { json } = await scripted((body) => routing({ ...body, model }), files);
    const result = await json([...ANTHROPIC, "--model", asked]);
    expect([outcomesOf(result), result.usage.trials]).toEqual([["correct"], 1]);
    expect(result.usage.costUsd).toEqual(usd && expect.closeTo(usd, 6));
  });

  test("an alias that changes its model is not scored", async () => {
    const models = ["claude-sonnet-5-6"];
    const script = (body) => reply(body, [say("Done.")], { model: models.shift() ?? "claude-haiku-5-5" });
    const { json } = await scripted(script, casesOf({ taps: false, pipes: false }));
    const result = await json([...ANTHROPIC, "--model", "team-default", "--concurrency", "1"]);
    expect(outcomesOf(result).sort()).toEqual(["correct", "unscored"]);
  });

  test.each(["/v1", "/v1/", "/v1/messages"])(
    "sends its key in both headers, to a base URL that ends in %s",
    async (end) => {
      const { json, url, requests } = await scripted(routing, files);
      await json([...ANTHROPIC, "--base-url", `${url}/gateway${end}`]);
      expect(requests).toMatchObject([
        { url: "/gateway/v1/messages", headers: { "x-api-key": KEY, authorization: `Bearer ${KEY}` } },
      ]);
    },
  );

  test.each([400, 413, 422])("a request that gets %i is sent once", async (status) => {
    const { json, requests } = await scripted(() => failure(status, "No."), files);
    expect([outcomesOf(await json(ANTHROPIC)), requests.length]).toEqual([["unscored"], 1]);
  });
});

describe("openai", () => {
  test.each(["eos", "eos_token", "STOP"])("the finish reason %s ends an answer", async (stop) => {
    const { json } = await withApi("openai", () => ({ say: "Done.", stop }), { files });
    expect(outcomesOf(await json(EVAL))).toEqual(["miss"]);
  });

  test("a model that takes tools on the Responses API alone is asked there", async () => {
    const answer = steps({ think: "Hm.", tool: ["Glob", { pattern: "*" }] }, { load: "baking" });
    const script = (turn) => {
      if (turn.url.endsWith("/responses")) return answer(turn);
      const message = turn.body.reasoning_effort
        ? "Unsupported value: 'none'. Supported values are: 'low', 'medium', 'high', and 'xhigh'."
        : "To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
      return { status: 400, message };
    };
    const { json, turns } = await withApi("openai", script, { files });
    const result = await json([...EVAL, "--price", "1,1"]);
    expect([outcomesOf(result), result.usage]).toMatchObject([["correct"], { trials: 1, errors: 0 }]);
    expect(result.usage.costUsd).toBeCloseTo(0.0022, 6);
    const { input, tools, ...rest } = turns.at(-1).body;
    expect(input.map(({ type, role }) => type ?? role)).toEqual([
      "system",
      "user",
      "reasoning",
      "function_call",
      "function_call_output",
    ]);
    expect(input.at(-1).call_id).toBe(input.at(-2).call_id);
    expect(tools.at(-1)).toMatchObject({ type: "function", name: "Skill" });
    expect(Object.keys(rest).sort()).toEqual(["include", "max_output_tokens", "model", "store", "stream"]);
  });

  test("a server that refuses to stream is asked without", async () => {
    const script = ({ body }) =>
      body.stream ? { status: 400, message: "Cannot use tools with stream" } : { load: "baking" };
    const { json, turns } = await withApi("openai", script, { files });
    expect([outcomesOf(await json(EVAL)), turns.length]).toEqual([["correct"], 2]);
  });

  test("thinking between tags is no visible text", async () => {
    const step = { say: `<think>${"Hm. ".repeat(900)}</think>`, load: "baking" };
    const { json } = await withApi("openai", () => step, { files });
    expect(outcomesOf(await json(EVAL))).toEqual(["correct"]);
  });
});

test.each(["anthropic", "openai"])("a reply that %s ends early is paid for by estimate", async (agent) => {
  const { json } = await withApi(agent, () => ({ say: "So ", goOn: { characters: 60_000, ms: 20 } }), {
    files,
  });
  const { usage, warnings } = await json([...EVAL, "--price", "0,1", "--max-cost-usd", "1"]);
  expect([usage.costUsd, warnings]).toEqual([expect.closeTo(0.002, 6), []]);
});
