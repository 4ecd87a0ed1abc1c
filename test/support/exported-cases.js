// A suite with awkward text, for the tests of `cases export`.

import { project } from "./project.js";
import { skillAt } from "./reader.js";
import { CASES } from "./two-skills.js";

export const ROWS = [
  {
    query: 'bread: "rye" #1\n---\nname: x\n\n日本語 🍞',
    should_trigger: true,
    split: "validation",
    labelled_by: "model",
  },
  { query: "--- a broth", should_trigger: false, expected_skill: "baking-soda" },
];
export const EXPORT = ["cases", "export", "--skill", "baking"];
export const casesIn = async ({ json }, ...flags) =>
  (await json(["cases", "list", "--skill", "baking", ...flags])).skills[0].cases.map(
    ({ file, line, ...rest }) => rest,
  );
export const layout = (home, more) =>
  project({ ...skillAt(`${home}/baking`), ...skillAt(`${home}/baking-soda`), [CASES]: ROWS, ...more });
