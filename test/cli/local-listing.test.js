// The local agent is offered what Claude Code would list.
import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { casesPath, described, skillPath, threeSkills } from "../support/three-skills.js";
import { commandAgent, KEYWORDS } from "../support/two-skills.js";

const EVAL = ["eval", "--skill", "salads", ...KEYWORDS];
const siblingWith = (field) => ({ [skillPath("any")]: described("any", `Lettuce.\n${field}`) });
const loadedIn = ({ skills }) => [...new Set(skills[0].cases.flatMap(({ trials }) => trials.flat()))];

test.each([
  ...["true", "yes", "on", "1", '"True"'].map((value) => [`disable-model-invocation: ${value}`, false]),
  ["paths: src/**", false],
  ["disable-model-invocation: no", true],
  ["paths: []", true],
])("a sibling with %s takes requests: %s", async (field, takes) => {
  const result = await project({ ...threeSkills, ...siblingWith(field) }).json(EVAL);
  expect(loadedIn(result).includes("any")).toBe(takes);
});

test("a hidden skill never loads, and is not searched", async () => {
  const { json } = project({
    ...threeSkills,
    [skillPath("salads")]: described("salads", "Tosses lettuce.\npaths: src/**"),
  });
  const result = await json(EVAL);
  expect(loadedIn(result)).not.toContain("salads");
  expect(result.warnings.join()).toMatch(/does not list salads.*Claude Code.*"paths"/);
  expect((await json(["optimize", ...EVAL.slice(1)])).error).toContain("No rewrite can help");
});

test("when_to_use counts, and the cache does not serve trials made without it", async () => {
  const { json, write } = project(threeSkills);
  const BAKING = ["eval", "--skill", "baking", ...KEYWORDS];
  await json(BAKING);
  write(skillPath("baking"), described("baking", "Bakes bread.\nwhen_to_use: For sourdough."));
  expect(await json(BAKING)).toMatchObject({ usage: { cached: 0 }, skills: [{ score: { recall: 1 } }] });
  write(
    skillPath("baking"),
    `${described("baking", "Bakes bread.\nwhen_to_use: For sourdough.")}A longer body.`,
  );
  expect(await json(BAKING)).toMatchObject({ usage: { trials: 0 } });
});

test("a run that was saved without these fields resumes with the trials that it began with", async () => {
  const { json, write, path } = project({ ...threeSkills, ...siblingWith("") });
  const whole = await json([...EVAL, "--no-cache"]);
  const { id } = await json([...EVAL, "--no-cache", "--max-trials", "5"]);
  write(skillPath("any"), siblingWith("disable-model-invocation: true")[skillPath("any")]);
  rmSync(path(`runs/${id}/run.json`));
  expect(await json(["resume", id, "--max-trials", "100"])).toMatchObject({ skills: whole.skills });
});

test("a command is still sent every name and description, and no more", async () => {
  const { json, path } = project({
    ...threeSkills,
    ...siblingWith("when_to_use: Always.\ndisable-model-invocation: true"),
    [casesPath("salads")]: [{ query: "lettuce", should_trigger: true }],
  });
  await json(["eval", "--skill", "salads", ...commandAgent(`cat > sent.txt; echo '{"loaded": []}'`)]);
  expect(JSON.parse(readFileSync(path("sent.txt"), "utf8")).skills[0]).toEqual({
    name: "any",
    description: "Lettuce.",
  });
});
