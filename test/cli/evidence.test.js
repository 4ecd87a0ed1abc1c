// A gate passes only on evidence, from the agent and the skills that were asked for.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { caseId } from "#src/core/cases/case.js";
import { failure, model, reply, routing, say, scripted } from "../support/anthropic.js";
import { project, repository } from "../support/project.js";
import { casesPath, described, skillPath, threeSkills } from "../support/three-skills.js";
import { CASES, commandAgent, GOOD, KEYWORDS, SKILL, twoSkills, WORD_AGENT } from "../support/two-skills.js";

const MODEL = ["--agent", "anthropic", "-k", "1", "--no-cache"];
const idOf = ({ query, should_trigger }) => caseId({ query, shouldTrigger: should_trigger });
const rows = (word, count, should_trigger) =>
  Array.from({ length: count }, (_, index) => ({ query: `${word} ${index}`, should_trigger }));

describe("errors on one label", () => {
  const BAR = ["--min-f1", "0.9", "--max-false-trigger-rate", "0.05"];
  /** The queries that match `failing.pattern` get no answer. */
  async function flaky(positives, negatives) {
    const failing = { pattern: /^$/ };
    const place = await scripted(
      (body) => (failing.pattern.test(body.messages[0].content) ? failure(400, "no") : routing(body)),
      { [CASES]: [...rows("bread", positives, true), ...rows("taps", negatives, false)] },
    );
    return { ...place, failing };
  }

  test.each([
    [36, 4, /^taps/],
    [36, 4, /^taps 0/],
    [4, 36, /^bread 0/],
    [20, 20, /^taps [01]$/],
  ])(
    "of %i positives and %i negatives, %s give no result until they are resumed",
    async (yes, no, pattern) => {
      const { json, failing } = await flaky(yes, no);
      failing.pattern = pattern;
      const { exitCode, gates } = await json(["eval", ...MODEL, ...BAR]);
      expect([exitCode, gates.at(yes < no ? 0 : 1)]).toMatchObject([
        3,
        { undecided: true, detail: expect.stringContaining("unscored") },
      ]);
      failing.pattern = /^$/;
      expect(await json(["resume"])).toMatchObject({ exitCode: 0 });
    },
  );

  test("one that cannot change the gate does not stop it", async () => {
    const { json, failing } = await flaky(36, 4);
    failing.pattern = /^bread 0/;
    expect(await json(["eval", ...MODEL, ...BAR])).toMatchObject({ exitCode: 0 });
  });

  test("pass no baseline, edit, merge of shards or run on several agents", async () => {
    const { json, failing, write } = await repository(await flaky(36, 4));
    const { id } = await json(["eval", ...MODEL]);
    failing.pattern = /^taps 0/;
    const shards = [];
    for (const shard of ["1/2", "2/2"])
      shards.push((await json(["eval", ...MODEL, ...BAR, "--shard", shard])).id);
    write(SKILL, described("baking", "Makes bread."));
    for (const args of [
      ["eval", ...MODEL, "--baseline", id],
      ["compare", "--against", "main", ...MODEL],
      ["report", ...shards],
      ["eval", "--agent", "local:keywords", ...MODEL, ...BAR],
    ])
      expect([args, (await json(args)).exitCode]).toEqual([args, 3]);
  });

  test("leave the last check of optimize --all open, so that nothing is written", async () => {
    // The last of the negatives, by id. One trial at a time, the check has recorded others before it.
    const cases = [...rows("bread", 6, true), ...rows("sourdough", 24, true), ...rows("taps", 4, false)];
    const last = cases.slice(-4).toSorted((a, b) => (idOf(a) < idOf(b) ? 1 : -1))[0].query;
    const isChecking = () =>
      readdirSync(path("runs")).some(
        (run) =>
          has(`runs/${run}/trials.jsonl`) && read(`runs/${run}/trials.jsonl`).includes('"purpose":"check"'),
      );
    const { json, read, has, path } = await scripted(
      (body) => (body.messages[0].content === last && isChecking() ? failure(400, "no") : model()(body)),
      { [CASES]: cases },
    );
    expect(
      await json(["optimize", "--all", "--no-draft", ...MODEL, "--concurrency", "1", "--write"]),
    ).toMatchObject({
      exitCode: 3,
      status: "partial",
      gates: [{ undecided: true }],
    });
    expect(read(SKILL)).toBe(twoSkills[SKILL]);
  });

  test("a case that may have broken does not pass --max-broken", async () => {
    const { json, failing } = await flaky(20, 20);
    const { id } = await json(["eval", ...MODEL]);
    failing.pattern = /^bread 0/;
    const gate = (limit) => json(["eval", ...MODEL, "--baseline", id, "--max-broken", limit]);
    expect([(await gate("0")).exitCode, (await gate("1")).exitCode]).toEqual([3, 0]);
  });
});

describe("an agent that never loads anything", () => {
  const SILENT = commandAgent(`echo '{"loaded": []}'`);

  test.each([
    ["a command", SILENT],
    ["a model", MODEL],
  ])("passes no gate, as %s", async (_, agent) => {
    const { json, write } = await repository(await scripted((body) => reply(body, [say("Done.")])));
    const { id, exitCode } = await json(["eval", ...agent]);
    expect(exitCode).toBe(0);
    write(SKILL, described("baking", "Makes bread."));
    for (const args of [
      ["compare", "--against", "main"],
      ["eval", "--baseline", id],
      ["eval", "--max-false-trigger-rate", "0"],
      ["eval", "--min-f1", "0.5", "--shard", "1/2"],
    ]) {
      const result = await json([...args, ...agent]);
      expect([args, result.exitCode, result.warnings.join()]).toEqual([
        args,
        3,
        expect.stringContaining("did not load the skill even when asked to"),
      ]);
    }
  });

  test("is told from one that rightly leaves every negative alone", async () => {
    const { json } = project({ ...twoSkills, [CASES]: rows("taps", 2, false) });
    const gate = async (agent) => (await json(["eval", "--max-false-trigger-rate", "0", ...agent])).exitCode;
    expect([await gate(WORD_AGENT), await gate(SILENT)]).toEqual([0, 3]);
  });

  test("passes no gate through its recorded trials", async () => {
    const trials = twoSkills[CASES].map(({ query }) => JSON.stringify({ query, loaded: [] })).join("\n");
    const { json } = project({ ...twoSkills, "seen.txt": trials });
    expect(await json(["eval", "--observations", "seen.txt", "--max-false-trigger-rate", "0"])).toMatchObject(
      {
        exitCode: 3,
        gates: [{ undecided: true }],
      },
    );
  });
});

test("a gate does not go on with keywords in place of the model", async () => {
  const { json, write } = await repository(project(threeSkills));
  const { id } = await json(["eval", ...KEYWORDS]);
  write(skillPath("baking"), described("baking", "Makes bread."));
  for (const args of [
    ["eval", "--min-f1", "0.1"],
    ["eval", "--min-f1", "0.1", "--model", "nowhere", "--shard", "1/2"],
    ["eval", "--baseline", id],
    ["compare", "--against", "main"],
  ])
    expect(await json(args)).toMatchObject({
      exitCode: 3,
      error: expect.stringContaining("give --model keywords"),
    });
});

test("cases that a baseline has, and that are gone, are named", async () => {
  const { json, write } = project(threeSkills);
  const { id } = await json(["eval", ...KEYWORDS]);
  write(casesPath("soups"), threeSkills[casesPath("soups")].slice(3));
  const { warnings } = await json(["eval", ...KEYWORDS, "--baseline", id]);
  expect(warnings.join()).toContain("soups has lost or relabelled 3 cases");
});

test("a bar is not passed by a skill that cannot be read", async () => {
  const { json, write } = project({
    ...threeSkills,
    [skillPath("template")]: "No frontmatter, and no cases.",
  });
  const GATE = ["eval", ...KEYWORDS, "--min-f1", "0.1"];
  expect(await json(GATE)).toMatchObject({ exitCode: 0 });
  write(skillPath("soups"), described("soups", '"Simmers: broth'));
  expect(await json(GATE)).toMatchObject({ exitCode: 2, error: expect.stringContaining("skills/soups") });
});

describe("--max-broken", () => {
  test("holds a baseline and its shards, by flag or config file", async () => {
    const { json, write } = project(threeSkills);
    const { id } = await json(["eval", ...KEYWORDS]);
    const GATE = ["eval", ...KEYWORDS, "--baseline", id];
    write(skillPath("baking"), described("baking", "Bakes sourdough."));
    expect(await json([...GATE, "--max-broken", "2"])).toMatchObject({ exitCode: 0 });
    write("triggerfit.config.json", { maxBroken: 1 });
    const { exitCode, gates } = await json(GATE);
    expect([exitCode, gates.at(-1)]).toMatchObject([
      1,
      { gate: "max-broken", status: "failed", cases: ["bread monday", "bread guests"] },
    ]);
    for (const shard of ["1/2", "2/2"]) await json([...GATE, "--shard", shard]);
    expect(await json(["report"])).toMatchObject({ exitCode: 1, gates });
    expect(await json(["eval", ...KEYWORDS])).toMatchObject({ exitCode: 0, gates: [] });
  });

  test("is a part of the last check of optimize --all", async () => {
    const { json } = project({
      ...twoSkills,
      [SKILL]: `${twoSkills[SKILL]}\n## When to use\n\n- Baking sourdough\n`,
    });
    const { gates } = await json([
      "optimize",
      "--all",
      ...KEYWORDS,
      "--proposer-model",
      "keywords",
      "--max-broken",
      "0",
    ]);
    expect(gates.at(-1)).toMatchObject({
      gate: "max-broken",
      detail: "0 cases broke, which is not more than 0",
    });
  });

  test.each([
    [["eval", "--max-broken", "1"], "Add --baseline"],
    [["optimize", "--max-broken", "1"], "needs --all"],
    [["compare", "--against", "main", "--max-broken", "0.5"], "--max-broken: expected a whole number"],
  ])("%j is refused", async (args, message) => {
    expect(await project(threeSkills).json(args)).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining(message),
    });
  });
});

describe("a flag that is given twice", () => {
  test("eval scores each --skill, and holds each to the bar", async () => {
    const { json } = project({ ...threeSkills, [skillPath("drinks")]: described("drinks", "Pours tea.") });
    const EVAL = ["eval", ...KEYWORDS, "--skill", "baking", "--skill", "soups"];
    const { exitCode, skills, warnings } = await json([
      ...EVAL,
      "--skill",
      "skills/soups",
      "--min-f1",
      "0.5",
    ]);
    expect([exitCode, skills.map(({ name }) => name)]).toEqual([1, ["baking", "soups"]]);
    expect(warnings.join()).toContain("--skill skills/baking --skill skills/soups");
    expect((await json([...EVAL, "--skill", "drinks"])).error).toContain("drinks has no trigger cases");
    expect((await json([...EVAL, "--cases", casesPath("soups")])).error).toContain("a single --skill");
  });

  test.each([
    ...[
      "compare",
      "lint",
      "doctor",
      "contract",
      "behavior",
      "calls",
      "cases list",
      "cases import",
      "cases review",
      "cases export",
    ].map((command) => [command, "--skill"]),
    ...["--min-f1", "--max-false-trigger-rate", "--baseline", "--cases", "--dir"].map((flag) => [
      "eval",
      flag,
    ]),
    ["compare", "--against"],
    ["optimize", "--candidates"],
    ["calls", "--pass-bar"],
  ])("%s refuses a second %s", async (command, flag) => {
    expect(await project(threeSkills).json([...command.split(" "), flag, "1", `${flag}=0`])).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining(`${flag} is given twice`),
    });
  });
});

test("candidates that a search never reached are named", async () => {
  const { json } = await scripted(routing, { "three.json": [GOOD, "Bakes loaves.", "Kneads dough."] });
  const { warnings } = await json([
    "optimize",
    "--skill",
    "baking",
    "--no-draft",
    ...MODEL,
    "--candidates",
    "three.json",
  ]);
  expect(warnings.join()).toMatch(/2 of the 3 candidates were not tried.*"Bakes loaves.", "Kneads dough."/);
});
