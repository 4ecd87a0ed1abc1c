import { expect, test } from "vitest";
import { CASES, KEYWORDS, kitchen, SKILL, skillText } from "../support/kitchen.js";
import { project } from "../support/project.js";

const other = (name) => skillText({ name, description: "Does something else." });
const EVAL = ["eval", "--skill", "baking", ...KEYWORDS];

test.each([
  [CASES, [{ query: "q", should_trigger: false, expected_skill: "soups" }]],
  [
    "skills/baking/evals/trigger-fixtures.json",
    { queries: [{ q: "q", expect: "no-trigger", near_miss_of: "soups" }] },
  ],
  ["evals/baking/trigger_eval.json", [{ query: "q", should_trigger: false, expected_skill: "soups" }]],
  ["misc/evals/baking/triggering.json", [{ query: "q", should_trigger: false, expected_skill: "soups" }]],
])("finds cases in %s", async (place, content) => {
  const outputEvals = { evals: [{ prompt: "no trigger case", expected_output: "a loaf" }] };
  const { json } = project({
    [SKILL]: kitchen[SKILL],
    [place]: content,
    "skills/baking/evals/evals.json": outputEvals,
  });
  expect(await json(["cases", "list"])).toMatchObject({
    kind: "cases list",
    skills: [
      { name: "baking", path: SKILL, cases: [{ query: "q", shouldTrigger: false, expectedSkill: "soups" }] },
    ],
  });
});

test.each(["baking", "skills/baking", SKILL])("--skill %s", async (given) => {
  const { skills } = await project(kitchen).json(["cases", "list", "--skill", given]);
  expect(skills.map(({ name }) => name)).toEqual(["baking"]);
});

test("siblings come from the skill's own folder, --siblings and --exclude", async () => {
  const { json } = project({
    ...kitchen,
    "pack/skills/far/SKILL.md": other("far"),
    "node_modules/x/skills/baking/SKILL.md": other("baking"),
  });
  const siblings = async (...flags) => (await json([...EVAL, ...flags])).skills[0].siblings;
  expect(await siblings()).toEqual(["soups"]);
  expect(await siblings("--siblings", "pack", "--exclude", "soups")).toEqual(["far"]);
});

test("a broken sibling, a repeated case and an unknown sibling each get a warning", async () => {
  const rows = [
    kitchen[CASES][0],
    kitchen[CASES][0],
    { query: "q", should_trigger: false, expected_skill: "ghost" },
  ];
  const { json } = project({ ...kitchen, [CASES]: rows, "skills/broken/SKILL.md": "No head." });
  const { warnings, exitCode } = await json(EVAL);
  expect(exitCode).toBe(0);
  expect(warnings.join("\n")).toMatch(/broken\/SKILL\.md:1.*more than once.*ghost/s);
});

test("runs are not kept inside a skill", async () => {
  const { json, path, has } = project({ ...kitchen, "skills/baking/evals/triggers.json": kitchen[CASES] });
  expect((await json(["eval", ...KEYWORDS], { cwd: path("skills/baking") })).exitCode).toBe(0);
  expect(has("skills/baking/runs")).toBe(false);
});
