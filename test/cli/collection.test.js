import { describe, expect, test } from "vitest";
import {
  call,
  failure,
  isProposal,
  isTrial,
  model,
  proposal,
  reply,
  routing,
  say,
  scripted,
} from "../support/anthropic.js";
import { project } from "../support/project.js";
import {
  casesPath,
  DESCRIPTIONS,
  described,
  QUERIES,
  skillPath,
  threeSkills,
} from "../support/three-skills.js";
import { KEYWORDS } from "../support/two-skills.js";

const API = ["--agent", "anthropic"];
const ALL = ["optimize", "--all", "--no-draft", ...API, "--max-trials", "5000"];
const BETTER = "Bakes bread and sourdough.";
const materialOf = (body) => JSON.parse(body.messages[0].content.replace(/\n\n.*$/s, ""));
const mending = model((body) =>
  proposal(materialOf(body).skill.name === "baking" ? BETTER : "Does nothing."),
);

describe("eval of a collection", () => {
  test("shares trials, puts the worst first, and lists the misroutes", async () => {
    const { json, run } = await scripted(routing, threeSkills);
    const { skills, takings, usage, overall } = await json(["eval", ...API, "-k", "2"]);
    expect(usage.trials).toBe(2 * QUERIES);
    expect(skills.map(({ name, path }) => [name, path])).toEqual(
      ["baking", "salads", "soups"].map((name) => [name, skillPath(name)]),
    );
    expect(overall.counts).toEqual({ tp: 20, fn: 10, fp: 2, tn: 28, unscored: 0 });
    expect(takings).toEqual([
      { owner: "baking", taker: null, requests: 8 },
      { owner: "salads", taker: "soups", requests: 2 },
    ]);
    expect((await run(["eval", ...API, "-k", "2"])).stdout).toMatch(
      /baking.*salads.*soups.*soups took 2 from salads.*anthropic \(claude/s,
    );
  });

  test("a shared trial goes on until every skill that shares it is known", async () => {
    const inTurn = (body) => {
      const name = ["baking", "soups"][(body.messages.length - 1) / 2];
      return reply(body, [name ? call("Skill", { skill: name }) : say("Done.")]);
    };
    const one = [{ query: "dinner", should_trigger: true }];
    const { json, requests } = await scripted(inTurn, {
      [casesPath("baking")]: one,
      [casesPath("soups")]: one,
    });
    await json(["eval", "--skill", "baking", ...API, "-k", "1"]);
    const { skills, usage } = await json(["eval", ...API, "-k", "1"]);
    expect(skills.map(({ cases }) => cases[0].trials)).toEqual([
      [["baking", "soups"]],
      [["baking", "soups"]],
    ]);
    expect([usage.trials, usage.cached, requests.length]).toEqual([1, 0, 3]);
  });
});

describe("optimize --all", () => {
  test("goes from the worst up on the latest descriptions, to one patch and a check", async () => {
    const { json, requests, git, write, read } = await scripted(mending, threeSkills);
    const result = await json([...ALL, "--rounds", "1"]);
    expect(result).toMatchObject({ exitCode: 0, kind: "optimize", all: true, verdict: "improved" });
    expect(result.skills.map(({ skill }) => skill)).toEqual(["baking", "salads", "soups"]);
    expect(result.skills[0].rounds[0]).toMatchObject({
      diagnosis: "d",
      candidates: [{ approach: "a", kept: true }],
    });
    const last = materialOf(requests.findLast(({ body }) => isProposal(body)).body);
    expect(last.nearest_neighbours).toContainEqual({ name: "baking", description: BETTER });
    expect(result.check.skills.find(({ name }) => name === "baking")).toMatchObject({
      score: { f1: 1 },
      before: { score: { recall: 0.2 } },
    });
    expect(result.gates.map(({ status }) => status)).toEqual(Array(4).fill("passed"));

    write("all.patch", result.diff);
    await git("apply", "--check", "all.patch");
    expect((await json(["apply"])).skills).toEqual([
      { skill: "baking", path: skillPath("baking"), description: BETTER, written: true },
    ]);
    expect(read(skillPath("baking"))).toBe(described("baking", BETTER));
  });

  test("has one budget, and is resumed to the result of an unbroken run", async () => {
    const { json } = await scripted(mending, threeSkills);
    const flags = [...ALL, "--rounds", "1", "-k", "1", "--no-cache"];
    const stopped = await json([...flags, "--max-trials", "60"]);
    expect(stopped).toMatchObject({ exitCode: 3, stoppedBy: "budget", check: null });
    expect(stopped.usage.trials + stopped.usage.proposerCalls).toBe(60);
    expect(stopped.skipped.map(({ skill }) => skill)).toEqual(["salads", "soups"]);
    expect((await json(["resume", "--max-trials", "250"])).verdict).toBe("improved");
    expect((await json(["apply"])).error).toMatch(/not completed.*--force/);
    const { skills, check, diff, usage } = await json(["resume", "--max-trials", "5000"]);
    expect(await json(flags)).toMatchObject({ skills, check, diff, usage: { trials: usage.trials } });
  });

  test("a proposer that cannot log in stops it before the skills are ranked", async () => {
    const { json } = await scripted(
      (body) => (isTrial(body) ? routing(body) : failure(401, "bad key")),
      threeSkills,
    );
    expect(await json(ALL)).toMatchObject({ exitCode: 3, usage: { trials: 1 } });
  });

  test("harm that only the whole collection shows fails the check, and nothing is written", async () => {
    // Salads is silenced, though the rewrite fires on none of its cases.
    const silencing = (body) =>
      body.system?.at?.(-1).text?.includes(BETTER) && /lettuce/.test(body.messages[0].content)
        ? reply(body, [say("Done.")])
        : mending(body);
    const { json, read } = await scripted(silencing, threeSkills);
    const { exitCode, gates, written } = await json([...ALL, "--rounds", "1", "-k", "1", "--write"]);
    expect([exitCode, written]).toEqual([1, false]);
    expect(gates.filter(({ status }) => status === "failed")).toMatchObject([
      { skill: "salads", cases: { length: 8 } },
    ]);
    expect((await json(["apply"])).error).toMatch(/do harm.*--force/);
    expect((await json(["apply", "--unproven"])).exitCode).toBe(2);
    expect(read(skillPath("baking"))).toBe(threeSkills[skillPath("baking")]);
    expect((await json(["apply", "--force"])).warnings.join()).toContain("do harm");
    expect(read(skillPath("baking"))).not.toBe(threeSkills[skillPath("baking")]);
  });

  test("--shorten cuts each skill that has enough cases, and apply writes all or none", async () => {
    const long = (name) => described(name, `${DESCRIPTIONS[name]} It was written with much care.`);
    const { json, write, read } = project({
      ...threeSkills,
      [skillPath("baking")]: long("baking").replace("Bakes bread.", "Bakes bread and sourdough at home."),
      [skillPath("soups")]: long("soups").replace("or stew.", "or stew over a low flame."),
      [casesPath("salads")]: [{ query: "lettuce", should_trigger: true }],
    });
    const { verdict, skills, skipped, characters } = await json([
      "optimize",
      "--all",
      "--shorten",
      ...KEYWORDS,
    ]);
    expect([verdict, skills.map(({ skill }) => skill), characters.saved]).toEqual([
      "shortened",
      ["soups", "baking"],
      62,
    ]);
    expect(skipped).toEqual([{ skill: "salads", reason: expect.stringContaining("too few cases") }]);
    const soups = read(skillPath("soups"));
    write(skillPath("baking"), described("baking", "Edited."));
    expect((await json(["apply"])).error).toContain("edited since the run");
    expect(read(skillPath("soups"))).toBe(soups);
  });
});

describe("--observations", () => {
  const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");
  const files = {
    ...threeSkills,
    ".claude-plugin/plugin.json": { name: "pantry" },
    "triggerfit.config.json": { agent: "anthropic" },
    [casesPath("baking")]: ["rye", "épeautre"].map((query) => ({ query, should_trigger: true })),
  };
  const OBSERVED = ["eval", "--skill", "baking", "--observations", "seen.jsonl"];

  test("scores recorded trials with no agent", async () => {
    const seen = lines(
      { query: "rye", loaded: ["pantry:baking"] },
      { query: " rye ", loaded: ["soups", "baking"] },
      { query: "rye", loaded: [], error: "timed out" },
      { query: "épeautre".normalize("NFD"), loaded: ["soups"] },
      { query: "other", loaded: [] },
    );
    const result = await project({ ...files, "seen.jsonl": seen }).json([...OBSERVED, "--model", "opus"]);
    expect(result).toMatchObject({
      exitCode: 0,
      agent: { name: "observations", model: "opus" },
      rehearsal: false,
      usage: { trials: 0, errors: 1, costUsd: 0 },
      skills: [
        {
          cases: [
            { fired: 2, runs: 2, outcome: "correct" },
            { fired: 0, runs: 1, outcome: "misroute" },
          ],
        },
      ],
      warnings: [expect.stringContaining('"other"')],
    });
  });

  test("a case that was not observed is unscored", async () => {
    const result = await project({ ...files, "seen.jsonl": lines({ query: "rye", loaded: [] }) }).json(
      OBSERVED,
    );
    expect(result).toMatchObject({ exitCode: 3, skills: [{ score: { counts: { fn: 1, unscored: 1 } } }] });
    expect(result.warnings.join()).not.toContain("resume");
  });

  test.each([['{"query": "rye"}'], ['{"query": "rye", "loaded": "baking"}'], ['{"loaded": []}']])(
    "%s is refused",
    async (line) => {
      const { json } = project({
        ...files,
        "seen.jsonl": `${lines({ query: "rye", loaded: [] })}\n${line}\n`,
      });
      expect(await json(OBSERVED)).toMatchObject({
        exitCode: 2,
        error: expect.stringMatching(/^seen.jsonl:2: expected/),
      });
    },
  );
});
