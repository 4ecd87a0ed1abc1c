import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { GOOD, KEYWORDS, PUSHY, twoSkills, VAGUE } from "../support/two-skills.js";

const compare = (...descriptions) => [
  ...["compare", "--skill", "baking", ...KEYWORDS],
  ...descriptions.flatMap((description) => ["--description", description]),
];

test("one description is compared with the present one", async () => {
  const { json, run } = project(twoSkills);
  expect(await json(compare(GOOD))).toMatchObject({
    kind: "compare",
    winner: 1,
    arms: [
      { description: VAGUE, score: { recall: 0.2 } },
      { description: GOOD, score: { recall: 1 } },
    ],
  });
  expect((await run(compare(GOOD))).stdout).toMatch(/^Verdict: #2 is best.*beyond noise.*preview/s);
});

test.each([
  ["one case is noise", [VAGUE, "Helps with bread for a picnic."]],
  ["the leader must beat every other", [VAGUE, GOOD, "Makes bread and sourdough."]],
  ["a gain bought with false triggers", ["Helps out.", PUSHY]],
])("no winner: %s", async (_, descriptions) => {
  expect(await project(twoSkills).json(compare(...descriptions))).toMatchObject({
    exitCode: 0,
    winner: null,
  });
});
