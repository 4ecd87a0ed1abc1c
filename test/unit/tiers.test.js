import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "../support/project.js";

const filesOf = (pattern) => globSync(pattern, { cwd: ROOT, ignore: ["**/node_modules"] });

test("every test file is in a tier, since no command would run any other", () => {
  expect(filesOf("test/**/*.test.js").filter((file) => !/^test\/(unit|cli|slow)\//.test(file))).toEqual([]);
});

test("no unit test imports the build", () => {
  const importsBuild = (file) =>
    /from "(triggerfit"|[./]+dist\/)/.test(readFileSync(join(ROOT, file), "utf8"));
  expect(filesOf("test/unit/**/*.js").filter(importsBuild)).toEqual([]);
});
