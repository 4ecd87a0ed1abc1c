// lint works out what the programs would list. This holds it to what they do list.
import { expect, test } from "vitest";
import { withProgram } from "../../support/programs.js";
import { skillAt } from "../../support/reader.js";
import { steps } from "../../support/scripted-trials.js";

const descriptionOf = (index) =>
  `Job ${index} ${(index % 5 === 0 ? "表 " : "a ").repeat(100 + ((index * 137) % 400))}end`;
const JOBS = Array.from({ length: 45 }, (_, index) => `job-${index}`);
const files = Object.assign(
  {},
  ...JOBS.map((name, index) =>
    skillAt(`skills/${name}`, `name: ${name}\ndescription: ${descriptionOf(index)}`),
  ),
);

test.each([
  ["claude", [], "current models"],
  ["claude", ["--model", "claude-sonnet-4-6"], "4.6 models"],
  ["codex", [], "Codex"],
])("lint names the skills whose description %s %j loses", async (agent, flags, budget) => {
  const { json, plain, turns } = await withProgram(agent, steps(), {
    files: { ...files, "one.json": [{ query: "q", should_trigger: true }] },
  });
  await json(["eval", "--skill", "baking", "--cases", "one.json", "-k", "1", ...flags]);
  const whole = turns.at(-1).skills.filter(({ description }) => /(?:end|bread\.|broth\.)$/.test(description));
  const lost = ["baking", "soups", ...JOBS].filter((name) => !whole.some((skill) => skill.name === name));
  const { findings } = await plain.json(["lint"]);
  const { skills } = findings.find(
    ({ rule, problem }) => rule === "listing-budget" && problem.includes(budget),
  );
  expect(lost.length).toBeGreaterThan(3);
  expect(skills.toSorted()).toEqual(lost.toSorted());
});
