import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { failure, KEY, model, promptOf, scripted } from "../support/anthropic.js";
import { project } from "../support/project.js";
import { brief } from "../support/reader.js";
import { asksForLabels, draftsAnswer as drafts, labelsAnswer } from "../support/scripted-drafter.js";
import { CASES, KEYWORDS, SKILL, twoSkills } from "../support/two-skills.js";

const GENERATE = ["cases", "generate", "--skill", "baking", "--proposer", "anthropic", "--count"];
/** A model whose second reading agrees with its first. */
function drafting(answer) {
  let last;
  return model((body) => {
    if (asksForLabels(promptOf(body)))
      return labelsAnswer(promptOf(body), (query) =>
        JSON.parse(last).should_trigger.some((one) => one.query === query) ? "yes" : "no",
      );
    last = answer();
    return last;
  });
}
const ONE_OF_EACH = drafting(() => drafts(["my bread is flat"], [["a clear broth", "soups"]]));
const NEW = ["+my bread is flat", "-a clear broth>soups"];
const listed = async ({ json }) => (await json(["cases", "list", "--skill", "baking"])).skills[0].cases;

test("drafts come from the body and the siblings, never from the description or the author's cases", async () => {
  const place = await scripted(ONE_OF_EACH, {
    [SKILL]:
      "---\nname: baking\ndescription: Proves zebra loaves (fast). Use for quagga buns.\nwhen_to_use: okapi\n---\n> Proves zebra\n> loaves (fast).\n\nKnead the dough. use for quagga buns\n",
  });
  const result = await place.json([...GENERATE, "2"]);
  expect(result).toMatchObject({
    exitCode: 0,
    kind: "cases generate",
    path: CASES,
    created: false,
    usage: { proposerCalls: 2 },
  });
  const sent = JSON.stringify(place.requests);
  expect(sent).toMatch(/Knead the dough.*Simmers broth/);
  expect(sent).not.toMatch(/zebra|quagga|okapi|monday/);

  const cases = await listed(place);
  expect(cases.filter(({ modelLabelled }) => modelLabelled).map(brief)).toEqual(NEW);
  expect(JSON.parse(place.read(CASES)).slice(0, -2)).toEqual(twoSkills[CASES]);
});

test("drafts whose second reading fails are kept, with a warning", async () => {
  const { json } = await scripted(model(() => drafts(["my bread is flat"], [["a clear broth", "soups"]])));
  const { exitCode, cases, warnings } = await json([...GENERATE, "2"]);
  expect([exitCode, cases.map(brief), warnings]).toEqual([
    0,
    NEW,
    [expect.stringContaining("no second reading")],
  ]);
});

test("reports count model-labelled cases apart", async () => {
  const { json, run } = await scripted(ONE_OF_EACH);
  await json([...GENERATE, "2"]);
  const EVAL = ["--skill", "baking", ...KEYWORDS];
  const { byLabeller } = (await json(["eval", ...EVAL])).skills[0];
  expect(byLabeller).toMatchObject({
    model: { counts: { tp: 1, tn: 1, fn: 0 } },
    author: { counts: { tp: 2, fn: 8 } },
  });
  expect((await run(["eval", ...EVAL])).stdout).toContain(
    "F1 is 1.00 on the 2 model-labelled cases, and 0.33 on the other 20.",
  );
  expect((await run(["compare", ...EVAL, "--description", "Sourdough."])).stdout).toContain(
    "F1 is 1.00 / 0.00 on the 2",
  );
  expect(
    (await json(["optimize", ...EVAL, "--candidates", "good.json"])).cases.filter(
      (item) => item.modelLabelled,
    ),
  ).toHaveLength(2);
});

test("near-duplicates and unfit drafts are dropped, and the model is asked for the rest", async () => {
  const answers = [
    drafts(
      ["Bread, Monday!", "/baking go", "use the baking skill", " ", "a rye loaf", "A rye loaf."],
      [["taps", "ghost"]],
    ),
    drafts(["soft buns", "one too many"], [["a stew"]]),
  ];
  const { json, requests } = await scripted(drafting(() => answers.shift()));
  const { cases, dropped } = await json([...GENERATE, "4"]);
  expect(cases.map(brief)).toEqual(["+a rye loaf", "-taps", "+soft buns", "-a stew"]);
  expect(dropped).toEqual({ nearDuplicates: 2, unfit: 3, disputed: 0 });
  expect(JSON.stringify(requests[2].body)).toMatch(/a rye loaf.*Write 1 requests/);
});

test.each([
  [
    "evals/baking.yaml",
    "positive:\n  - prompt: a loaf # why\nnegative:\n  - prompt: jam\n    route: none\n\n# End\n",
    true,
  ],
  [
    "evals/all.jsonl",
    '{"skill": "baking", "q": "a loaf", "expect": "trigger"}\n{"skill": "baking", "q": "jam", "expect": "no-trigger"}\n',
    true,
  ],
  [
    "evals/baking.json",
    '[\n  {"q": "a loaf", "should_trigger": true},\n  {"q": "jam", "should_trigger": false}, // Why\n]\n',
    true,
  ],
  ["evals/baking.csv", "prompt,should_trigger\na loaf,true\njam,false\n", false],
  ["evals/baking.json", '{"should_trigger": ["a loaf"], "should_not_trigger": ["jam"]}', false],
  [
    "evals/baking/evals.json",
    '[{"prompt": "a loaf", "should_trigger": true, "assertions": []}, {"prompt": "jam", "should_trigger": false, "assertions": []}]',
    false,
  ],
])("%s takes the new cases if its shape can mark them", async (file, content, takes) => {
  const place = await scripted(ONE_OF_EACH, { [CASES]: "[]", [file]: content });
  expect((await place.json([...GENERATE, "2"])).path).toBe(takes ? file : CASES);
  expect((await listed(place)).map(brief).sort()).toEqual(["+a loaf", "-jam", ...NEW].sort());
  for (const line of content.split("\n")) expect(place.read(file).split("\n")).toContain(line);
});

test("an edit that the author makes while the model writes is kept", async () => {
  const place = await scripted((body) => {
    place.write(CASES, [{ query: "typed just now", should_trigger: true }]);
    return ONE_OF_EACH(body);
  });
  await place.json([...GENERATE, "2"]);
  expect((await listed(place)).map(brief)).toEqual(["+typed just now", ...NEW]);
});

test.each([
  ["a refusal", () => failure(401, `bad key ${KEY}`), [], {}, 3, 1],
  ["nonsense", model(() => "Sorry."), [], {}, 3, 3],
  ["a dry run", ONE_OF_EACH, ["--dry-run"], {}, 0, 0],
  ["a limit on cost", ONE_OF_EACH, ["--max-cost-usd", "0.000001"], {}, 3, 0],
  [
    "a file that cannot take cases",
    ONE_OF_EACH,
    ["--cases", "x.csv"],
    { "x.csv": "q,should_trigger\na,1" },
    2,
    0,
  ],
  ["a folder that is ignored", ONE_OF_EACH, [], { ".gitignore": "evals/" }, 2, 0],
  [
    "a skill with no body",
    ONE_OF_EACH,
    [],
    { [SKILL]: "---\ndescription: Helps with bread.\n---\n# Baking\nHelps with bread." },
    2,
    0,
  ],
])("after %s the file is as it was", async (_, script, flags, files, exitCode, calls) => {
  const { json, read, requests } = await scripted(script, files);
  const before = read(CASES);
  const result = await json([...GENERATE, "2", ...flags]);
  expect([result.exitCode, requests.length, read(CASES)]).toEqual([exitCode, calls, before]);
  expect(JSON.stringify(result)).not.toContain(KEY);
});

test("with no model, a starter file holds the siblings' positives as negatives", async () => {
  const { run, read } = project(twoSkills);
  const starter = () => run(["cases", "generate", "--skill", "soups"], { env: { ANTHROPIC_API_KEY: KEY } });
  const { stdout, exitCode } = await starter();
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringContaining("Now add 10 requests that should load the skill"),
  ]);
  const text = read("evals/skills/soups/triggers.json");
  const positives = twoSkills[CASES].filter((row) => row.should_trigger);
  expect(new Set(JSON.parse(text))).toEqual(
    new Set(positives.map(({ query }) => ({ query, should_trigger: false, expected_skill: "baking" }))),
  );
  await starter();
  expect(read("evals/skills/soups/triggers.json")).toBe(text);
});

test("a row that several skills win is no pattern for giving them the drafts", async () => {
  const pooled = [
    { skill: "baking", q: "toast and broth", should_trigger: true, expected_skills: ["baking", "soups"] },
  ];
  const { json, read } = await scripted(ONE_OF_EACH, { [CASES]: "[]", "evals/all.json": pooled });
  await json([...GENERATE, "2"]);
  expect(JSON.parse(read("evals/all.json"))[1]).toMatchObject({
    q: "my bread is flat",
    expected_skills: ["baking"],
  });
});

test.each([
  ["new.jsonl", /^\{"query": "my bread is flat".*\}\n\{/],
  ["new.yaml", /^- query: my bread is flat\n/],
])("%s is written as its ending says, by the model that --model names", async (file, text) => {
  const { json, read, requests } = await scripted(ONE_OF_EACH);
  await json([...GENERATE, "2", "--cases", file, "--model", "claude-haiku-5-5"]);
  expect([read(file), requests[0].body.model]).toEqual([expect.stringMatching(text), "claude-haiku-5-5"]);
});

test("neither generate nor export writes through a link that leads out of the project", async () => {
  const { json, path } = project({ ...twoSkills, [CASES]: "[]", "tests/baking.json": twoSkills[CASES] });
  mkdirSync(path("../outside"));
  for (const link of ["evals/skills/soups", "evals/triggers"]) symlinkSync(path("../outside"), path(link));
  for (const command of [
    ["generate", "--skill", "soups"],
    ["export", "--format", "plugin-eval", "--force"],
  ])
    expect(await json(["cases", ...command])).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining("leads out"),
    });
  expect(readdirSync(path("../outside"))).toEqual([]);
});

test("an exported case that has left its file is warned of", async () => {
  const { json, write } = project(twoSkills);
  await json(["cases", "export", "--format", "plugin-eval"]);
  const warnings = async () => (await json(["cases", "list"])).warnings;
  expect(await warnings()).toEqual([]);
  write(CASES, twoSkills[CASES].slice(1));
  expect(await warnings()).toEqual([expect.stringMatching(/-001-.*no longer in a case file/)]);
  expect((await json(["cases", "export", "--to", "out.csv"])).error).toContain("Name a .json file");
});
