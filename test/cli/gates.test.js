import { describe, expect, test } from "vitest";
import { failure, routing, scripted } from "../support/anthropic.js";
import { project, repository } from "../support/project.js";
import { casesPath, described, QUERIES, skillPath, threeSkills } from "../support/three-skills.js";
import { KEYWORDS } from "../support/two-skills.js";

const EVAL = ["eval", ...KEYWORDS];
const failed = ({ gates }) => gates.filter(({ status }) => status === "failed");

describe("limits", () => {
  test("each skill is held to them, and a failure names its cases", async () => {
    const { json, run } = project(threeSkills);
    const result = await json([...EVAL, "--min-f1", "0.8", "--max-false-trigger-rate", "0.1"]);
    expect(result.exitCode).toBe(1);
    expect(failed(result)).toMatchObject([
      { gate: "min-f1", skill: "baking", cases: { length: 8 } },
      { gate: "max-false-trigger-rate", skill: "soups", cases: ["stew monday", "stew guests"] },
    ]);
    const { exitCode, stdout } = await run([...EVAL, "--max-false-trigger-rate", "0.2"]);
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining("Verdict: passed")]);
  });

  test("a rate of no cases is skipped, not passed", async () => {
    const { json } = project({
      ...threeSkills,
      [casesPath("baking")]: [{ query: "bread", should_trigger: true }],
    });
    const { gates, exitCode } = await json([...EVAL, "--skill", "baking", "--max-false-trigger-rate", "0"]);
    expect([exitCode, gates]).toMatchObject([3, [{ status: "skipped", detail: "it has no negative case" }]]);
    expect((await json([...EVAL, "--max-false-trigger-rate", "1"])).exitCode).toBe(0);
  });

  test("an agent that fails gives no result, and no failed gate", async () => {
    const { json } = await scripted(() => failure(401, "bad key"));
    expect(await json(["eval", "--agent", "anthropic", "--min-f1", "0.5"])).toMatchObject({
      exitCode: 3,
      gates: [{ status: "skipped" }],
    });
  });
});

describe("--baseline", () => {
  test("fails on a drop beyond noise, and not on one within it", async () => {
    const { json, run, write } = project(threeSkills);
    write("baseline.json", (await run([...EVAL, "--json"])).stdout);
    write(skillPath("baking"), described("baking", "Bakes cakes."));
    expect(await json([...EVAL, "--baseline", "baseline.json"])).toMatchObject({ exitCode: 0 });

    write(skillPath("salads"), described("salads", "Tosses leaves."));
    const { id } = JSON.parse((await run(["report", "baseline.json", "--json"])).stdout);
    const result = await json([...EVAL, "--baseline", id]);
    expect(result.exitCode).toBe(1);
    expect(failed(result)).toMatchObject([
      { skill: "salads", cases: expect.arrayContaining(["lettuce monday"]) },
      { skill: null },
    ]);
  });

  test("a skill that can no longer be read does not pass by being left out", async () => {
    const { json, write } = await repository(project(threeSkills));
    const { id } = await json(EVAL);
    write(skillPath("soups"), described("soups", '"Simmers: broth'));
    for (const args of [
      [...EVAL, "--baseline", id],
      ["compare", "--against", "main", ...KEYWORDS],
    ])
      expect(await json(args)).toMatchObject({
        exitCode: 2,
        error: expect.stringMatching(/no longer be read.*soups/s),
      });
  });

  test("one that is missing, or was saved without --json, is told how to be made", async () => {
    const { json } = project({ ...threeSkills, "text.json": "Plan\n" });
    for (const file of ["gone.json", "text.json"])
      expect((await json([...EVAL, "--baseline", file])).error).toContain("eval --json > baseline.json");
  });

  test("one that would check nothing is refused", async () => {
    const { json } = project(threeSkills);
    const { id } = await json([...EVAL, "--skill", "soups"]);
    expect((await json([...EVAL, "--skill", "baking", "--baseline", id])).error).toContain(
      "would check nothing",
    );
  });
});

describe("shards", () => {
  const SHARDED = [
    "eval",
    "--agent",
    "anthropic",
    "-k",
    "2",
    "--no-cache",
    "--min-f1",
    "0.8",
    "--baseline",
    "old.json",
  ];

  test("merge into the unsharded result, with its gates and exit code", async () => {
    const { json, run, write } = await scripted(routing, threeSkills);
    write("old.json", (await run([...EVAL, "--json"])).stdout);
    write(skillPath("salads"), described("salads", "Tosses leaves."));
    const whole = await json(SHARDED);
    const shards = [];
    for (const shard of ["3/3", "1/3", "2/3"]) shards.push(await json([...SHARDED, "--shard", shard]));
    expect(shards.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
    write("moved.json", shards[0]);

    const merged = await json(["report", "moved.json", shards[1].id, shards[2].id]);
    expect(merged).toEqual({
      ...whole,
      id: merged.id,
      startedAt: merged.startedAt,
      durationMs: merged.durationMs,
    });
    expect([merged.exitCode, merged.usage.trials]).toEqual([1, 2 * QUERIES]);
    expect(await json(["report"])).toEqual(merged);
    expect(await json(["report", shards[0].id, shards[1].id])).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining("2/3 is missing"),
    });
  });

  test("an unscored case that the whole can bear does not fail its shard", async () => {
    const { json } = await scripted((body) =>
      body.messages[0].content === "bread guests" ? failure(400, "no") : routing(body),
    );
    const flags = ["eval", "--agent", "anthropic", "-k", "1", "--shard"];
    expect(await json([...flags, "1/4"])).toMatchObject({
      exitCode: 0,
      skills: [{ score: { counts: { unscored: 1 } } }],
    });
  });

  test("of different inputs, or given twice, are refused", async () => {
    const { json, write } = project(threeSkills);
    const [first, again] = [await json([...EVAL, "--shard", "1/2"]), await json([...EVAL, "--shard", "1/2"])];
    expect((await json(["report", first.id, again.id])).error).toContain("more than once");
    write(skillPath("soups"), described("soups", "Edited."));
    const second = await json([...EVAL, "--shard", "2/2"]);
    expect((await json(["report", first.id, second.id])).error).toContain("not shards of one eval");
  });
});

describe("compare --against", () => {
  const AGAINST = ["compare", "--against", "main", "--agent", "anthropic"];
  async function edited(descriptions) {
    const place = await repository(await scripted(routing, threeSkills));
    for (const [name, text] of Object.entries(descriptions))
      place.write(skillPath(name), described(name, text));
    return place;
  }

  test.each([
    ["baking", "Bakes bread and sourdough.", { exitCode: 0, winner: 1, against: { verdict: "better" } }],
    ["baking", "Makes bread.", { exitCode: 0, winner: null, against: { verdict: "within-noise" } }],
    ["salads", "Tosses leaves.", { exitCode: 1, winner: 0, against: { verdict: "worse", takesFrom: [] } }],
    [
      "baking",
      "Bakes bread, sourdough and lettuce.",
      { exitCode: 1, winner: null, against: { verdict: "worse", takesFrom: ["salads"] } },
    ],
    ["baking", "Bakes bread.", { exitCode: 0, winner: null, arms: [] }],
  ])("%s as %j", async (name, description, expected) => {
    const { json } = await edited({ [name]: description });
    expect(await json([...AGAINST, "--skill", name, "-k", "1"])).toMatchObject(expected);
  });

  test("two edits cannot hide each other, and a bar holds too", async () => {
    const { json } = await edited({ baking: "Bakes bread and lettuce.", salads: "Tosses leaves." });
    const { runs } = await json(["compare", "--against", "main", ...KEYWORDS, "--min-f1", "0.5"]);
    expect(runs.map(({ against }) => against)).toMatchObject([
      { verdict: "worse", alongside: ["salads"], takesFrom: ["salads"] },
      { verdict: "worse", alongside: ["baking"] },
    ]);
    expect(failed(runs[1]).map(({ gate }) => gate)).toEqual(["regression", "min-f1"]);
  });

  test("without --skill it takes every changed skill, and follows a move", async () => {
    const { json, git, write } = await edited({ salads: "Tosses leaves.", drinks: "Pours tea." });
    await git("mv", "skills/baking", "skills/oven");
    write(skillPath("oven"), described("baking", "Makes bread."));
    const { runs, exitCode } = await json([...AGAINST, "-k", "1"]);
    expect(runs.map(({ skill, against }) => [skill, against.verdict])).toEqual([
      ["drinks", "within-noise"],
      ["baking", "within-noise"],
      ["salads", "worse"],
    ]);
    expect(exitCode).toBe(1);
    expect((await json(["compare", "--against=--output=x"])).error).toContain("no such branch");
  });
});

test.each([
  [["eval", "--shard", "0/2"], "expected i/n"],
  [["eval", "--min-f1", "80"], "--min-f1: expected a number from 0 to 1"],
  [["eval", "--batch"], "--batch needs --agent anthropic"],
  [["optimize"], "--skill, or give --all"],
  [["compare", "--against", "main"], "no repository"],
  [["report", "skills/soups/SKILL.md"], "not valid JSON"],
])("%j is refused", async (args, message) => {
  expect(await project(threeSkills).json(args)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(message),
  });
});

test("several edits end with one verdict, and are reported together", async () => {
  const { run, write, json } = await repository(project(threeSkills));
  await run(EVAL);
  write(skillPath("salads"), described("salads", "Tosses leaves."));
  write(skillPath("soups"), described("soups", "Simmers broth or stew, slowly."));
  const { exitCode, stdout } = await run(["compare", "--against", "main", ...KEYWORDS]);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("2 runs. Failed: salads.")]);
  const { kind, runs } = await json(["report"]);
  expect([kind, runs.map(({ skill }) => skill).sort()]).toEqual(["compare", ["salads", "soups"]]);
});

test("a dozen edits print no warning of Node's, and one footer", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `skill${index}`);
  const files = names.flatMap((name) => [
    [skillPath(name), described(name, `Does ${name}.`)],
    [casesPath(name), [{ query: name, should_trigger: true }]],
  ]);
  const { run, write } = await repository(project(Object.fromEntries(files)));
  for (const name of names) write(skillPath(name), described(name, `Does ${name}, well.`));
  const { stdout, stderr } = await run(["compare", "--against", "main", ...KEYWORDS]);
  expect(stdout).toMatch(/^Verdict: no check failed\. 12 runs\..*\nThe runs are in runs/s);
  expect(stderr).not.toContain("(node:");
});
