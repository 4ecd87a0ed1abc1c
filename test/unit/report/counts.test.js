// Every format gives the same counts, and each count says which cases it is of.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, optimize, renderReport } from "#src/index.js";
import { buildReport } from "#src/report/model/build.js";
import { ROOT } from "../../support/project.js";
import { cases, GOOD, siblings, skill, VAGUE, wordAgent } from "../../support/two-skills.js";

const BAKING = { skill, siblings, cases, agent: wordAgent, runs: 1 };
const readSaved = (name) =>
  JSON.parse(readFileSync(join(ROOT, "test/formats/v1/runs", name, "run.json"), "utf8"));
const asWords = (result, format) => renderReport(result, format).replace(/\s+/g, " ");
const changesIn = (result) => buildReport(result).cases.flatMap(({ change }) => change ?? []);

test.each([
  ["optimize", () => optimize({ ...BAKING, candidates: [GOOD] })],
  ["optimize --all", () => readSaved("optimize-all")],
  ["compare", () => readSaved("compare")],
  ["compare --against", () => readSaved("against")],
])("%s has one count of fixed and broken cases, the same in every format", async (_, run) => {
  const result = await run();
  const [text, ...others] = ["text", "markdown", "html"].map((format) =>
    asWords(result, format).match(/Of these [^.]*fixed \w+ and broke \w+\./g),
  );
  expect(text).toHaveLength(1);
  expect(others).toEqual([text, text]);
  for (const format of ["markdown", "html"])
    expect(asWords(result, format)).not.toMatch(
      /\b(?:Before|After|Original|Leader|rehearsal|borrowed|fired)\b/,
    );
});

test("where the first description is the best, its rows say fixed, as its count does", async () => {
  const result = await compare({ ...BAKING, descriptions: [GOOD, VAGUE] });
  expect(asWords(result, "html")).toContain("#1 against #2: Of these 20 cases, it fixed 8 and broke none.");
  expect(changesIn(result)).toEqual(Array(8).fill("fixed"));
});

test("rows that outnumber the count are explained", async () => {
  const respelled = [...cases, { query: "winter sourdough", shouldTrigger: true }];
  const [plain, result] = await Promise.all(
    [cases, respelled].map((given) => compare({ ...BAKING, cases: given, descriptions: [VAGUE, GOOD] })),
  );
  expect(changesIn(result)).toHaveLength(9);
  expect(asWords(result, "html")).toMatch(/it fixed 8 and.*Near-duplicate cases have a row each/);
  expect(asWords(plain, "html")).not.toContain("Near-duplicate");
});

test("the heat map of an unproven rewrite says that it counts the old description", async () => {
  const heldOut = (shouldTrigger, ...queries) =>
    queries.map((query) => ({ query, shouldTrigger, split: "test" }));
  const result = await optimize({
    ...BAKING,
    cases: [...cases, ...heldOut(true, "bread rolls", "bread buns"), ...heldOut(false, "sourdough poems")],
    candidates: [GOOD],
  });
  expect(asWords(result, "html")).toContain(
    "counted with <b>the old description</b>, over the 23 cases below",
  );
  expect(asWords(result, "markdown")).toContain("| sourdough poems | should not trigger (held-out) |");
});
