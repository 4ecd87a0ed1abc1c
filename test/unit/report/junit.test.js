import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderReport } from "#src/index.js";
import { ROOT } from "../../support/project.js";

const saved = JSON.parse(readFileSync(join(ROOT, "test/formats/v1/runs/eval/run.json"), "utf8"));

test("a run that recorded no duration has its start, and no time", () => {
  const xml = renderReport(saved, "junit");
  expect(xml).toContain('timestamp="2026-12-26T20:10:41"');
  expect(xml).not.toContain(" time=");
});
