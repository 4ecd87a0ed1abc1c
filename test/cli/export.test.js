import { expect, test } from "vitest";
import { CASES } from "../support/kitchen.js";
import { project } from "../support/project.js";
import { skillAt } from "../support/reader.js";

const ROWS = [
  {
    query: 'bread: "rye" #1\n---\nname: x\n\n日本語 🍞',
    should_trigger: true,
    split: "validation",
    labelled_by: "model",
  },
  { query: "--- a broth", should_trigger: false, expected_skill: "baking-soda" },
];
const EXPORT = ["cases", "export", "--skill", "baking"];
const casesIn = async ({ json }, ...flags) =>
  (await json(["cases", "list", "--skill", "baking", ...flags])).skills[0].cases.map(
    ({ file, line, ...rest }) => rest,
  );
const layout = (home, more) =>
  project({ ...skillAt(`${home}/baking`), ...skillAt(`${home}/baking-soda`), [CASES]: ROWS, ...more });

test("skill-creator's format goes to standard output or a file, and replaces nothing unasked", async () => {
  const place = layout("skills", { "taken.json": "mine" });
  expect(JSON.parse((await place.run(EXPORT)).stdout)).toEqual(ROWS);
  expect((await place.run([...EXPORT, "--to", "taken.json"])).exitCode).toBe(2);
  expect(place.read("taken.json")).toBe("mine");
  await place.run([...EXPORT, "--to", "taken.json", "--force"]);
  expect(await casesIn(place, "--cases", "taken.json")).toEqual(await casesIn(place));
});
