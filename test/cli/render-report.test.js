import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, InputError, renderReport } from "#src/index.js";
import { project, ROOT } from "../support/project.js";

const SAVED_RUNS = join(ROOT, "test/formats/v1/runs");
const KINDS = ["eval", "compare", "optimize", "optimize-all", "contract", "behavior", "calls"];
const SHARDS = ["shard-1", "shard-2"];
const FORMATS = ["text", "json", "markdown", "html", "junit"];

const readSaved = (name) => JSON.parse(readFileSync(join(SAVED_RUNS, name, "run.json"), "utf8"));
const withoutNextSteps = (text) => text.split("\n\nTo read it in a browser:")[0];

test.each(FORMATS)("one run or several, as %s, is what the command prints", async (format) => {
  const { path, run, json } = project();
  cpSync(SAVED_RUNS, path("runs"), { recursive: true });
  const print = async (...names) =>
    withoutNextSteps((await run(["report", ...names, "--format", format])).stdout);
  expect(renderReport(KINDS.map(readSaved), format)).toBe(await print(...KINDS));
  // Merged shards have their fields in another order than a saved run has.
  const { exitCode, ...merged } = await json(["report", ...SHARDS]);
  expect(renderReport(merged, format)).toBe(await print(...SHARDS));
});

test("a result of the library is rendered, and is not changed", async () => {
  const result = await evaluate({
    skill: { name: "baking", description: "Bakes bread." },
    cases: [{ query: "a rye loaf", shouldTrigger: true }],
    agent: () => [],
  });
  const copy = structuredClone(result);
  for (const format of FORMATS) expect(renderReport(result, format)).toContain("a rye loaf");
  expect(result).toEqual(copy);
});

test("with no runs, every format but JUnit has the command's warnings", () => {
  for (const format of ["text", "json", "markdown", "html"])
    expect(renderReport([], format, { warnings: ["No skill was edited."] })).toContain(
      "No skill was edited.",
    );
  expect(renderReport([], "junit")).toContain('tests="0"');
});

test("text is plain and 80 columns wide, unless the options say otherwise", () => {
  const run = { ...readSaved("contract"), warnings: ["word ".repeat(60)] };
  const longestLine = (text) => Math.max(...text.split("\n").map(({ length }) => length));
  expect(longestLine(renderReport(run, "text"))).toBe(78);
  expect(longestLine(renderReport(run, "text", { width: 50 }))).toBeLessThanOrEqual(50);
  expect(renderReport(run, "text")).toMatch(/^Verdict: passed/m);
  const paint = (style, text) => `<${style}>${text}`;
  expect(renderReport(run, "text", { paint })).toMatch(/^<bold>Verdict: passed/m);
});

test.each([
  ["an unknown format", [[], "pdf"], /"format".*"markdown"/],
  ["a result that was not awaited", [Promise.resolve({}), "html"], /"documents\.0\.kind"/],
  ["a width that is too small", [[], "text", { width: 5 }], /"options\.width".*40/],
])("%s is refused", (_, args, message) => {
  expect(() => renderReport(...args)).toThrow(InputError);
  expect(() => renderReport(...args)).toThrow(message);
});
