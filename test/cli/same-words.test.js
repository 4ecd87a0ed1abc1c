// The terminal, the page and the Markdown of one run give the same verdict, words and counts.
import { expect, test } from "vitest";
import { project, repository } from "../support/project.js";
import { CASES, GOOD, KEYWORDS, SKILL, skill, skillText, twoSkills } from "../support/two-skills.js";

const SEARCH = ["optimize", "--skill", "baking", "--candidates", "good.json"];
const RETIRED_WORDS =
  /\b(?:rehearsal|fire[sd]|false positive|borrowed|winner|incumbent|leader|went right|test cases|Original)\b/;
const heldOut = (should_trigger, ...queries) =>
  queries.map((query) => ({ query, should_trigger, split: "test" }));
const contradicting = [...heldOut(true, "bread rolls", "bread buns"), ...heldOut(false, "sourdough poems")];

const oneLine = (text) => text.replace(/\s+/g, " ");
const AS_READ = {
  markdown: (text) => text.replace(/\\(\p{P})/gu, "$1").replaceAll("&#8288;", ""),
  html: (text) =>
    text
      .replace(/<(script|style)\b.*?<\/\1>/gs, "")
      .replace(/<[^>]*>/g, " ")
      .replaceAll("–", "-")
      .replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code)),
};

test.each([
  ["an improved search", SEARCH, {}, "improved", 1],
  ["an unproven rewrite", SEARCH, { [CASES]: [...twoSkills[CASES], ...contradicting] }, "inconclusive", 1],
  ["an eval", ["eval", "--skill", "baking"], {}, "F1 0.33", 0],
  ["a comparison", ["compare", "--skill", "baking", "--description", GOOD], {}, "#2 is best", 1],
  [
    "an edit",
    ["compare", "--skill", "baking", "--against", "main"],
    { [SKILL]: skillText({ ...skill, description: GOOD }) },
    "better",
    1,
  ],
])("%s", async (_, args, edits, headline, counts) => {
  const { run, write } = await repository(project(twoSkills));
  for (const [name, content] of Object.entries(edits)) write(name, content);
  const { stdout } = await run([...args, ...KEYWORDS]);
  const terminal = oneLine(stdout);
  const [, meaning, notice] = new RegExp(
    `^Verdict: ${headline}\\. (.*?) (This is a preview.*?differently\\.)`,
  ).exec(terminal);
  const fixedAndBroken = terminal.match(/Of these \d+ cases, it fixed \w+ and broke \w+\./g) ?? [];
  expect(fixedAndBroken).toHaveLength(counts);
  const titles = stdout.match(/^On \d+ .*/gm) ?? [];
  const figures = terminal.match(/\d\.\d\d-\d\.\d\d/g);
  expect(terminal).not.toMatch(RETIRED_WORDS);

  for (const [format, asRead] of Object.entries(AS_READ)) {
    const text = oneLine(asRead((await run(["report", "--format", format])).stdout));
    const shared = [meaning, notice, ...fixedAndBroken, ...titles, ...figures];
    expect([format, shared.filter((words) => !text.includes(words))]).toEqual([format, []]);
    expect(text.toLowerCase()).toContain(headline.toLowerCase());
    expect(text).not.toMatch(RETIRED_WORDS);
  }
});
