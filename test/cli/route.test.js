import { expect, test } from "vitest";
import { addCase, dryRun, route } from "#src/index.js";
import { call, failure, reply, routing, say, scripted } from "../support/anthropic.js";
import { MODEL_ENV, unreachable } from "../support/embedding-model.js";
import { filesUnder, project } from "../support/project.js";
import { CASES, KEYWORDS, skillText, twoSkills, WORD_AGENT, wordAgent } from "../support/two-skills.js";

const ANTHROPIC = ["--agent", "anthropic", "--concurrency", "1"];
const flat = (text) => text.replace(/\s+/g, " ");
const skillAt = (folder, name, description) => ({
  [`${folder}/${name}/SKILL.md`]: skillText({ name, description }),
});
const stepsIn = (stdout) => stdout.replace(/\\\n/g, "").match(/^ {2}triggerfit .*/gm);

/** Each trial gets the next of `firstReplies`, and then ends its answer. */
function inTurn(...firstReplies) {
  let trials = 0;
  return (body) =>
    reply(body, body.messages.length > 1 ? [say("Done.")] : [firstReplies[trials++ % firstReplies.length]]);
}

test("says which skill loads, how often, and what the agent did instead, and saves nothing", async () => {
  const load = call("Skill", { skill: "baking" });
  const { run, json, dir } = await scripted(inTurn(load, call("Write", { file_path: "loaf.md" }), load));
  const before = filesUnder(dir);
  const { stdout, exitCode } = await run(["route", "a loaf", ...ANTHROPIC]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/billed to.*\nbaking loaded in 2 of 3 trials\.\n/s);
  expect(stdout).toContain("baking: skills/baking/SKILL.md");
  expect(stdout).toContain("1 trial: Write: loaf.md → started the work itself");
  expect(await json(["route", "a loaf", ...ANTHROPIC, "--skill", "baking"])).toMatchObject({
    kind: "route",
    query: "a loaf",
    skill: "baking",
    loaded: ["baking"],
    trials: [["baking"], [], ["baking"]],
    endedBy: ["load", "started-work", "load"],
    ranking: null,
    usage: { trials: 3, cached: 0 },
  });
  expect(filesUnder(dir)).toEqual(before);
});

test("with --skill, the answer is about that skill, and names the one that took its request", async () => {
  const { run } = await scripted(routing);
  const { stdout } = await run(["route", "broth", ...ANTHROPIC, "--skill", "baking"]);
  expect(stdout).toContain("baking did not load in any of 3 trials. soups loaded in 3 of 3 trials.");
  expect(stdout).toContain("a case that baking should load for");
});

test("a failed trial is never counted as no load", async () => {
  const refusing = await scripted(() => failure(404, "No such model."));
  const { stdout, stderr, exitCode } = await refusing.run(["route", "bread", ...ANTHROPIC]);
  expect([exitCode, stdout.includes("No skill loaded")]).toEqual([3, false]);
  expect(stdout).toContain("No result");
  expect(flat(stderr)).toContain("No such model");
  expect(await refusing.json(["route", "bread", ...ANTHROPIC])).toMatchObject({
    status: "failed",
    trials: [],
    unscored: 3,
  });

  const { json } = project({
    ...twoSkills,
    "agent.sh": `grep -q '"run":1' && exit 1; echo '{"loaded": ["baking"]}'`,
  });
  const result = await json(["route", "bread", "--agent", "command", "--agent-command", "sh agent.sh"]);
  expect(result).toMatchObject({ exitCode: 0, trials: [["baking"], ["baking"]], unscored: 1 });
  expect(result.warnings.join()).toContain("Failures are never scored");
});

test("limits, the config file and --dry-run hold as in eval", async () => {
  const config = { "triggerfit.config.json": { agent: "anthropic", runs: 5 } };
  const { json, requests } = await scripted(routing, config);
  expect(await json(["route", "bread", "--dry-run"])).toMatchObject({ plan: { likelyTrials: 5 } });
  expect(requests).toEqual([]);
  expect(await json(["route", "bread", "--max-trials", "2"])).toMatchObject({
    exitCode: 3,
    stoppedBy: "budget",
    trials: [["baking"], ["baking"]],
  });
  const { runs } = await json(["route", "bread", "--max-trials", "7", "--model", "a", "--model", "b"]);
  expect(runs.map(({ trials }) => trials.length)).toEqual([5, 2]);
});

test("offers every collection, or with --skill that skill's own", async () => {
  const { json, run } = project({
    ...twoSkills,
    ...skillAt("tools/skills", "taps", "Mends taps."),
    ...skillAt("tools/skills", "soups", "Sells soups."),
  });
  const ask = (...more) => json(["route", "taps", ...WORD_AGENT, ...more]);
  const all = await ask();
  expect([all.offered, all.loaded]).toEqual([["baking", "soups", "taps"], ["taps"]]);
  expect(all.warnings.join()).toContain("tools/skills/soups/SKILL.md is not offered");
  expect((await ask("--skill", "baking")).offered).toEqual(["baking", "soups"]);
  const rest = await ask("--exclude", "baking");
  expect([rest.offered, rest.warnings.join().includes("changes nothing")]).toEqual([
    ["soups", "taps"],
    false,
  ]);
  expect((await run(["route", " "])).exitCode).toBe(2);
});

test("on local it shows the ranking with the bar, as a preview, and warns of a skill that is not listed", async () => {
  const { run, json } = project({
    ...twoSkills,
    "skills/rye/SKILL.md": "---\nname: rye\ndescription: Rye bread.\ndisable-model-invocation: true\n---\n",
  });
  const { ranking, loaded } = await json(["route", "bread", ...KEYWORDS]);
  expect([loaded, ranking.map(({ name, score, bar }) => [name, score >= bar])]).toEqual([
    ["baking"],
    [
      ["baking", true],
      ["soups", false],
    ],
  ]);
  const { stdout, stderr } = await run(["route", "taps", ...KEYWORDS, "--skill", "rye"]);
  expect(stdout).toMatch(/^rye did not load\. Nor did any other skill\.\nThis is a preview/);
  expect(stdout).toMatch(/Bar for loading\n +1\. baking +0\.00 +0\.20/);
  expect(stdout).toContain("No description is near enough");
  expect(flat(stderr)).toContain("disable-model-invocation");
});

test("it warns of a skill that loads in a trial, though the user's own program does not list it", async () => {
  const { json } = project(skillAt(".claude/skills/kitchen", "baking", "Bakes bread."));
  for (const more of [[], ["--skill", "baking"]]) {
    const { loaded, warnings } = await json(["route", "bread", ...WORD_AGENT, ...more]);
    expect([loaded, warnings]).toEqual([["baking"], [expect.stringContaining("category folder")]]);
  }
});

test.skipIf(unreachable)(
  "in a large collection it scores the likeliest skills as eval would, also by name alone",
  async () => {
    const fillers = Array.from({ length: 18 }, (_, at) =>
      skillAt("skills", `form-${at}`, `Files tax ${at}.`),
    );
    const { json } = project(Object.assign(skillAt("skills", "violin", "Violin lessons."), ...fillers));
    const ask = (...more) => json(["route", "teach me the fiddle", ...more], { env: MODEL_ENV });
    const [quick, whole] = [await ask(), await ask("--exhaustive")];
    expect([quick.unranked, whole.unranked, whole.ranking.length]).toEqual([13, 0, 19]);
    expect([quick.ranking[0].name, quick.ranking[0].score]).toEqual(["violin", whole.ranking[0].score]);
    const left = whole.ranking.find(({ name }) => !quick.ranking.some((one) => one.name === name));
    expect((await ask("--skill", left.name)).ranking).toContainEqual(left);
  },
);

test.each([
  ['--it\'s "$HOME" `id` \\ ; bread', '--it\'s "$HOME" `id` \\ ; bread'],
  ["bread\nfor  two", "bread for  two"],
])("the commands that it ends with keep %j as a case", async (request, kept) => {
  for (const [index, shouldTrigger] of [true, false].entries()) {
    const { run, shell, read } = project(twoSkills);
    const { stdout } = await run(["route", ...KEYWORDS, "--", request]);
    expect((await shell(stepsIn(stdout)[index])).exitCode).toBe(0);
    expect(JSON.parse(read(CASES)).at(-1)).toEqual({ query: kept, should_trigger: shouldTrigger });
  }
});

test("cases add --request starts a case file, adds a case once, and refuses the opposite label", async () => {
  const { json } = project(twoSkills);
  const add = (...more) => json(["cases", "add", "--request", "Miso, please", ...more]);
  expect(await add("--skill", "soups")).toMatchObject({
    added: 1,
    path: "evals/skills/soups/triggers.json",
  });
  expect(await add("--skill", "soups")).toMatchObject({ added: 0, exitCode: 0 });
  expect((await add("--skill", "soups", "--negative")).error).toMatch(/triggers.json:2: .* should load/);
  expect((await add()).error).toContain("Name a skill");
  expect((await add("some-run")).error).toContain("either a run or --request");
  expect((await json(["cases", "add", "--negative"])).error).toContain("need --request");
  const { skills } = await json(["cases", "list", "--skill", "soups"]);
  expect(skills[0].cases).toMatchObject([
    { query: "Miso, please", shouldTrigger: true, modelLabelled: false },
  ]);
});

test("the library routes, prices and keeps a request", async () => {
  const { dir } = project(twoSkills);
  const options = { dir, query: "broth", agent: wordAgent, runs: 2 };
  expect(await route(options)).toMatchObject({
    kind: "route",
    loaded: ["soups"],
    trials: [["soups"], ["soups"]],
  });
  expect((await dryRun(route, options)).plan.likelyTrials).toBe(2);
  await expect(route({ ...options, query: "" })).rejects.toThrow("options.query");
  expect(await addCase({ dir, skill: "baking", query: "broth", shouldTrigger: false })).toMatchObject({
    path: CASES,
  });
});

test.each([
  [["route", "bake", "some", "bread"], "Put it in quotes"],
  [["route", "- bake some bread"], 'after "--"'],
  [["cases", "add", "Bake some bread"], "--request"],
])("%j is refused with the cure", async (args, cure) => {
  expect(await project(twoSkills).json(args)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(cure),
  });
});

test("a request is warned of if it calls a skill by name, and not for its apostrophes", async () => {
  const { json } = project(twoSkills);
  const warningsOn = async (request) =>
    (await json(["route", request, "--model", "keywords"])).warnings.slice(0, -1);
  expect(await warningsOn("/baking rye")).toEqual([expect.stringContaining("tests no description")]);
  expect(await warningsOn("It's Bob's visa form, fill it!")).toEqual([]);
});
