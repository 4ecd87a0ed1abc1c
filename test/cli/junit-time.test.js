// JUnit's time is what the run recorded, or absent.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { threeSkills } from "../support/three-skills.js";
import { WORD_AGENT } from "../support/two-skills.js";

const seconds = (ms) => (ms / 1000).toFixed(3);

async function timesOf({ run }, ...ids) {
  const { stdout } = await run(["report", ...ids, "--format", "junit"]);
  return [...stdout.matchAll(/<(\w+) [^>]* time="(.*?)"/g)].map(([, element, time]) => [element, time]);
}

test("a run's time is on the report, and on its suite if it has only one", async () => {
  const place = project(threeSkills);
  const one = await place.json(["eval", "--skill", "baking", "--min-f1", "0.1", ...WORD_AGENT]);
  expect(one.durationMs).toBeGreaterThan(0);
  expect(Date.parse(one.startedAt) + one.durationMs).toBeLessThanOrEqual(Date.now());
  expect(await timesOf(place)).toEqual([
    ["testsuites", seconds(one.durationMs)],
    ["testsuite", seconds(one.durationMs)],
  ]);
  const all = await place.json(["eval", ...WORD_AGENT]);
  expect(await timesOf(place)).toEqual([["testsuites", seconds(all.durationMs)]]);
  expect((await timesOf(place, one.id, all.id))[0][1]).toBe(seconds(one.durationMs + all.durationMs));
});

test("the times of shards are summed", async () => {
  const place = project(threeSkills);
  const first = await place.json(["eval", "--shard", "1/2", ...WORD_AGENT]);
  const second = await place.json(["eval", "--shard", "2/2", ...WORD_AGENT]);
  expect(await timesOf(place)).toEqual([["testsuites", seconds(first.durationMs + second.durationMs)]]);
});

test("resume adds to the time, which is unknown if the run saved no result", async () => {
  const place = project(threeSkills);
  const { id } = await place.json(["eval", "--max-trials", "5", ...WORD_AGENT]);
  const record = `runs/${id}/run.json`;
  place.write(record, { ...JSON.parse(place.read(record)), durationMs: 1e9 });
  expect((await place.json(["resume", "--max-trials", "500"])).durationMs).toBeGreaterThan(1e9);
  rmSync(place.path(record));
  expect((await place.json(["resume", id, "--max-trials", "500"])).status).toBe("complete");
  expect(await timesOf(place)).toEqual([]);
});
