// v1 holds what the first release saved, and the project that it ran on. Those files are never made anew.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { model, proposal, reply, say, scripted } from "../support/anthropic.js";
import { ROOT } from "../support/project.js";
import { GOOD, SKILL } from "../support/two-skills.js";

const V1 = join(ROOT, "test/formats/v1");
const RUNS = readdirSync(join(V1, "runs")).filter((name) => name !== ".cache");
const COMMAND = ["--agent", "command", "--agent-command", "./route.mjs", "-k", "1"];

const jsonAt = (...path) => JSON.parse(readFileSync(join(V1, ...path), "utf8"));
const saved = (name) => {
  const { inputs, ...document } = jsonAt("runs", name, "run.json");
  return document;
};
const findings = ({ id, startedAt, durationMs, triggerfitVersion, usage, warnings, ...rest }) => rest;

async function released(script = model(() => proposal(GOOD))) {
  // Its ending keeps the cases in it from being found as this repository's.
  const place = await scripted(script, jsonAt("project.json.txt"));
  chmodSync(place.path("route.mjs"), 0o755);
  cpSync(join(V1, "runs"), place.path("runs"), { recursive: true });
  return place;
}

test("a run of every kind opens whole, and can be reported in every format", async () => {
  const { json, run } = await released();
  const whole = RUNS.filter((name) => !name.startsWith("shard"));
  expect(new Set(whole.map((name) => saved(name).kind))).toEqual(
    new Set(["eval", "compare", "optimize", "contract", "behavior", "calls"]),
  );
  expect((await json(["report", ...whole])).runs).toMatchObject(whole.map(saved));
  for (const format of ["text", "markdown", "html", "junit"])
    expect(await run(["report", ...whole, "--format", format])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("baking"),
    });
});

test("shards merge, a baseline holds, and a winner is applied", async () => {
  const { json, read } = await released();
  const baking = saved("eval").skills.find(({ name }) => name === "baking");
  expect((await json(["report", "shard-1", "shard-2"])).skills[0].score).toEqual(baking.score);
  expect(await json(["eval", ...COMMAND, "--baseline", "eval"])).toMatchObject({ exitCode: 0 });
  await json(["apply", "optimize"]);
  expect(read(SKILL)).toContain(GOOD);
});

test("the cache serves every trial", async () => {
  const { json } = await released();
  expect((await json(["eval", ...COMMAND])).usage).toMatchObject({
    trials: 0,
    cached: saved("eval").usage.trials,
  });
});

test("a model's baseline that says nothing of how trials ended gets a warning", async () => {
  const { json, path } = await released();
  const args = ["eval", "--agent", "anthropic", "-k", "1"];
  const made = await json(args);
  const warningsWith = async (replacer) => {
    writeFileSync(path("baseline.json"), JSON.stringify(made, replacer));
    return (await json([...args, "--baseline", "baseline.json"])).warnings.join();
  };
  const asReleased = (key, value) => (["endedBy", "traces"].includes(key) ? undefined : value);
  expect(await warningsWith(asReleased)).toContain("Make a new baseline");
  expect(await warningsWith(null)).not.toContain("Make a new baseline");
  expect((await json(["eval", ...COMMAND, "--baseline", "eval"])).warnings.join()).not.toContain(
    "new baseline",
  );
});

test("a search of the first release had no drafter, so what it kept is likely", async () => {
  const { json } = await released();
  for (const name of ["optimize", "optimize-all"])
    expect(await json(["report", name])).toMatchObject({ verdict: "improved", evidence: "likely" });
});

test.each(["eval", "compare", "against", "optimize", "optimize-all"])(
  "%s is made again from its records, with no new trial",
  async (name) => {
    const { json, path, requests } = await released();
    rmSync(path(`runs/${name}/run.json`));
    const { usage, ...again } = await json(["resume", name]);
    expect(again).toMatchObject(findings(saved(name)));
    expect([usage.trials, requests]).toEqual([saved(name).usage.trials, []]);
  },
);

test("stopped runs go on, and repeat nothing", async () => {
  const search = await released();
  expect(await search.json(["resume", "optimize-stopped", "--max-trials", "1000"])).toMatchObject({
    ...findings(saved("optimize")),
    usage: { trials: saved("optimize").usage.trials },
  });
  const calls = await released((body) => reply(body, [say("No.")]));
  expect(await calls.json(["resume", "calls-stopped", "--max-trials", "10"])).toMatchObject({
    status: "complete",
  });
  expect(calls.requests).toHaveLength(1);
});
