import { expect, test } from "vitest";
import { failure, model, promptOf, scripted } from "../support/anthropic.js";
import { filesUnder } from "../support/project.js";
import { scriptedDrafter } from "../support/scripted-drafter.js";
import { skillText } from "../support/two-skills.js";

const ALL = ["cases", "generate", "--all"];
const BY_MODEL = [...ALL, "--proposer", "anthropic"];
const drafting = model((body) => scriptedDrafter(promptOf(body)));
const skillOf = (name, body) => ({
  [`skills/${name}/SKILL.md`]: skillText({ name, description: `About ${name}.`, body }),
});
const FILES = {
  ...skillOf("soups", "Simmers stock.\n"),
  ...skillOf("jams", "Sets fruit.\n"),
  ...skillOf("empty", ""),
  "skills/manual/SKILL.md":
    "---\nname: manual\ndescription: By hand.\ndisable-model-invocation: true\n---\nSteps.\n",
};
const countsIn = async (json) =>
  Object.fromEntries(
    (await json(["cases", "list"])).skills.map(({ name, cases }) => [
      name,
      [true, false].map((label) => cases.filter(({ shouldTrigger }) => shouldTrigger === label).length),
    ]),
  );

test("it tops up every skill that has too few, in the starter files that it made, and then has nothing to do", async () => {
  const { json, run, requests, dir } = await scripted(drafting, FILES);
  const before = filesUnder(dir);
  const { skills, likelyCostUsd } = await json([...BY_MODEL, "--dry-run"]);
  expect([skills.map(({ skill }) => skill), likelyCostUsd > 0, requests, filesUnder(dir)]).toEqual([
    ["jams", "soups"],
    true,
    [],
    before,
  ]);

  expect((await json(ALL)).skills.map(({ created }) => created)).toEqual([true, true, true]);
  const result = await json(BY_MODEL);
  expect(result.exitCode).toBe(0);
  expect(result.skills.map(({ path, created, cases }) => [path, created, cases.length])).toEqual([
    ["evals/skills/jams/triggers.json", false, 10],
    ["evals/skills/soups/triggers.json", false, 10],
  ]);
  expect(result.skipped.map(({ skill }) => skill)).toEqual(["baking", "empty", "manual"]);
  expect(await countsIn(json)).toMatchObject({
    baking: [10, 10],
    jams: [10, 10],
    soups: [10, 10],
    manual: [0, 0],
  });

  requests.length = 0;
  expect([(await run(BY_MODEL)).stdout, requests]).toEqual([
    expect.stringMatching(/^No skill needs cases drafted/),
    [],
  ]);
});

test.each([
  ["evals/skills/soups/triggers.json", ""],
  ["evals/skills/soups/triggers.json", "\uFEFF[\r\n]\r\n"],
  ["evals/skills/soups/triggers.jsonl", "\n"],
  ["evals/skills/soups/triggers.yaml", "[]\n"],
])("it adds to %s when that holds only %j", async (name, text) => {
  const { json } = await scripted(drafting, { ...FILES, [name]: text });
  expect(
    await json(["cases", "generate", "--skill", "soups", "--proposer", "anthropic", "--count", "4"]),
  ).toMatchObject({ exitCode: 0, path: name, created: false });
  expect((await countsIn(json)).soups).toEqual([2, 2]);
});

test("skills that are named get --count each, whatever they have", async () => {
  const { json } = await scripted(drafting, FILES);
  await json([
    "cases",
    "generate",
    "--skill",
    "baking",
    "--skill",
    "soups",
    "--proposer",
    "anthropic",
    "--count",
    "4",
  ]);
  expect(await countsIn(json)).toMatchObject({ baking: [12, 12], soups: [2, 2], jams: [0, 0] });
});

test("the skills share one limit on cost, and what was drafted before it is kept", async () => {
  const many = Object.assign(
    {},
    ...[..."abcdefgh"].map((letter) => skillOf(`${letter}-skill`, "Does things.\n")),
  );
  const { json } = await scripted(drafting, many);
  const { exitCode, skills, skipped, usage } = await json([
    ...BY_MODEL,
    "--price",
    "100,0",
    "--max-cost-usd",
    "0.7",
  ]);
  expect([exitCode, skills[0].cases.length, usage.costUsd <= 0.7]).toEqual([3, 20, true]);
  expect(skipped[0].reason).toBe("The command stopped before its turn.");
});

test("a key that is refused stops it at the first skill", async () => {
  const { json, requests } = await scripted(() => failure(401, "Bad key."), FILES);
  expect([(await json(BY_MODEL)).exitCode, requests.length]).toEqual([3, 1]);
});

test("the config file's limit on trials covers the calls for all the skills", async () => {
  const config = { "triggerfit.config.json": { agent: "anthropic", maxTrials: 2 } };
  const { json, requests } = await scripted(drafting, { ...FILES, ...config });
  expect([(await json(ALL)).exitCode, requests.length]).toEqual([3, 2]);
});
