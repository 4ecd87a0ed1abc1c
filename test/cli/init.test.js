// `init` with its answers as flags. test/slow/terminal has its questions, on the agents' programs.
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { model, scripted } from "../support/anthropic.js";
import { project } from "../support/project.js";

const CONFIG = "triggerfit.config.json";
const ANTHROPIC = ["init", "--agent", "anthropic", "--max-cost-usd", "7"];
/** No agent's program is found, whatever this machine has. */
const NO_PROGRAMS = { PATH: "/nowhere" };

test("after it, optimize needs no flag but the skill, and keeps to the limit", async () => {
  const { run, json, read, requests } = await scripted(model());
  const { stdout } = await run(ANTHROPIC);
  expect(stdout.replace(/\s+/g, " ")).toContain(
    "Commands now run on anthropic, and each stops at $7.00. They are billed to the API key",
  );
  expect([read(CONFIG), requests]).toEqual(['{\n  "agent": "anthropic",\n  "maxCostUsd": 7\n}\n', []]);
  expect((await json(["optimize", "--skill", "baking", "--dry-run"])).plan).toMatchObject({
    agent: { name: "anthropic" },
    limits: { maxCostUsd: 7 },
  });
});

test("with no terminal it asks nothing, writes nothing, and gives the flags to use", async () => {
  const { run, json, has } = project();
  const env = { ...NO_PROGRAMS, ANTHROPIC_API_KEY: "sk-ant-dummy-key", OPENAI_API_KEY: "sk-dummy-key" };
  for (const flags of [[], ["--agent", "anthropic"]]) {
    const { exitCode, stderr } = await run(["init", ...flags], { env });
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringMatching(/triggerfit init --agent anthropic --max-cost-usd \d+$/),
    ]);
  }
  const { agents } = await json(["init", "--dry-run"], { env });
  expect(agents.map(({ name, problem }) => [name, problem])).toEqual([
    ["anthropic", null],
    ["openai", expect.stringContaining("--model")],
    ["local", null],
  ]);
  expect(has(CONFIG)).toBe(false);
});

test("it keeps the file's line ends, and later advice names no other model", async () => {
  const { json, run, read } = await scripted(model(), { [CONFIG]: '\uFEFF{\r\n  "runs": 1\r\n}\r\n' });
  const advice = async () => (await run(["cases", "list", "--skill", "soups"])).stdout;
  expect(await advice()).toMatch(/cases generate --skill \S+ --proposer claude$/m);
  await json(ANTHROPIC);
  expect(read(CONFIG)).toBe(
    '\uFEFF{\r\n  "runs": 1,\r\n  "agent": "anthropic",\r\n  "maxCostUsd": 7\r\n}\r\n',
  );
  expect(await advice()).toMatch(/cases generate --skill \S+$/m);
});

test("it keeps the file's other settings and comments, and drops the former agent's model", async () => {
  const old =
    '{\n    // Ours\n    "exclude": ["soups"],\n    "agent": "claude:haiku",\n    "proposerModel": "opus"\n}\n';
  const { json, read } = await scripted(model(), { [CONFIG]: old });
  await json(ANTHROPIC);
  expect(read(CONFIG)).toBe(
    '{\n    // Ours\n    "exclude": ["soups"],\n    "agent": "anthropic",\n    "maxCostUsd": 7\n}\n',
  );
});

test("a limit in dollars gives way to one in trials, where the price is unknown", async () => {
  const { json, read } = project({ [CONFIG]: { agent: "claude", maxCostUsd: 5 } });
  const init = (...flags) =>
    json(["init", "--agent", "openai:qwen3:4b", ...flags], { env: { OPENAI_API_KEY: "sk-dummy-key" } });
  expect((await init("--max-cost-usd", "5")).error).toContain("Give --max-trials instead");
  await init("--max-trials", "500");
  expect(JSON.parse(read(CONFIG))).toEqual({ agent: "openai", model: "qwen3:4b", maxTrials: 500 });
});

test.each([
  [["--agent", "claude", "--max-trials", "9"], "claude cannot be used yet"],
  [["--agent", "anthropic", "--max-trials", "9"], "ANTHROPIC_API_KEY"],
  [["--agent", "clod"], "There is no agent"],
  [["--agent", "command"], "cannot name a program"],
  [["--agent", "local:--flag"], "expected a model's name"],
  [["--agent", "local", "--max-cost-usd", "0"], "--max-cost-usd"],
  [["--agent", "local", "--dir", "nowhere"], "no such folder"],
])("%j is refused", async (flags, message) => {
  const { json, has } = project();
  expect(await json(["init", ...flags], { env: NO_PROGRAMS })).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(message),
  });
  expect(has(CONFIG)).toBe(false);
});

test("it does not write through a link that leads out of the project", async () => {
  const { json, path, read } = project({ "../settings.json": "{}" });
  symlinkSync(path("../settings.json"), path(CONFIG));
  expect([(await json(["init", "--agent", "local"])).exitCode, read("../settings.json")]).toEqual([2, "{}"]);
});
