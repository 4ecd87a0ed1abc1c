// `apply` and --write on a collection of three skills, each of which gets a rewrite.
import { chmodSync, lstatSync, readdirSync, renameSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { copiesOf, project } from "../support/project.js";
import { KEYWORDS, skillText } from "../support/two-skills.js";

const NAMES = ["baking", "soups", "salads"];
const SHORTEN = ["optimize", "--all", "--shorten", ...KEYWORDS];
const HOOK = new URL("../support/rename-fault.js", import.meta.url).href;
const fileOf = (name) => `skills/${name}/SKILL.md`;

/** The longest description is rewritten first, so the order is that of NAMES. The last has a long body. */
function longDescriptions() {
  const files = Object.fromEntries(
    NAMES.flatMap((name, index) => {
      const description = `Makes ${name} for the whole family at home (${"very ".repeat(9 - 2 * index)}nice ones). Use when asked for ${name}.`;
      const body = "A line of the manual.\n".repeat(index === 2 ? 2000 : 1);
      const cases = Array.from({ length: 12 }, (_, n) => ({
        query: n < 6 ? `${name} day${n}` : `taps day${n}`,
        should_trigger: n < 6,
      }));
      return [
        [fileOf(name), skillText({ name, description, body })],
        [`evals/skills/${name}/triggers.json`, cases],
      ];
    }),
  );
  return project(files);
}

const afterSearch = copiesOf(async () => {
  const place = longDescriptions();
  await place.run(SHORTEN);
  return place;
});

function collection(place = longDescriptions()) {
  return {
    ...place,
    rewritten: () => NAMES.filter((name) => !place.read(fileOf(name)).includes("nice ones")),
    temporaryFiles: () =>
      readdirSync(place.path("skills"), { recursive: true }).filter((name) => /\/\./.test(name)),
    during: (FAULT) => ({
      env: { NODE_OPTIONS: `--import=${HOOK}`, FAULT, FAULT_FILE: place.path(fileOf("salads")) },
    }),
  };
}

test("with no room for the last file, none is changed", async () => {
  const { run, shell, rewritten, temporaryFiles } = collection(await afterSearch());
  expect(await shell("ulimit -f 8; triggerfit apply")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/Cannot write skills\/salads.*No file was changed/s),
  });
  expect([rewritten(), temporaryFiles()]).toEqual([[], []]);
  await run(["apply"]);
  expect([rewritten(), temporaryFiles()]).toEqual([NAMES, []]);
});

test.each([
  ["apply", "EPERM"],
  ["apply", "edit"],
  ["--write", "ENOSPC"],
  ["--write", "edit"],
])("%s puts the first file back after %s at a later one", async (command, fault) => {
  const { run, read, path, during, rewritten, temporaryFiles } = collection(
    command === "apply" ? await afterSearch() : longDescriptions(),
  );
  chmodSync(path(fileOf("baking")), 0o640);
  const { exitCode, stderr } = await run(
    command === "apply" ? [command] : [...SHORTEN, command],
    during(fault),
  );
  expect([exitCode, rewritten(), temporaryFiles()]).toEqual([2, [], []]);
  expect(stderr).toMatch(/No\s+file\s+was\s+changed/);
  expect(statSync(path(fileOf("baking"))).mode & 0o777).toBe(0o640);
  expect(read(fileOf("salads")).endsWith("My edit.\n")).toBe(fault === "edit");
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
])("%s waits until all are written, with their links and modes", async (signal, code) => {
  const { run, path, during, rewritten, temporaryFiles } = collection();
  renameSync(path(fileOf("baking")), path("skills/baking/real-SKILL.md"));
  symlinkSync("real-SKILL.md", path(fileOf("baking")));
  chmodSync(path(fileOf("soups")), 0o640);
  await run(SHORTEN);
  const { exitCode, stdout } = await run(["apply"], during(signal));
  expect([exitCode, rewritten(), temporaryFiles(), stdout.match(/Wrote/g)?.length]).toEqual([
    code,
    NAMES,
    [],
    3,
  ]);
  expect(lstatSync(path(fileOf("baking"))).isSymbolicLink()).toBe(true);
  expect(statSync(path(fileOf("soups"))).mode & 0o777).toBe(0o640);
});

test("so it does under --write", async () => {
  const { run, during, rewritten, temporaryFiles } = collection();
  await run([...SHORTEN, "--write"], during("SIGINT"));
  expect([rewritten(), temporaryFiles()]).toEqual([NAMES, []]);
});

test("after kill -9, apply writes the rest and clears away what was left", async () => {
  const { run, during, rewritten, temporaryFiles } = collection();
  await run([...SHORTEN, "--write"], during("SIGKILL"));
  expect([rewritten(), temporaryFiles().length > 0]).toEqual([["baking"], true]);
  expect([(await run(["apply"])).exitCode, rewritten(), temporaryFiles()]).toEqual([0, NAMES, []]);
});
