// The user's own choice of model, server and login reaches a trial.
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { PATH } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { project } from "../../support/project.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, routing } from "../../support/scripted-trials.js";
import { serve } from "../../support/server.js";

const files = ONE_POSITIVE;

describe("claude", () => {
  test("keeps the effort that is set for its model", async () => {
    const home = {
      ".claude/settings.json": { modelSettings: { "claude-opus-5-6": { effortLevel: "low" } } },
    };
    const { json, turns } = await withProgram("claude", routing, { files, home });
    await json(EVAL);
    expect(turns[0].body.output_config.effort).toBe("low");
  });

  test("takes a base URL that ends in /v1", async () => {
    const { json, turns, url } = await withProgram("claude", routing, { files });
    expect(outcomesOf(await json([...EVAL, "--base-url", `${url}/v1/`]))).toEqual(["correct"]);
    expect(turns[0].url).toMatch(/^\/v1\/messages/);
  });

  test("has a price under a cloud's name for a model", async () => {
    const { json } = await withProgram("claude", routing, { files });
    const { usage } = await json([
      ...EVAL,
      "--model",
      "us.anthropic.claude-opus-5-6-v1:0",
      "--max-cost-usd",
      "5",
    ]);
    expect(usage.costUsd).toBeCloseTo(0.006);
  });

  test("waits for as long as a busy server asks, also at the first request", async () => {
    let first;
    const script = (turn) => {
      first ??= Date.now();
      return Date.now() - first < 20_000 ? { status: 429, headers: { "retry-after": "20" } } : routing(turn);
    };
    const { json, turns } = await withProgram("claude", script, { files });
    expect([outcomesOf(await json(EVAL)), turns.length]).toEqual([["correct"], 2]);
  });

  test("does not send a bad request again", async () => {
    const { json } = await withProgram("claude", () => ({ status: 400 }), { files });
    expect(await json(EVAL)).toMatchObject({ exitCode: 3, usage: { trials: 1 } });
  });
});

test("codex runs on the account's default model, not on the one that it ships with", async () => {
  const { env: scrubbed } = project();
  const shipped = await execa("codex", ["debug", "models", "--bundled"], {
    env: { ...scrubbed, PATH },
    extendEnv: false,
  });
  const [own] = JSON.parse(shipped.stdout)
    .models.filter(({ visibility }) => visibility === "list")
    .slice(-2);
  const account = await serve(() => ({ status: 404, body: {} }));
  const claims = {
    exp: 4102444800,
    "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "a" },
  };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.dummy`;
  const tokens = { id_token: token, access_token: token, refresh_token: "dummy", account_id: "a" };
  const { json, inHome, turns, read } = await withProgram("codex", routing, {
    files,
    models: { models: [own] },
  });
  inHome(".codex/auth.json", { auth_mode: "chatgpt", tokens, last_refresh: new Date().toISOString() });
  inHome(".codex/config.toml", `chatgpt_base_url = "${account.url}"\n${read("../home/.codex/config.toml")}`);
  const result = await json(EVAL);
  expect([result.agent.model, turns[0].body.model]).toEqual([own.slug, own.slug]);
});

describe("gemini", { timeout: 300_000 }, () => {
  const home = {
    ".gemini/settings.json": {
      model: { name: "gemini-2.5-flash" },
      security: { auth: { selectedType: "gemini-api-key" } },
    },
  };
  const env = { GEMINI_API_KEY: undefined };

  test("a key that only the program can find is not called missing", async () => {
    // The wrapper stands in for the system's keychain.
    const wrapped = { ...files, "keychain.sh": 'GEMINI_API_KEY=dummy exec gemini "$@"' };
    const { json } = await withProgram("gemini", routing, { files: wrapped, home, env });
    expect(outcomesOf(await json([...EVAL, "--agent-command", "sh ./keychain.sh"]))).toEqual(["correct"]);
  });

  test.each([
    ["no key", home, /has no API key/],
    ["no login", {}, /not logged in.*GEMINI_API_KEY.*company's/],
  ])("%s is refused, with a cure that works", async (_, own, message) => {
    const { json } = await withProgram("gemini", routing, { files, home: own, env });
    expect(await json(EVAL)).toMatchObject({ exitCode: 2, error: expect.stringMatching(message) });
  });

  test("Flash-Lite does not fall back to another model", async () => {
    const script = ({ url }) => (url.includes("lite") ? { status: 404 } : { say: "Done." });
    const { json, turns } = await withProgram("gemini", script, { files: casesOf({ taps: false }) });
    expect(outcomesOf(await json([...EVAL, "--model", "flash-lite"]))).toEqual(["unscored"]);
    expect(turns).toHaveLength(1);
  });
});
