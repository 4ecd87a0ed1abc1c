import { chmodSync, existsSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { EVAL, model, OPTIMIZE, scripted } from "../support/anthropic.js";
import { project, ROOT } from "../support/project.js";
import { CASES, GOOD, KEYWORDS, SKILL, twoSkills, VAGUE } from "../support/two-skills.js";

const SEARCH = ["optimize", "--skill", "baking", "--candidates", "good.json", ...KEYWORDS];
const LONG = twoSkills[SKILL] + "A line of the manual.\n".repeat(2000);

// A limit on size cuts a write short, as a disk that fills up does.
describe("with no room", () => {
  test("SKILL.md and a case file stay whole", async () => {
    const soups = [{ query: "a clear broth for a cold", should_trigger: true }];
    const { run, shell, read, path } = project({
      ...twoSkills,
      [SKILL]: LONG,
      "evals/skills/soups/triggers.json": soups,
    });
    const cases = read(CASES);
    await run(SEARCH);
    for (const command of ["apply", "cases generate --skill baking"]) {
      expect(await shell(`ulimit -f 1; triggerfit ${command}`)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringMatching(/Cannot write (skills|evals)\/.*ulimit -f/),
      });
    }
    expect([read(SKILL), read(CASES)]).toEqual([LONG, cases]);
    expect(readdirSync(path("skills/baking"))).toEqual(["SKILL.md"]);
  });

  test("a run prints its result, and ends with the command that saves it", async () => {
    const { shell, run } = project(twoSkills);
    const { exitCode, stdout, stderr } = await shell(`ulimit -f 24; triggerfit ${SEARCH.join(" ")}`);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("not fully saved")]);
    expect(stdout).toMatch(/Verdict: improved.*could not be saved.*triggerfit resume \S+$/s);
    expect(stdout).not.toContain("Patch:");
    expect(await run(["resume"])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("To apply it"),
    });
  });

  test("a report that is cut short fails, and one whose reader has gone does not", async () => {
    const { shell, run } = project(twoSkills);
    await run(SEARCH);
    const full = existsSync("/dev/full") ? ["triggerfit report > /dev/full"] : [];
    for (const line of ["ulimit -f 1; triggerfit report --format html > report.html", ...full])
      expect(await shell(line)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining("Cannot write to standard output"),
      });
    expect((await shell('(triggerfit report --format html; echo "exit $?" >&2) | true')).stderr).toBe(
      "exit 0",
    );
  });
});

test("a link that leads nowhere is not replaced", async () => {
  const { json, path } = project(twoSkills);
  symlinkSync("gone.json", path("link.json"));
  expect((await json(["cases", "export", "--to", "link.json", "--force"])).error).toContain(
    "not a plain file",
  );
  expect(readlinkSync(path("link.json"))).toBe("gone.json");
});

test("a folder that cannot be written is found before the first trial", async ({ skip }) => {
  const { dir, path, env, has } = project(twoSkills);
  // Root may write anywhere.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const run = (args) =>
    execa(process.execPath, [join(ROOT, "bin/triggerfit.js"), ...args], {
      cwd: dir,
      env,
      extendEnv: false,
      reject: false,
      ...user,
    });
  chmodSync(path(".."), 0o755);
  if ((await run(["--version"])).failed) {
    console.warn("Skipped, since another user cannot read this checkout.");
    skip();
  }
  chmodSync(path(SKILL), 0o666);
  for (const folder of [".", "skills/baking"]) chmodSync(path(folder), 0o555);
  const [search, written] = [await run(SEARCH), await run([...SEARCH, "--write"])];
  for (const folder of [".", "skills/baking"]) chmodSync(path(folder), 0o755);
  expect([search.exitCode, search.stderr]).toEqual([2, expect.stringMatching(/Cannot write runs.*--out/)]);
  expect([written.exitCode, written.stderr]).toEqual([
    2,
    expect.stringContaining("Cannot write skills/baking:"),
  ]);
  expect(has("runs")).toBe(false);
});

test.each([
  ["its body is edited", `${twoSkills[SKILL]}More.\n`, 0, `${twoSkills[SKILL].replace(VAGUE, GOOD)}More.\n`],
  [
    "its description is edited",
    twoSkills[SKILL].replace(VAGUE, "Mine."),
    2,
    twoSkills[SKILL].replace(VAGUE, "Mine."),
  ],
  ["it is deleted", null, 2, false],
])("--write loses nothing if, during the run, %s", async (_, text, exitCode, after) => {
  const place = await scripted((body) => {
    if (text === null) rmSync(place.path(SKILL), { force: true });
    else place.write(SKILL, text);
    return model()(body);
  });
  const result = await place.json([...OPTIMIZE, "-k", "1", "--write"]);
  expect(result).toMatchObject({ exitCode, verdict: "improved", written: exitCode === 0 });
  expect(place.has(SKILL) && place.read(SKILL)).toBe(after);
  expect(place.read(`runs/${result.id}/description.patch`)).toContain(GOOD);
});

test.each(["anthropic", "openai"])("a reply without end from %s is a failed trial", async (agent) => {
  const flood = { body: " ".repeat(21_000_000) };
  const place = await scripted((body) => (body ? flood : { status: 404, body: "" }), {
    [CASES]: [{ query: "rye", should_trigger: true }],
  });
  const flags = ["--agent", agent, "--model", "m", "--base-url", place.url, "--max-trials", "1", "-k", "1"];
  const { exitCode, id } = await place.json([...EVAL.slice(0, 3), ...flags]);
  expect([exitCode, place.read(`runs/${id}/trials.jsonl`)]).toEqual([
    3,
    expect.stringMatching(/more than 20000000 bytes|max(imum)? size/i),
  ]);
});
