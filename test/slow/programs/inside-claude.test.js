// The commands of the skill that we ship, as the real Claude Code runs them from its own shell.
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { quoteForShell } from "#src/util/text.js";
import { proposal } from "../../support/anthropic.js";
import { withProgram } from "../../support/programs.js";
import { ROOT } from "../../support/project.js";
import { routing } from "../../support/scripted-trials.js";
import { writeTranscript } from "../../support/transcript-rows.js";
import { GOOD, SKILL } from "../../support/two-skills.js";

const REQUEST = "Tune my skills from what I have asked before";

test("init, import, review, optimize, apply and runs all work inside Claude Code", {
  timeout: 300_000,
}, async () => {
  const printed = (name) => JSON.parse(place.read(`../${name}.json`));
  const steps = Object.entries({
    agents: () => "init --dry-run",
    init: () => "init --agent claude --max-cost-usd 50",
    imported: () => "cases import",
    asked: () => "cases review",
    listed: () => "cases review --list",
    reviewed: () => `cases review --accept ${printed("listed").waiting[0].id}`,
    optimized: () => "optimize --skill baking --no-draft -k 1 --rounds 1",
    applied: () => "apply",
    runs: () => "runs",
  });
  const script = (turn) => {
    if (!JSON.stringify(turn.body.messages[0]).includes(REQUEST))
      return turn.query.includes("should_load_but_did_not") ? { say: proposal(GOOD) } : routing(turn);
    const [name, args] = steps.shift() ?? [];
    const input = name && { command: `triggerfit ${args()} --json > ../${name}.json`, timeout: 280_000 };
    return name ? { tool: ["Bash", input] } : { say: "Done." };
  };
  const own = readFileSync(join(ROOT, "skills/triggerfit/SKILL.md"), "utf8");
  const place = await withProgram("claude", script, { home: { ".claude/skills/triggerfit/SKILL.md": own } });
  writeTranscript(place.plain, "claude", ["sourdough for a crowd", { call: "baking" }]);
  place.write(
    "../bin/triggerfit",
    `#!/bin/sh\nexec ${quoteForShell(process.execPath, join(ROOT, "bin/triggerfit.js"))} "$@"\n`,
  );
  chmodSync(place.path("../bin/triggerfit"), 0o755);

  const env = {
    ...place.plain.env,
    ...place.env,
    PATH: [place.path("../bin"), place.env.PATH].join(delimiter),
    SHELL: "/bin/bash",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
  const flags = [
    "-p",
    "--permission-mode",
    "dontAsk",
    "--add-dir",
    place.path(".."),
    "--allowedTools",
    "Bash",
  ];
  await execa("claude", flags, { cwd: place.dir, env, extendEnv: false, input: `/triggerfit ${REQUEST}` });

  expect(printed("agents").agents[0]).toMatchObject({ name: "claude", problem: null });
  expect(printed("init").config).toEqual({ agent: "claude", maxCostUsd: 50 });
  // The conversation that is still going on is read too. Its request was for a skill outside the project.
  expect(printed("imported")).toMatchObject({
    candidates: [{ query: "sourdough for a crowd", seen: "invoked" }],
    read: [{ from: "claude", conversations: 2 }, {}, {}],
  });
  expect(printed("asked").error).toContain("--list");
  expect(printed("reviewed").reviewed).toHaveLength(1);
  expect(printed("optimized")).toMatchObject({ agent: { name: "claude" }, verdict: "improved" });
  expect([printed("applied").written, place.read(SKILL).includes(GOOD)]).toEqual([true, true]);
  expect(printed("runs").runs).toMatchObject([{ command: "optimize", verdict: "improved" }]);
});
