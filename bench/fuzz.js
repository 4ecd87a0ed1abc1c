// Damages each parser's input for a time. Usage: npm run bench:fuzz -- [SECONDS_A_PARSER] [SEED]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { damaged, parsersIn } from "../test/support/fuzz.js";

/** Long enough that time which grows with the square of the input shows. */
const REPEATS = 20_000;

const [seconds = 10, seed = Date.now() % 1e6] = process.argv.slice(2).map(Number);
const dir = mkdtempSync(join(tmpdir(), "triggerfit-fuzz-"));
const brief = (text) => JSON.stringify(text.replace(/(.{1,20}?)\1{50,}/gs, "«$1…»").slice(0, 500));
console.log(`Seed ${seed}, ${seconds} s a parser`);
for (const { name, samples, read } of parsersIn(dir)) {
  const counts = { read: 0, refused: 0 };
  const crashes = new Map();
  let slowest = { ms: 0, text: "" };
  const end = Date.now() + seconds * 1000;
  for (let round = 0; Date.now() < end; round++) {
    for (const text of fc.sample(damaged(samples, round % 4 === 3 ? REPEATS : 50), {
      seed: seed + round,
      numRuns: 20,
    })) {
      const began = performance.now();
      await read(text).then(
        (outcome) => counts[outcome]++,
        (error) => crashes.set(error.stack.split("\n", 3).join("\n").slice(0, 500), text),
      );
      const ms = performance.now() - began;
      if (ms > slowest.ms) slowest = { ms, text };
    }
  }
  console.log(
    `${name}: ${counts.read} read, ${counts.refused} refused, slowest ${Math.round(slowest.ms)} ms`,
  );
  if (slowest.ms > 2000) console.log(`  slow, at ${slowest.text.length} characters: ${brief(slowest.text)}`);
  for (const [error, text] of crashes) console.log(`  ${error}\n  on ${brief(text)}`);
  if (crashes.size > 0) process.exitCode = 1;
}
rmSync(dir, { recursive: true });
