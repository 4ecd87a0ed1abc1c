// The command that a new user types, in a folder that has two SKILL.md files and nothing else.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { proposal } from "../../support/anthropic.js";
import { processesIn, withProgram } from "../../support/programs.js";
import { filesUnder } from "../../support/project.js";
import { asksForDrafts, asksForLabels, scriptedDrafter } from "../../support/scripted-drafter.js";
import { routing } from "../../support/scripted-trials.js";
import { GOOD, SKILL } from "../../support/two-skills.js";

const OPTIMIZE = ["optimize", "--skill", "baking", "--rounds", "5"];
const asksForRewrite = (query) => query.includes("should_load_but_did_not");

function answer(turn) {
  const text = scriptedDrafter(turn.query) ?? (asksForRewrite(turn.query) && proposal(GOOD));
  return text ? { say: text } : routing(turn);
}

async function bareProject(script) {
  const place = await withProgram("claude", script);
  for (const name of ["evals", "good.json"]) rmSync(place.path(name), { recursive: true });
  expect(Object.values(filesUnder(place.dir)).filter(Boolean)).toHaveLength(2);
  return place;
}

test("it gives a proven diff, and the same one if it is killed at every stage and resumed", {
  timeout: 600_000,
}, async () => {
  const clean = await bareProject(answer);
  const whole = await clean.json(OPTIMIZE);
  expect(whole).toMatchObject({
    exitCode: 0,
    verdict: "improved",
    evidence: "proven",
    best: { description: GOOD },
  });
  await clean.git("apply", `runs/${whole.id}/description.patch`);
  expect(clean.read(SKILL)).toContain(GOOD);

  const isTrialOf = (split) => (query) =>
    whole.cases.some((item) => item.split === split && item.query === query);
  const stages = [
    asksForDrafts,
    asksForLabels,
    isTrialOf("train"),
    asksForRewrite,
    isTrialOf("train"),
    asksForDrafts,
    asksForLabels,
    isTrialOf("validation"),
    asksForDrafts,
    isTrialOf("test"),
  ];
  let [child, isDying] = [null, false];
  const answered = [];
  const place = await bareProject((turn) => {
    if (!isDying && stages[0]?.(turn.query)) {
      stages.shift();
      isDying = child.kill("SIGKILL");
    }
    if (isDying) return { status: 400 };
    answered.push(turn.query);
    return answer(turn);
  });
  for (let kills = 0; kills < 10; kills++) {
    isDying = false;
    child = kills === 0 ? place.start(OPTIMIZE) : place.plain.run(["resume"], { env: place.env });
    const { signal, stdout, stderr } = await child;
    expect(signal, `It ended by itself after ${kills} kills:\n${stderr}\n${stdout}`).toBe("SIGKILL");
    await expect.poll(() => processesIn(place.tmp), { timeout: 30_000 }).toEqual([]);
  }
  isDying = false;
  const resumed = await place.plain.json(["resume"], { env: place.env });
  for (const field of ["exitCode", "evidence", "diff", "rounds", "cases", "original", "best", "drafts"])
    expect(resumed[field]).toEqual(whole[field]);
  expect(answered.filter(scriptedDrafter)).toEqual(
    clean.turns.map(({ query }) => query).filter(scriptedDrafter),
  );
});
