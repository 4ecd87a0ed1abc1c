import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { BIN } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { skill } from "../../support/real-listing.js";

test("a skill in one program's folder is a problem for another only if that one is named", async () => {
  const files = {
    ".claude/skills/own/SKILL.md": skill("own"),
    ".claude/skills/both/SKILL.md": skill("both", "For Claude Code."),
    ".agents/skills/both/SKILL.md": skill("both", "For the others."),
  };
  const { plain, env, path, json } = await withProgram(["claude", "codex"], () => ({}), { files });
  mkdirSync(path("../bin"));
  for (const name of ["claude", "codex"]) symlinkSync(`${BIN}/${name}`, path(`../bin/${name}`));
  symlinkSync(process.execPath, path("../bin/node"));
  const args = ["doctor", "--exclude", "baking", "--exclude", "soups"];
  const found = await plain.json(args, { env: { ...env, PATH: path("../bin") } });
  const states = ({ skills }) => skills.map(({ path: file, visibility }) => `${file} ${visibility}`);
  expect([found.exitCode, ...found.agents.map(states)]).toEqual([
    0,
    [".claude/skills/both/SKILL.md shown", ".claude/skills/own/SKILL.md shown"],
    [".agents/skills/both/SKILL.md shown", ".claude/skills/own/SKILL.md hidden"],
  ]);
  expect((await json(args)).agents.map(({ problems }) => problems)).toEqual([
    [],
    ["Not shown as written: own."],
  ]);
});

test("on an agent that is no program, it says which program would not list a skill", async () => {
  const files = { ".claude/skills/group/deep/SKILL.md": skill("deep") };
  const { plain } = await withProgram([], () => ({}), { files });
  expect(
    (await plain.json(["doctor", "--agent", "local", "--skill", "deep"])).agents[0].skills,
  ).toMatchObject([
    { installed: null, advice: [expect.stringMatching(/does not reach Claude Code.*category folder/)] },
  ]);
});
