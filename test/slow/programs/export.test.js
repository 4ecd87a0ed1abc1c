import { rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { BIN, PATH } from "../../support/clis.js";
import { casesIn, EXPORT, layout, ROWS } from "../../support/exported-cases.js";
import { withProgram } from "../../support/programs.js";
import { scriptedDrafter } from "../../support/scripted-drafter.js";
import { scriptedModel } from "../../support/scripted-model.js";
import { CASES, twoSkills } from "../../support/two-skills.js";

test.each([
  ["a plugin", "skills", { ".claude-plugin/plugin.json": { name: "kitchen" } }],
  ["a plain skills folder", "skills", {}],
  ["a project's skills", ".claude/skills", {}],
])("cases of %s pass in the real claude plugin eval, and import back equal", async (_, home, more) => {
  const place = layout(home, more);
  const before = await casesIn(place);
  const { stdout: said } = await place.run([...EXPORT, "--format", "plugin-eval"]);
  const model = await scriptedModel(({ query, skills, turn }) => {
    const wanted = query.startsWith("bread") ? ":baking" : ":baking-soda";
    return turn === 0 ? { load: skills.find(({ name }) => name.endsWith(wanted)).name } : { say: "Done." };
  });
  onTestFinished(model.close);
  const args = /To run them:\s+claude (.* --no-publish)/.exec(said)[1].split(" ");
  const { stdout } = await execa(join(BIN, "claude"), [...args, "--trust-plugin", "--runs", "1", "--json"], {
    cwd: place.dir,
    extendEnv: false,
    stdin: "ignore",
    env: {
      PATH,
      HOME: place.path("../home"),
      TMPDIR: place.path(".."),
      ANTHROPIC_API_KEY: "sk-ant-dummy",
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
  });
  expect(JSON.parse(stdout).aggregates).toMatchObject({ casesPassed: 2, casesTotal: 2 });
  expect(new Set(model.turns.filter(({ turn }) => turn === 0).map(({ query }) => query))).toEqual(
    new Set(ROWS.map(({ query }) => query)),
  );

  expect(await casesIn(place)).toEqual(before);
  rmSync(place.path(CASES));
  expect(await casesIn(place)).toEqual(before);
  expect(await casesIn(place, "--cases", "evals/triggers")).toEqual(before);
});

test("cases generate drafts through the real Claude Code", async () => {
  const { json, read } = await withProgram("claude", ({ query }) => ({ say: scriptedDrafter(query) }));
  expect(await json(["cases", "generate", "--skill", "baking", "--count", "2"])).toMatchObject({
    exitCode: 0,
    proposer: { name: "claude" },
    warnings: [],
  });
  expect(JSON.parse(read(CASES))).toHaveLength(twoSkills[CASES].length + 2);
});
