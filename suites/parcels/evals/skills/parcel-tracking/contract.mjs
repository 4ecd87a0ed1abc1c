// The skill's own script still does what SKILL.md says of it.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const script = join(process.env.TRIGGERFIT_SKILL_DIR, "scripts", "check-number.mjs");
const checks = [
  ["the example number is accepted", "HP1234566", 0],
  ["two swapped digits are refused", "HP1243566", 1],
];

console.log(`1..${checks.length}`);
for (const [name, number, exitCode] of checks)
  console.log(
    `${spawnSync(process.execPath, [script, number]).status === exitCode ? "ok" : "not ok"} - ${name}`,
  );
