// --installed and route, on the real programs.
import { expect, test } from "vitest";
import { withProgram } from "../../support/programs.js";
import { CASES, skillText } from "../../support/two-skills.js";

const EVAL = ["eval", "--skill", "baking", "--installed", "-k", "1"];
const skillAt = (folder, name, description, listedAs = name) => ({
  [`${folder}/${name}/SKILL.md`]: skillText({ name: listedAs, description, body: "Do it well.\n" }),
});
const oneCase = { [CASES]: [{ query: "sourdough", should_trigger: true }] };
const loads =
  (name) =>
  ({ turn }) =>
    turn === 0 ? { load: name } : { say: "Done." };
const listingIn = ({ body }) => [...JSON.stringify(body).matchAll(/\\n- ([\w:-]+?)(: |(?=\\n))/g)];

test("on Claude Code, eval and route name a personal rival, which is listed first", async () => {
  const { json, run, path, turns } = await withProgram("claude", loads("starter"), {
    files: oneCase,
    home: {
      ...skillAt(".claude/skills", "starter", "Feeds sourdough."),
      ...skillAt(".claude/skills/synced/account", "baking", "Bakes clay."),
    },
  });
  const file = path("../home/.claude/skills/starter/SKILL.md");
  const result = await json(EVAL);
  expect(result).toMatchObject({ exitCode: 0, takings: [{ owner: "baking", taker: "starter" }] });
  expect(result.installed.skills[0]).toEqual({
    name: "starter",
    scope: "personal",
    plugin: null,
    path: file,
  });
  const offered = ["starter", "baking", "soups", "anthropic-skills:baking"];
  expect(listingIn(turns[0]).flatMap(([, name]) => (offered.includes(name) ? name : []))).toEqual(offered);

  const { stdout } = await run(["route", "sourdough", "--installed", "-k", "2"]);
  expect(stdout).toContain("starter loaded in 2 of 2 trials.");
  expect(stdout.replace(/\s+/g, " ")).toContain(`starter, a personal skill: ${file}`);
});

test("over the list's budget, personal skills keep their descriptions, and route warns of the author's", async () => {
  const text = "word ".repeat(100).trim();
  const home = Array.from({ length: 80 }, (_, index) => skillAt(".claude/skills", `z${index}`, text));
  const { json } = await withProgram("claude", loads("z0"), {
    files: skillAt("skills", "baking", `Bakes. ${text}`),
    home: Object.assign({}, ...home),
  });
  const { warnings } = await json(["route", "bread", "--skill", "baking", "--installed", "--dry-run"]);
  expect(warnings).toEqual([expect.stringContaining("claude lists baking without its description")]);
});

test("route names a skill that is built into Claude Code", async () => {
  const { json } = await withProgram("claude", loads("init"));
  expect(await json(["route", "set this up", "-k", "1"])).toMatchObject({
    loaded: ["claude:init"],
    skills: [{ builtIn: true, path: null }],
  });
});

test("trials follow the project's skillOverrides and model, which a resumed run keeps", async () => {
  const settings = { model: "claude-haiku-4-5", skillOverrides: { soups: "name-only", init: "off" } };
  const { json, plain, env, turns, write } = await withProgram("claude", () => ({ say: "Done." }), {
    files: { ...oneCase, ".claude/settings.json": settings },
  });
  const lastSeen = () => {
    const entries = new Map(listingIn(turns.at(-1)).map(([, name, more]) => [name, Boolean(more)]));
    return [turns.at(-1).body.model, entries.get("soups"), entries.get("init")];
  };
  expect((await json([...EVAL, "-k", "2", "--max-trials", "1"])).status).toBe("partial");
  expect(lastSeen()).toEqual(["claude-haiku-4-5", false, undefined]);

  write(".claude/settings.json", { model: "claude-haiku-4-5" });
  const resumed = await plain.json(["resume", "--max-trials", "9"], { env });
  expect([resumed.status, turns.length]).toEqual(["complete", 2]);
  expect(lastSeen()).toEqual(["claude-haiku-4-5", false, undefined]);

  expect((await json(EVAL)).usage.cached).toBe(0);
  expect(lastSeen()).toEqual(["claude-haiku-4-5", true, true]);
  await json([...EVAL, "--model", "claude-sonnet-5-6"]);
  expect(lastSeen()[0]).toBe("claude-sonnet-5-6");
  await json(EVAL, { ANTHROPIC_MODEL: "claude-opus-5-6" });
  expect(lastSeen()[0]).toBe("claude-opus-5-6");
});

test("each program is offered its own skills, also one whose folder has the name of the author's", async () => {
  const { json } = await withProgram(["claude", "codex"], () => ({ say: "Done." }), {
    files: oneCase,
    home: {
      ...skillAt(".claude/skills", "starter", "Feeds sourdough."),
      ...skillAt(".agents/skills", "baking", "Heats ovens.", "oven"),
    },
  });
  const { runs, exitCode } = await json(EVAL);
  expect([exitCode, ...runs.map(({ skills }) => skills[0].siblings)]).toEqual([
    0,
    ["soups", "starter"],
    ["soups", "oven"],
  ]);
});
