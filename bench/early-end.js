// What ending a trial at the start of the work saves. Another build's executable can be given, to measure that one.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { PATH } from "../test/support/clis.js";
import { scriptedModel } from "../test/support/scripted-model.js";
import { check, printTable } from "./shared.js";

const EXECUTABLE = resolve(
  process.argv[2] ?? fileURLToPath(new URL("../bin/triggerfit.js", import.meta.url)),
);
const TRIALS = 12;
const CHARACTERS_A_TOKEN = 3.5;
// A reply of 16,000 tokens, at about ten times a real model's speed.
const LONG = { say: "Here it is. ", goOn: { characters: 56_000, ms: 40 }, stop: "limit" };

const base = mkdtempSync(join(tmpdir(), "triggerfit-bench-"));
mkdirSync(join(base, "skills/baking"), { recursive: true });
writeFileSync(
  join(base, "skills/baking/SKILL.md"),
  "---\nname: baking\ndescription: Bakes bread.\n---\nKnead.\n",
);
writeFileSync(join(base, "cases.json"), JSON.stringify([{ query: "Bake a loaf.", should_trigger: true }]));

async function measure(agent) {
  let asked = 0;
  const model = await scriptedModel(() => (asked++ % 3 === 0 ? { load: "baking" } : LONG));
  const env = { PATH, HOME: join(base, "home"), ANTHROPIC_API_KEY: "sk-ant-dummy" };
  const flags = ["--skill", "baking", "--cases", "cases.json", "-k", String(TRIALS), "--no-cache", "--json"];
  const { stdout, durationMs } = await execa(
    process.execPath,
    [EXECUTABLE, "eval", "--agent", agent, "--base-url", model.url, ...flags],
    { cwd: base, env, extendEnv: false, reject: false, stdin: "ignore" },
  );
  model.close();
  const { skills, usage } = JSON.parse(stdout);
  const [{ fired, runs }] = skills[0].cases;
  const tokens = Math.round(model.turns.reduce((sum, { written }) => sum + written, 0) / CHARACTERS_A_TOKEN);
  return { agent, fired, runs, attempts: usage.trials, tokens, seconds: (durationMs / 1000).toFixed(1) };
}

try {
  const rows = [];
  for (const agent of ["anthropic", "openai:small", "claude"]) rows.push(await measure(agent));
  console.log(
    `${TRIALS} trials of a model that loads a third of the time, and otherwise writes 16,000 tokens.`,
  );
  printTable(
    ["Agent", "Loaded", "Attempts", "Output tokens", "Seconds"],
    rows.map(({ agent, fired, runs, attempts, tokens, seconds }) => [
      agent,
      `${fired} of ${runs}`,
      attempts,
      tokens,
      seconds,
    ]),
  );
  for (const { agent, fired, runs, attempts } of rows)
    check(
      `${agent} measures a third, with one attempt a trial`,
      `${fired} of ${runs}`,
      3 * fired === runs && attempts === TRIALS,
    );
} finally {
  rmSync(base, { recursive: true, force: true });
}
