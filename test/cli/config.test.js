import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { model, scripted } from "../support/anthropic.js";
import { project } from "../support/project.js";
import { twoSkills, WORD_AGENT } from "../support/two-skills.js";

const CONFIG = "triggerfit.config.json";

test("the file gives defaults, from any folder of the repository, and flags win", async () => {
  const config =
    '{\n// Why\n"model": "keywords", "seed": 7, "threshold": 0.9, "out": "scores", "exclude": "soups", "rounds": 1,\n}';
  const { json, git, has, path } = project({ ...twoSkills, [CONFIG]: config });
  await git("init");
  const result = await json(["eval", "--threshold", "0.5"], { cwd: path("skills") });
  expect(result).toMatchObject({
    agent: { model: "keywords" },
    settings: { seed: 7, threshold: 0.5 },
    skills: [{ siblings: [] }],
  });
  expect(has(`scores/${result.id}/run.json`)).toBe(true);
  expect(await json(["resume"])).toMatchObject({ id: result.id, exitCode: 0 });
});

test("it may name a paid agent, which is said, and whose model goes to no other", async () => {
  const config = { agent: "anthropic:claude-haiku-5-5", runs: 1, maxTurns: 2 };
  const { run, json, requests } = await scripted(model(), { [CONFIG]: config });
  expect((await run(["eval"])).stderr).toContain(`From ${CONFIG}: agent anthropic`);
  expect(new Set(requests.map(({ body }) => body.model))).toEqual(new Set(["claude-haiku-5-5"]));
  expect(await json(["eval", ...WORD_AGENT, "--dry-run"])).toMatchObject({
    exitCode: 0,
    agent: { name: "command", model: null },
  });
});

test.each([
  [{ agent: "command", agentCommand: "touch ran" }, /:3: "agentCommand" is not allowed.*--agent-command/],
  [{ "agent-command": "touch ran" }, /is not allowed/],
  [{ baseUrl: "http://127.0.0.1:9" }, /:2: "baseUrl" is not allowed.*--base-url/],
  [{ price: [0, 0] }, /is not allowed/],
  [{ write: true }, /is not allowed/],
  [{ agent: "gemini", model: "--yolo" }, /"model" is wrong/],
  [{ agent: "gemini:--yolo" }, /"agent" is wrong/],
  [{ out: "../elsewhere" }, /"out" leads out of/],
  [{ fixture: "link" }, /"fixture" leads out of/],
  [{ siblings: ["skills", "link/new"] }, /"siblings" leads out of/],
  [{ treshold: 1 }, /no setting "treshold"\. Did you mean threshold\?/],
  [{ runs: "three" }, /:2: "runs" is wrong: expected a whole number/],
  [[], /expected an object/],
  ['{"runs": ', /:1: this is not valid JSON/],
])("%j is refused", async (config, message) => {
  const { json, has, path } = project({ ...twoSkills, [CONFIG]: config });
  symlinkSync("..", path("link"));
  const { error, exitCode } = await json(["eval"]);
  expect([exitCode, error]).toEqual([2, expect.stringMatching(message)]);
  expect([error.startsWith(CONFIG), has("ran"), has("runs")]).toEqual([true, false, false]);
});

test("what it says of a paid agent is left aside for a command, and for recorded trials", async () => {
  const { json } = project({
    ...twoSkills,
    [CONFIG]: { agent: "claude", model: "haiku", maxCostUsd: 2 },
    "trials.jsonl": '{"query": "bread monday", "loaded": []}',
  });
  expect(await json(["eval", ...WORD_AGENT, "--dry-run"])).toMatchObject({ exitCode: 0 });
  expect((await json(["eval", "--observations", "trials.jsonl"])).agent).toEqual({
    name: "observations",
    model: null,
  });
});

test("a broken file that the run does not use does not cost its result", async () => {
  const { json, path } = project({ ...twoSkills, [`../elsewhere/${CONFIG}`]: "{" });
  const args = ["eval", "--dir", "../project", "--agent", "local:keywords", ...WORD_AGENT];
  expect(await json(args, { cwd: path("../elsewhere") })).toMatchObject({ exitCode: 0, runs: { length: 2 } });
});
