import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  applyResult,
  compare,
  dryRun,
  evaluate,
  InputError,
  loadResults,
  loadSkill,
  optimize,
  renderReport,
  resume,
} from "#src/index.js";
import { KEY, model } from "../../support/anthropic.js";
import { project, repository } from "../../support/project.js";
import { serve } from "../../support/server.js";
import {
  cases,
  GOOD,
  SKILL,
  siblings,
  skill,
  twoSkills,
  VAGUE,
  wordAgent,
} from "../../support/two-skills.js";

const LOCAL = { name: "local", model: "keywords" };
const proposer = ({ round }) => (round === 1 ? [GOOD] : []);
const findings = ({ id, startedAt, durationMs, usage, warnings, folder, paths, ...rest }) => rest;

async function baking(files) {
  const place = project({ ...twoSkills, ...files });
  return { ...place, subject: await loadSkill("baking", { dir: place.dir }) };
}

describe("a skill on disk", () => {
  test("is loaded, optimized with progress, reported and applied, and no run is saved", async () => {
    const { subject, read, has } = await baking();
    expect(subject).toMatchObject({ skill: { name: "baking", description: VAGUE }, siblings, cases });
    const events = new Set();
    const onEvent = ({ type }) => events.add(type);
    const result = await optimize({ ...subject, agent: LOCAL, proposer, onEvent });
    expect(result).toMatchObject({ verdict: "improved", rehearsal: true, path: SKILL });
    expect(result.diff).toContain(`--- a/${SKILL}`);
    expect(result.warnings).toContain(
      "This is a preview on the local agent, which only matches topics. Claude or another real agent may decide differently.",
    );
    expect([...events]).toEqual(expect.arrayContaining(["start", "progress", "trial", "baseline", "round"]));
    expect([result.folder, has("runs"), read(SKILL)]).toEqual([undefined, false, twoSkills[SKILL]]);
    expect(renderReport(result, "html")).toMatch(/^<!doctype html>.*needs a recipe/is);

    expect(await applyResult(JSON.parse(JSON.stringify(result)))).toMatchObject({
      path: SKILL,
      written: true,
    });
    expect(read(SKILL)).toBe(twoSkills[SKILL].replace(VAGUE, GOOD));
  });

  test("takes the winner of compare, unless it has been edited since", async () => {
    const { subject, read, write } = await baking();
    const result = await compare({ ...subject, agent: wordAgent, descriptions: [GOOD] });
    expect([result.winner, result.arms.map(({ description }) => description)]).toEqual([1, [VAGUE, GOOD]]);
    write(SKILL, twoSkills[SKILL].replace(VAGUE, "By hand."));
    await expect(applyResult(result)).rejects.toThrow(/was edited since the run/);
    write(SKILL, twoSkills[SKILL]);
    await applyResult(result);
    expect(read(SKILL)).toContain(GOOD);
  });

  test("brings the warnings about its files to the result", async () => {
    const { subject } = await baking({ "skills/broken/SKILL.md": "No frontmatter." });
    expect(subject.skill.loadedFrom.warnings).toHaveLength(1);
    expect((await evaluate({ ...subject, agent: wordAgent })).warnings).toEqual(
      subject.skill.loadedFrom.warnings,
    );
  });

  test("has the config file's siblings, and never its agent", async () => {
    const { subject } = await baking({
      "triggerfit.config.json": { exclude: ["soups"], agent: "anthropic" },
    });
    expect(subject.siblings).toEqual([]);
    await expect(evaluate(subject)).rejects.toThrow(/options\.agent: expected a function, or one of local/);
  });

  test("may have no cases, which only a run refuses", async () => {
    const soups = await loadSkill("soups", { dir: project(twoSkills).dir });
    expect(soups.cases).toEqual([]);
    await expect(evaluate({ ...soups, agent: wordAgent })).rejects.toThrow("soups has no cases");
  });
});

describe("applyResult writes nothing", () => {
  test("for a skill that has no file", async () => {
    const result = await optimize({ skill, siblings, cases, agent: wordAgent, proposer });
    await expect(applyResult(result)).rejects.toThrow(/does not say where its SKILL.md is/);
  });

  test("outside the project, for a result that was read from a file", async () => {
    const { subject, path, read } = await baking();
    const { paths, ...result } = await optimize({ ...subject, agent: wordAgent, proposer });
    await expect(applyResult({ ...result, path: `../${SKILL}` }, { dir: path("evals") })).rejects.toThrow(
      /is outside/,
    );
    expect(read(SKILL)).toBe(twoSkills[SKILL]);
  });
});

describe("with out", () => {
  test("a run stopped by a limit resumes to the same result, and no trial is made twice", async () => {
    const { subject, path } = await baking();
    const whole = await optimize({ ...subject, agent: wordAgent, proposer });
    let calls = 0;
    const agent = (request) => ++calls && wordAgent(request);
    const options = { agent, proposer, out: path("runs") };
    const stopped = await optimize({ ...subject, ...options, maxTrials: 70 });
    expect(stopped).toMatchObject({
      status: "partial",
      stoppedBy: "budget",
      folder: path(`runs/${stopped.id}`),
    });

    await expect(resume({ out: options.out })).rejects.toThrow(/agent is a function of the program/);
    await expect(resume({ ...options, agent: LOCAL })).rejects.toThrow(
      /agent is custom, and cannot be changed/,
    );
    await expect(resume({ ...options, run: whole.folder })).rejects.toThrow(/options\.run is undefined/);
    const resumed = await resume({ ...options, run: stopped.id, maxTrials: 1000 });
    expect([findings(resumed), calls]).toEqual([findings(whole), whole.usage.trials]);
    expect(await loadResults([], { out: options.out })).toMatchObject([
      { id: stopped.id, verdict: "improved" },
    ]);
    expect(await applyResult(resumed)).toMatchObject({ run: stopped.id, written: true });
  });

  test("a resumed run that came with a clone is not applied outside the current folder", async () => {
    const place = await baking();
    const { folder } = await optimize({
      ...place.subject,
      agent: wordAgent,
      proposer,
      out: place.path("runs"),
    });
    await repository(place);
    await place.git("add", "--force", "runs");
    await expect(applyResult(await resume({ run: folder }))).rejects.toThrow(/may have come with a clone/);
  });

  test("a run is not resumed while this process is still working on it", async () => {
    const out = project().path("runs");
    let attempt;
    const agent = (request) => {
      attempt ??= resume({ out, agent: wordAgent }).catch((error) => error.message);
      return wordAgent(request);
    };
    await evaluate({ skill, cases, agent, out });
    expect(await attempt).toContain("still running, in this process");
  });

  test("the cache serves the same function, and never another closure of the same source", async () => {
    const base = { skill, siblings, cases, runs: 1, out: project().path("runs") };
    const loading = (names) => () => names;
    const agent = loading([]);
    const run = async (options) => {
      const { usage, warnings } = await evaluate({ ...base, ...options });
      return [usage.cached, warnings.length];
    };
    expect(await run({ agent })).toEqual([0, 0]);
    expect(await run({ agent })).toEqual([20, 1]);
    expect(await run({ agent, cache: false })).toEqual([0, 0]);
    expect(await run({ agent: loading(["baking"]) })).toEqual([0, 0]);
    expect(await run({ agent: loading([]), cacheKey: "a" })).toEqual([0, 0]);
    expect(await run({ agent: loading([]), cacheKey: "a" })).toEqual([20, 0]);
  });

  const throwing = ({ type }) => type === "trial" && expect.unreachable("the listener's own fault");

  test.each([throwing, async (event) => throwing(event)])(
    "a listener that throws stops the run, which is saved, and the call rejects: %#",
    async (onEvent) => {
      const out = project().path("runs");
      await expect(evaluate({ skill, cases, agent: wordAgent, out, onEvent })).rejects.toThrow("own fault");
      expect(await loadResults([], { out })).toMatchObject([{ status: "partial", stoppedBy: "interrupted" }]);
    },
  );
});

describe("a built-in agent with a model", () => {
  async function server() {
    const { url, requests } = await serve(({ body }) => model()(body));
    return { url, requests, options: { skill, siblings, cases, runs: 1, env: { ANTHROPIC_API_KEY: KEY } } };
  }

  test("is given a skill that has no file, and keeps to maxCostUsd", async () => {
    const { url, requests, options } = await server();
    const agent = { name: "anthropic", baseUrl: url };
    const planned = await dryRun(evaluate, { ...options, agent });
    expect([planned.plan.likelyTrials, requests.length]).toEqual([20, 0]);
    const whole = await evaluate({ ...options, agent });
    expect(whole.skills[0].score.counts).toMatchObject({ tp: 2, fn: 8, tn: 10 });

    const maxCostUsd = whole.usage.costUsd / 2;
    const capped = await evaluate({ ...options, agent, maxCostUsd });
    expect(capped).toMatchObject({ status: "partial", stoppedBy: "budget" });
    expect(capped.usage.costUsd).toBeLessThanOrEqual(maxCostUsd);
  });

  test("and its proposer can have servers of their own, and a key in a URL is not saved", async () => {
    const [trials, rewrites, place] = [await server(), await server(), project()];
    const result = await optimize({
      ...trials.options,
      agent: { name: "anthropic", baseUrl: trials.url },
      proposer: { name: "anthropic", baseUrl: `${rewrites.url}/${KEY}` },
      draft: false,
      out: place.path("runs"),
    });
    expect(result.verdict).toBe("improved");
    expect(trials.requests.every(({ body }) => body.tools)).toBe(true);
    expect(rewrites.requests).toHaveLength(result.usage.proposerCalls);
    for (const file of readdirSync(result.folder))
      expect(place.read(`runs/${result.id}/${file}`)).not.toContain(KEY);
  });
});

test.each([
  ["evaluate", { agent: "claud" }, /options\.agent\.name: expected a function, or one of local, anthropic/],
  ["evaluate", { onEvent: true }, /options\.onEvent: expected a function/],
  ["evaluate", { maxCostUsd: -1 }, /options\.maxCostUsd/],
  ["evaluate", { dryRun: true }, /call dryRun\(/],
  ["evaluate", { agent: "anthropic", model: "haiku" }, /options\.model is not.*agent: \{ name, model \}/],
  ["compare", { descriptions: [] }, /options\.descriptions: expected at least one/],
  ["optimize", {}, /options\.proposer/],
  ["optimize", { proposer, candidates: [GOOD] }, /Leave one of the two out/],
])("%s refuses %j", async (name, options, message) => {
  const error = await { evaluate, compare, optimize }
    [name]({ skill, cases, agent: wordAgent, ...options })
    .catch((caught) => caught);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringMatching(message)]);
});

test("a program's own fields on a skill are ignored, whatever their names", async () => {
  const own = { ...skill, path: "elsewhere", source: "github", loadedFrom: 1 };
  expect((await evaluate({ skill: own, cases, agent: wordAgent })).skills[0].path).toBeNull();
});

test("options may be an instance whose agent is a method, and keys that mean nothing to a function are ignored", async () => {
  class Options {
    #limit = 5;
    skill = skill;
    cases = cases;
    model = "mine";
    maxTurns = 0;
    proposer = null;
    rounds = 0;
    get maxTrials() {
      return this.#limit;
    }
    agent() {
      return [this.skill.name];
    }
  }
  expect(await evaluate(new Options())).toMatchObject({ status: "partial", usage: { trials: 5, errors: 0 } });
});
