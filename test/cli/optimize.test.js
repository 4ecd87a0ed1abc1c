import { chmodSync, lstatSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project } from "../support/project.js";
import {
  CASES,
  GOOD,
  KEYWORDS,
  SKILL,
  skill,
  skillText,
  twoSkills,
  VAGUE,
  WORD_AGENT,
} from "../support/two-skills.js";

const OPTIMIZE = ["optimize", "--skill", "baking", "--candidates", "good.json", ...KEYWORDS];
const REWRITTEN = skillText({ ...skill, description: GOOD });
const NOTICE =
  /This is a preview on the local\s+agent,.*\nTo check it on Claude Code.*\n {2}triggerfit compare --agent claude /s;

describe("optimize", () => {
  test("with --verbose shows the plan, the rounds and the cases that changed, and leaves SKILL.md alone", async () => {
    const { run, read } = project(twoSkills);
    const { stdout, stderr, exitCode } = await run([...OPTIMIZE, "--verbose"]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /siblings +soups.*12 train, 8 validation.*at most \d+.*Round 1.*kept: .*Verdict: improved.*Old .*New .*Precision.*Recall.*F1.*False-trigger rate.*fixed +sourdough/s,
    );
    expect(stdout).toMatch(NOTICE);
    expect(stdout).not.toContain("\u001b");
    expect(stderr).toContain("round 1, train");
    expect(read(SKILL)).toBe(twoSkills[SKILL]);
  });

  test("doubts no label for what only the local agent gets wrong", async () => {
    const unreachable = { query: "focaccia for the neighbours", should_trigger: true, split: "train" };
    const { json } = project({ ...twoSkills, [CASES]: [...twoSkills[CASES], unreachable] });
    const { neverRight, warnings } = await json(OPTIMIZE);
    expect(neverRight.map(({ query }) => query)).toEqual([unreachable.query]);
    expect(warnings.join()).not.toMatch(/mislabelled|unaided/);
  });

  test("a run that was saved without a tie rule resumes under the earlier one", async () => {
    const longer = `${GOOD} It is good at that.`;
    const { json, read, write, path } = project({ ...twoSkills, "good.json": [longer, GOOD] });
    const { id, best } = await json([...OPTIMIZE, "--rounds", "1"]);
    const resumed = async () => {
      rmSync(path(`runs/${id}/run.json`));
      return (await json(["resume", id])).best.description;
    };
    expect([best.description, await resumed()]).toEqual([GOOD, GOOD]);
    const job = JSON.parse(read(`runs/${id}/job.json`));
    write(`runs/${id}/job.json`, { ...job, task: { ...job.task, tieBreak: undefined } });
    expect(await resumed()).toBe(longer);
  });

  test("saves the document that it prints, and every trial", async () => {
    const { json, read } = project(twoSkills);
    const { exitCode, written, ...document } = await json(OPTIMIZE);
    expect(document).toMatchObject({
      schemaVersion: 1,
      kind: "optimize",
      rehearsal: true,
      agent: { name: "local" },
    });
    expect(JSON.parse(read(`runs/${document.id}/run.json`))).toMatchObject(document);
    expect(read(`runs/${document.id}/trials.jsonl`).trim().split("\n")).toHaveLength(document.usage.trials);
    expect([exitCode, written, read("runs/.gitignore")]).toEqual([0, false, "*\n"]);
  });

  test.each([
    ["plain", "skills", (text) => text],
    ["CRLF and a BOM", "skills", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["no last newline", "skills", (text) => text.trimEnd()],
    ["an awkward path", 'my "技能" b/skills', (text) => text],
  ])("git apply and --write give the same bytes: %s", async (_, folder, saved) => {
    const path = `${folder}/baking/SKILL.md`;
    const { json, git, read, write } = project({
      [path]: saved(twoSkills[SKILL]),
      [`${folder}/baking/evals/triggers.json`]: twoSkills[CASES],
      "good.json": [GOOD],
    });
    await git("init");
    const { id } = await json([...OPTIMIZE, "--dir", folder]);
    await git("apply", `runs/${id}/description.patch`);
    expect(read(path)).toBe(saved(REWRITTEN));

    write(path, saved(twoSkills[SKILL]));
    expect(await json([...OPTIMIZE, "--write"])).toMatchObject({ written: true });
    expect(read(path)).toBe(saved(REWRITTEN));
  });

  test("after npx, the next command starts with npx", async () => {
    const { stdout } = await project(twoSkills).run(OPTIMIZE, { env: { npm_command: "exec" } });
    expect(stdout).toContain("To apply it:\n  npx triggerfit apply runs/");
  });

  test("--write writes nothing when no rewrite is kept", async () => {
    const { json, read } = project({ ...twoSkills, "good.json": ["Assists with bread."] });
    expect(await json([...OPTIMIZE, "--write"])).toMatchObject({
      exitCode: 0,
      verdict: "unchanged",
      diff: "",
    });
    expect(read(SKILL)).toBe(twoSkills[SKILL]);
  });

  test("a user's agent is no preview, and gets the local proposer", async () => {
    const { json } = project(twoSkills);
    expect(
      await json(["optimize", "--skill", "baking", ...WORD_AGENT, "--proposer-model", "keywords"]),
    ).toMatchObject({
      rehearsal: false,
      proposer: { name: "local" },
      best: { description: skill.body.trim() },
    });
  });
});

describe("apply", () => {
  test("writes the latest winner, keeps other edits and the mode, and repeats the notice", async () => {
    const { run, read, write, path } = project(twoSkills);
    await run(OPTIMIZE);
    await run(["eval", ...KEYWORDS]);
    write(SKILL, `${twoSkills[SKILL]}A new line.\n`);
    chmodSync(path(SKILL), 0o640);
    expect((await run(["apply"])).stdout).toMatch(NOTICE);
    expect(read(SKILL)).toBe(`${REWRITTEN}A new line.\n`);
    expect(statSync(path(SKILL)).mode & 0o777).toBe(0o640);
    expect(await run(["apply"])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("already has"),
    });
  });

  test("refuses a description that was edited since the run", async () => {
    const { run, read, write } = project(twoSkills);
    await run(OPTIMIZE);
    const edited = twoSkills[SKILL].replace(VAGUE, "My own words.");
    write(SKILL, edited);
    expect(await run(["apply"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("edited since the run"),
    });
    expect(read(SKILL)).toBe(edited);
  });

  test("takes the winner of a compare that is named, if it met the present description", async () => {
    const { json, read, write } = project(twoSkills);
    const compare = (text) => json(["compare", "--skill", "baking", "--description", text, ...KEYWORDS]);
    expect((await json(["apply", (await compare("Assists with bread.")).id])).error).toMatch(/no clear best/);
    const { id } = await compare(GOOD);
    write(SKILL, twoSkills[SKILL].replace(VAGUE, "My own words."));
    expect((await json(["apply", id])).error).toMatch(/took no part/);
    write(SKILL, twoSkills[SKILL]);
    expect(await json(["apply", id])).toMatchObject({ exitCode: 0, path: SKILL, written: true });
    expect(read(SKILL)).toBe(REWRITTEN);
  });

  test("writes through a link", async () => {
    const { run, read, path } = project(twoSkills);
    renameSync(path(SKILL), path("real.md"));
    symlinkSync(path("real.md"), path(SKILL));
    await run([...OPTIMIZE, "--write"]);
    expect([lstatSync(path(SKILL)).isSymbolicLink(), read("real.md")]).toEqual([true, REWRITTEN]);
  });

  test("finds the skill after the project has moved", async () => {
    const { json, run, dir, read } = project(twoSkills);
    const { id } = await json(OPTIMIZE);
    renameSync(dir, `${dir}-moved`);
    await run(["apply", id], { cwd: `${dir}-moved` });
    expect(read(`../project-moved/${SKILL}`)).toBe(REWRITTEN);
  });

  test("takes an unproven leader only with --unproven", async () => {
    const pinned = twoSkills[CASES].map((row) => ({
      ...row,
      split: /^bread|taps/.test(row.query) ? "validation" : "train",
    }));
    const { json, run, read } = project({ ...twoSkills, [CASES]: pinned });
    expect((await json(OPTIMIZE)).verdict).toBe("inconclusive");
    expect(await run(["apply"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("--unproven"),
    });
    expect(read(SKILL)).toBe(twoSkills[SKILL]);
    await run(["apply", "--unproven"]);
    expect(read(SKILL)).toBe(REWRITTEN);
  });

  test.each([
    ["{", /run\.json:1: this is not valid JSON/],
    ['{"schemaVersion": 1, "kind": "optimize"}', /run\.json is damaged/],
    ['{"schemaVersion": 2}', /newer triggerfit/],
    ['{"schemaVersion": 1, "triggerfitVersion": "10.0.0", "kind": "new"}', /newer triggerfit/],
  ])("explains the record %s", async (record, message) => {
    const { run } = project({ "runs/a/run.json": record });
    expect(await run(["apply"])).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });
});
