import { expect, test } from "vitest";
import { model, scripted } from "../support/anthropic.js";
import { project } from "../support/project.js";
import { CASES, GOOD, KEYWORDS, SKILL, twoSkills } from "../support/two-skills.js";

const SEARCH = ["optimize", "--skill", "baking", "--candidates", "good.json", ...KEYWORDS];
const tested = (should_trigger, ...queries) =>
  queries.map((query) => ({ query, should_trigger, split: "test" }));
/** The rewrite fires on "sourdough", also where it should not. */
const contradicting = [...tested(true, "bread rolls", "bread buns"), ...tested(false, "sourdough poems")];
const files = (testCases) => ({ ...twoSkills, [CASES]: [...twoSkills[CASES], ...testCases] });

test("a rewrite that the test split contradicts is written only with --unproven", async () => {
  const { json, run, read, has } = project(files(contradicting));
  const { id, ...result } = await json([...SEARCH, "--write"]);
  expect(result).toMatchObject({ exitCode: 0, verdict: "inconclusive", written: false });
  expect([has(`runs/${id}/description.patch`), has(`runs/${id}/unproven.patch`)]).toEqual([false, true]);
  for (const format of ["text", "markdown", "html"]) {
    const { stdout } = await run(["report", "--format", format]);
    expect(stdout.replace(/\s+/g, " ")).toContain("on the held-out cases F1 fell from 1.00 to 0.80");
    expect(stdout).not.toMatch(/improved/i);
  }
  expect((await run(["report", "--verbose"])).stdout).toMatch(/Old +Unproven.*broken sourdough poems/s);

  expect([(await run(["apply"])).exitCode, read(SKILL)]).toEqual([2, twoSkills[SKILL]]);
  expect((await json(["apply", "--unproven"])).warnings.join()).toContain(
    "is unproven: on the held-out cases F1 fell",
  );
  expect(read(SKILL)).toContain(GOOD);
});

test.each([
  [contradicting, "inconclusive", "The held-out cases contradict the rewrite of baking."],
  [
    [...tested(true, "sourdough rolls", "sourdough buns"), ...tested(false, "sourdough poems")],
    "improved",
    "False triggers rose for baking on the held-out cases from 0 to 1",
  ],
])("optimize --all holds each rewrite to its test split: %#", async (testCases, verdict, sentence) => {
  const { json, run, read } = await scripted(model(), files(testCases));
  const result = await json([
    "optimize",
    "--all",
    "--no-draft",
    "--agent",
    "anthropic",
    "-k",
    "1",
    "--write",
  ]);
  expect([result.verdict, read(SKILL).includes(GOOD)]).toEqual([verdict, verdict === "improved"]);
  expect((await run(["report"])).stdout.replace(/\s+/g, " ")).toContain(sentence);
});
