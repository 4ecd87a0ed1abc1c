// Moves each number of the keep rules up and down, in a copy of src/, and checks that the quick tests then fail.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { check, printTable, temporaryFolder } from "./shared.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TESTS = ["test/unit/engine/thresholds.test.js", "test/unit/engine/points-test.test.js"];

/** By file: the text before a number, the number, and the two values to try. By default they are 1 or 1% away. */
const NUMBERS = {
  "core/stats/points.ts": [
    ["fixed: ", 1],
    ["newMiss: ", -2],
    ["newFalseTrigger: ", -3],
    ["positives: ", 4],
    ["negatives: ", 2],
    ["MOST_BATCHES = ", 15],
    ...[7, 10, 11].map((bar) => ["bar: ", bar]),
    ["slack: ", 3, 2.5, 3.5],
    ["slack: ", 1.5, 1, 2],
    ["11, slack: ", 1, 0.5, 1.5],
    ["PACE_PER_BATCH = ", 0.5, 0.4, 0.51],
  ],
  "core/stats/fresh-trials.ts": [
    ...Object.entries({ borrowed: [6, 2], loss: [6, 2], validation: [4, 3], train: [2, 2] }).flatMap(
      ([step, [pairs, batches]]) => [
        [`${step}: { pairs: `, pairs],
        [`${step}: { pairs: ${pairs}, batches: `, batches],
      ],
    ),
    ["promising: ", 0.5],
    ["siblingRegression: ", 1.645],
    ["validation: ", 1.96],
    ["overall: ", 2, 1.98, 2.02],
    ["negatives: ", -1.28],
    ["loss: ", 1, 0.99, 1.01],
    ["lossOnCase: ", 1.645],
    ["few: ", 1.75],
    ["many: ", 2.33],
    ["manyFrom: ", 20],
    ["MIN_GAINS = [", 0.2],
    ["MIN_GAINS = [0.2, ", 0.5],
    ["MIN_GAINS = [0.2, 0.5, ", 0.7],
    ["share: ", 0.6],
    ["share: 0.6, cases: ", 2],
    ["falseTriggersAdded > ", 0],
  ],
  // Any share from 2/7 to 1/3 drops just the same candidates.
  "core/stats/early-stopping.ts": [
    ["share: ", 0.3, 0.28, 0.34],
    ["share: 0.3, cases: ", 3],
  ],
  "core/cases/sibling-negatives.ts": [
    ["NEAREST_SIBLINGS = ", 3],
    ["!shouldTrigger)) < ", 2],
    ["taken >= ", 2],
  ],
  "core/scoring/outcomes.ts": [["unscored * ", 10]],
  "engine/trials/paired-retest.ts": [["LEAST_SCORED = ", 0.9, 0.89, 0.91]],
  "engine/optimize/shorten-rule.ts": [["cmhTest(losses).z < ", 0, -0.35, 0.01]],
  "engine/optimize/screen.ts": [
    ["TRAIN_PARTS = ", 4],
    ["CLEARLY_BEHIND = ", 2],
  ],
  "engine/optimize/warnings.ts": [["netTrainGain >= ", 2]],
};

const copy = temporaryFolder();
for (const name of [
  "src",
  "package.json",
  "tsconfig.json",
  "test/support",
  "test/vitest.config.js",
  ...TESTS,
])
  cpSync(join(ROOT, name), join(copy, name), { recursive: true });
symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");

async function testsFail(tests) {
  const args = ["run", "--config", "test/vitest.config.js", "--bail", "1", ...tests];
  return (await execa("vitest", args, { cwd: copy, preferLocal: true, reject: false })).failed;
}

if (await testsFail(TESTS)) throw new Error("The tests fail with no number moved.");
const rows = [];
for (const [file, numbers] of Object.entries(NUMBERS)) {
  const path = join(copy, "src", file);
  const text = readFileSync(path, "utf8");
  for (const [before, value, ...given] of numbers) {
    if (!text.includes(before + value)) throw new Error(`${file} no longer has "${before}${value}".`);
    const near = Number.isInteger(value) ? [value - 1, value + 1] : [value * 0.99, value * 1.01];
    for (const moved of given.length > 0 ? given : near) {
      writeFileSync(path, text.replace(before + value, before + moved));
      rows.push([
        file,
        before + value,
        moved,
        (await testsFail([TESTS[Number(file.endsWith("points.ts"))]])) ? "caught" : "MISSED",
      ]);
    }
  }
  writeFileSync(path, text);
}
printTable(["File", "Number", "Moved to", ""], rows);
const caught = rows.filter((row) => row.at(-1) === "caught").length;
check("every move fails a test", `${caught} of ${rows.length}`, caught === rows.length);
