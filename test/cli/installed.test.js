import { expect, test } from "vitest";
import { evaluate, evaluateAll, loadSkill, route } from "#src/index.js";
import { routing, scripted } from "../support/anthropic.js";
import { exactProblems } from "../support/output-schema.js";
import { filesUnder, project, repository } from "../support/project.js";
import {
  GOOD,
  KEYWORDS,
  SKILL,
  skillText,
  twoSkills,
  VAGUE,
  WORD_AGENT,
  wordAgent,
} from "../support/two-skills.js";

const INSTALLED = ["--skill", "baking", "--installed", ...WORD_AGENT];
const flat = (text) => text.replace(/\\\n/g, "").replace(/\s+/g, " ");
const skillAt = (folder, name, description) => ({
  [`${folder}/${name}/SKILL.md`]: skillText({ name, description }),
});
const personal = (name, description) => skillAt("../home/.claude/skills", name, description);
const overrides = (skillOverrides) => ({ ".claude/settings.json": { skillOverrides } });
const namesIn = ({ installed }) => installed.skills.map(({ name }) => name);

/** It takes the eight requests about sourdough, which the vague description of baking misses. */
const RIVAL = personal("starter", "Feeds sourdough.");
const rivalIn = ({ path }) => path("../home/.claude/skills/starter/SKILL.md");

/** `plugins` gives each plugin's skills, as names with descriptions. */
function installPlugins({ write, path }, plugins) {
  const records = {};
  for (const [plugin, skills] of Object.entries(plugins)) {
    const root = `../home/.claude/plugins/cache/shop/${plugin}/1.0.0`;
    write(`${root}/.claude-plugin/plugin.json`, { name: plugin });
    for (const [name, description] of Object.entries(skills))
      write(`${root}/skills/${name}/SKILL.md`, skillText({ name, description }));
    records[`${plugin}@shop`] = [{ scope: "user", installPath: path(root) }];
  }
  write("../home/.claude/plugins/installed_plugins.json", { version: 2, plugins: records });
  write("../home/.claude/settings.json", {
    enabledPlugins: Object.fromEntries(Object.keys(records).map((id) => [id, true])),
  });
}

test("eval names the rival that took a request, and where it lives, in every format", async () => {
  const place = project({ ...twoSkills, ...RIVAL });
  const { run, json } = place;
  const home = filesUnder(place.path("../home"));
  const { stdout, stderr } = await run(["eval", ...INSTALLED]);
  expect(flat(stderr)).toContain("Also offering 1 skill that Claude Code has installed: 1 personal.");
  expect(flat(stdout)).toContain(`starter took 8 requests. It is a personal skill: ${rivalIn(place)}`);
  expect(flat(stdout)).toMatch(/triggerfit optimize .*--installed/);

  const { exitCode, ...saved } = await json(["report"]);
  expect([exitCode, exactProblems(saved, "eval")]).toEqual([0, []]);
  expect(saved.installed).toEqual({
    program: "claude",
    skills: [{ name: "starter", scope: "personal", plugin: null, path: rivalIn(place) }],
  });
  expect(saved.takings).toContainEqual({ owner: "baking", taker: "starter", requests: 8 });
  for (const format of ["markdown", "html"]) {
    const page = (await run(["report", "--format", format])).stdout.replaceAll("\\", "");
    expect(page).toMatch(/Installed skills that took requests.*a personal skill.*skills\/starter\/SKILL/s);
  }
  expect(filesUnder(place.path("../home"))).toEqual(home);

  const plain = await json(["eval", "--skill", "baking", ...WORD_AGENT]);
  expect([plain.installed, plain.skills[0].siblings, plain.usage.cached]).toEqual([undefined, ["soups"], 0]);
});

test("route names it too, also in a project that has no skill", async () => {
  const place = project(RIVAL);
  const { stdout, exitCode } = await place.run(["route", "sourdough", "--installed", ...KEYWORDS]);
  expect([exitCode, stdout.split("\n")[0]]).toEqual([0, "starter loaded."]);
  expect(flat(stdout)).toContain(`starter, a personal skill: ${rivalIn(place)}`);
  expect(stdout).not.toContain("cases add");
  expect((await project().json(["route", "sourdough", "--installed"])).error).toContain("no skill to offer");
});

test("it takes every scope, and leaves out what is hidden, broken, excluded or the author's own", async () => {
  const place = project({
    ...twoSkills,
    ...RIVAL,
    ...personal("baking", "An older text."),
    ...personal("soups", "Simmers broth."),
    ...personal("unwanted", "Nothing."),
    ...skillAt("../home/.claude/skills/kitchen", "too-deep", "Nothing."),
    ...skillAt("../home/.claude/skills/synced/account", "pdf", "Reads PDFs."),
    ...skillAt(".claude/skills", "house", "House rules."),
    "../home/.claude/skills/broken/SKILL.md": "No frontmatter.",
    "../home/.claude/skills/manual/SKILL.md": "---\ndescription: x\ndisable-model-invocation: true\n---\n",
    "../home/.claude/skills/sloppy/SKILL.md": "\uFEFF---\nname: Sloppy Name\ndescription: a: b #c\n---\n",
    "../home/.claude/skills/starter/evals/triggers.json": "[{",
  });
  installPlugins(place, { one: { review: "Reviews.", baking: "Bakes clay." }, two: { review: "Rates." } });
  const result = await place.json(["eval", ...INSTALLED, "--exclude", "unwanted"]);
  expect(result.installed.skills.map(({ name, scope, plugin }) => [name, scope, plugin])).toEqual([
    ["Sloppy Name", "personal", null],
    ["starter", "personal", null],
    ["pdf", "synced", "anthropic-skills"],
    ["house", "project", null],
    ["one:baking", "plugin", "one"],
    ["one:review", "plugin", "one"],
    ["two:review", "plugin", "two"],
  ]);
  expect([result.exitCode, result.skills[0].description]).toEqual([0, VAGUE]);
  const warnings = result.warnings.join("\n");
  expect(warnings).toContain("An installed copy of baking has another description");
  expect(warnings).not.toMatch(/copy of soups|sloppy|broken|triggers\.json|changes nothing/);
});

test("an agent that is no program takes the skills of the first program that has any", async () => {
  const { json, write } = project({
    ...twoSkills,
    ...skillAt(".claude/skills", "house", "House rules."),
    ...skillAt("../home/.agents/skills", "oven", "Heats."),
  });
  const installed = async () => {
    const result = await json(["route", "bread", ...INSTALLED]);
    return [result.installed.program, ...namesIn(result)];
  };
  expect(await installed()).toEqual(["codex", "oven"]);
  write(...Object.entries(RIVAL)[0]);
  expect(await installed()).toEqual(["claude", "starter", "house"]);
});

test("optimize --all --write rewrites only the author's skills", async () => {
  const place = project({
    ...twoSkills,
    ...RIVAL,
    "../home/.claude/skills/starter/evals/triggers.json": [{ query: "levain", should_trigger: true }],
  });
  const home = filesUnder(place.path("../home"));
  const result = await place.json(["optimize", "--all", "--installed", "--write", ...WORD_AGENT]);
  expect(result.skills.map(({ skill, siblings }) => [skill, siblings])).toEqual([
    ["baking", ["soups", "starter"]],
  ]);
  expect([result.written, result.skipped.map(({ skill }) => skill)]).toEqual([true, []]);
  expect(filesUnder(place.path("../home"))).toEqual(home);
});

test("skillOverrides remove a skill or its description, but only with --installed", async () => {
  const { json, write, requests } = await scripted(routing, {
    ...RIVAL,
    ...personal("oven", "Heats."),
    ...overrides({ soups: "name-only", starter: "name-only", oven: "user-invocable-only" }),
  });
  const EVAL = ["eval", "--skill", "baking", "--agent", "anthropic", "-k", "1"];
  const listing = () => requests.at(-1).body.system.at(-1).text.split("\n").slice(2);
  await json(EVAL);
  expect(listing()).toEqual([`- baking: ${VAGUE}`, "- soups: Simmers broth."]);
  const { warnings } = await json([...EVAL, "--installed"]);
  expect([listing(), warnings]).toEqual([[`- baking: ${VAGUE}`, "- soups", "- starter"], []]);

  write(".claude/settings.json", { skillOverrides: { soups: "off", starter: "off", oven: "off" } });
  expect((await json([...EVAL, "--installed"])).usage.cached).toBe(0);
  expect(listing()).toEqual([`- baking: ${VAGUE}`]);
});

test.each([
  ["local", KEYWORDS, "off", "does not list baking"],
  ["a command", WORD_AGENT, "name-only", "lists baking without its description"],
])(
  "on %s, an override of the skill under test warns in eval, and stops optimize",
  async (_, agent, value, what) => {
    const { json } = project({ ...twoSkills, ...overrides({ baking: value }) });
    const args = ["--skill", "baking", "--installed", ...agent];
    const cause = new RegExp(
      `${what}\\. \\.claude/settings\\.json:3: "skillOverrides" sets baking to "${value}"`,
    );
    const { skills, warnings } = await json(["eval", ...args]);
    expect([skills[0].score.recall, warnings.join()]).toEqual([0, expect.stringMatching(cause)]);
    expect(await json(["optimize", ...args])).toMatchObject({
      exitCode: 2,
      error: expect.stringMatching(cause),
    });
  },
);

test("a resumed run keeps the rivals and the overrides that it began with", async () => {
  const { json, write } = project({ ...twoSkills, ...RIVAL, ...overrides({ soups: "off" }) });
  const whole = await json(["eval", ...INSTALLED, "--no-cache"]);
  expect((await json(["eval", ...INSTALLED, "--no-cache", "--max-trials", "3"])).status).toBe("partial");
  write(".claude/settings.json", { skillOverrides: { starter: "off" } });
  const resumed = await json(["resume", "--max-trials", "100"]);
  expect([resumed.status, resumed.installed, resumed.skills]).toEqual([
    "complete",
    whole.installed,
    whole.skills,
  ]);
});

test("a baseline with other installed skills gets a warning", async () => {
  const { json, write } = project({ ...twoSkills, ...RIVAL });
  const { id } = await json(["eval", ...INSTALLED]);
  const warningsOf = async (...args) => (await json(["eval", ...args, "--baseline", id])).warnings.join();
  expect(await warningsOf(...INSTALLED)).not.toContain("baseline");
  expect(await warningsOf(...WORD_AGENT)).toContain(
    "The baseline was made with --installed, and this run is not",
  );
  write(...Object.entries(personal("oven", "Heats."))[0]);
  expect(await warningsOf(...INSTALLED)).toContain("differ in these installed skills: oven.");
});

test("compare --against offers both states the same rivals, and no installed copy of a removed skill", async () => {
  const place = await repository(
    project({ ...twoSkills, ...RIVAL, ...personal("soups", "Simmers broth."), ".gitignore": "runs\n" }),
  );
  place.write(SKILL, skillText({ name: "baking", description: GOOD }));
  await place.git("rm", "-r", "skills/soups");
  const result = await place.json(["compare", "--against", "HEAD", ...INSTALLED]);
  const sourdough = ({ cases }) => cases.find(({ query }) => query.startsWith("sourdough")).trials[0];
  expect([namesIn(result), ...result.arms.map(sourdough)]).toEqual([
    ["starter"],
    ["starter"],
    ["baking", "starter"],
  ]);
});

test("the config file can ask for it, and printed commands carry the flag only where it exists", async () => {
  const { json, run } = project({ ...twoSkills, ...RIVAL, "triggerfit.config.json": { installed: true } });
  expect(namesIn(await json(["eval", ...WORD_AGENT]))).toEqual(["starter"]);
  const { stdout } = await run(["eval", ...WORD_AGENT, "--no-installed"]);
  expect([stdout.includes("starter"), flat(stdout).includes("--no-installed")]).toEqual([false, true]);
  const { error } = await json(["eval", "--skill", "soups"]);
  expect([error.includes("cases generate"), error.includes("--installed")]).toEqual([true, false]);
  expect((await run(["lint"])).stdout).not.toContain("--installed");
});

test("the library takes installed, in loadSkill or in a run", async () => {
  const { dir, env } = project({ ...twoSkills, ...RIVAL });
  const options = { agent: wordAgent, runs: 1 };
  const loaded = await loadSkill("baking", { dir, env, installed: true });
  expect(loaded.siblings.map(({ name, installed }) => [name, installed?.scope])).toEqual([
    ["soups", undefined],
    ["starter", "personal"],
  ]);
  const plain = await loadSkill("baking", { dir, env });
  const results = [
    await evaluate({ ...loaded, ...options, env: { HOME: dir } }),
    await evaluate({ ...plain, ...options, env, installed: true }),
    await evaluateAll({ dir, ...options, env, installed: true }),
    await route({ dir, query: "sourdough", ...options, env, installed: true }),
  ];
  expect(results.map(namesIn)).toEqual(results.map(() => ["starter"]));
  expect((await evaluate({ ...loaded, ...options, installed: false })).skills[0].siblings).toEqual(["soups"]);
});

test("lint and route take a personal skill by its name, and optimize only by its path", async () => {
  const place = project({ ...twoSkills, ...RIVAL });
  const named = ["--skill", "starter"];
  expect(await place.json(["lint", ...named])).toMatchObject({ exitCode: 0, checked: 1 });
  expect(await place.json(["route", "Feeds sourdough", ...named, ...KEYWORDS])).toMatchObject({
    loaded: ["starter"],
  });
  expect(await place.json(["optimize", ...named, "--installed", "--write", ...KEYWORDS])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(`give its path: --skill ${rivalIn(place)}`),
  });
});

test("an agent that is no program gets the skills of the program that reads the project's", async () => {
  const { json } = project({
    ...skillAt(".github/skills", "baking", VAGUE),
    ...skillAt("../home/.copilot/skills", "starter", "Feeds sourdough."),
    ...personal("unrelated", "Mends bicycles."),
  });
  const result = await json(["route", "Feeds sourdough", "--installed", ...KEYWORDS]);
  expect([result.installed.program, result.loaded]).toEqual(["copilot", ["starter"]]);
});
