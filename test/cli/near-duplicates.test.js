import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { spellingsOf } from "../support/results.js";
import { CASES, GOOD, KEYWORDS, SKILL, twoSkills, VAGUE } from "../support/two-skills.js";

const others = twoSkills[CASES].filter(({ query }) => !query.includes("sourdough"));
const spelt = spellingsOf("sourdough monday").map((query) => ({ query, should_trigger: true }));
const files = { ...twoSkills, [CASES]: [...others, ...spelt] };

test("compare finds no winner in one request with six spellings, and says why", async () => {
  const result = await project(files).json([
    "compare",
    "--skill",
    "baking",
    "--description",
    GOOD,
    ...KEYWORDS,
  ]);
  expect(result).toMatchObject({ winner: null, arms: [{ leaderGain: { fixed: 1, pValue: 1 } }, {}] });
  expect(result.warnings.join()).toContain('"sourdough monday" has 5 near-duplicates');
});

test("a baseline does not fail on it", async () => {
  const { json, write } = project({ ...files, [SKILL]: twoSkills[SKILL].replace(VAGUE, GOOD) });
  const { id } = await json(["eval", ...KEYWORDS]);
  write(SKILL, twoSkills[SKILL]);
  expect(await json(["eval", ...KEYWORDS, "--baseline", id])).toMatchObject({
    exitCode: 0,
    gates: [{ status: "passed", detail: expect.stringContaining("1 broken"), cases: { length: 6 } }],
  });
});

test("lint names the spellings, and counts them once in the size of the suite", async () => {
  const findingsIn = async (given) => (await project(given).json(["lint", "--skill", "baking"])).findings;
  const findings = await findingsIn(files);
  const near = findings.filter(({ rule }) => rule === "near-duplicate-case");
  expect(near).toMatchObject([{ severity: "advice", file: CASES }]);
  for (const { query } of spelt) expect(near[0].problem).toContain(`"${query}"`);
  expect(findings.find(({ rule }) => rule === "thin-suite").problem).toContain("only 13 distinct cases");
  const copied = await findingsIn({ ...twoSkills, [CASES]: [...twoSkills[CASES], twoSkills[CASES][0]] });
  expect(copied.map(({ rule }) => rule)).toEqual(["duplicate-case"]);
});
