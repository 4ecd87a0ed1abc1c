// v1-local holds runs that the first release made on `local`, and their project. They are never made anew.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project, ROOT } from "../support/project.js";
import { CASES, KEYWORDS, SKILL, skillText } from "../support/two-skills.js";

const SAVED = join(ROOT, "test/formats/v1-local");
const jsonAt = (name) => JSON.parse(readFileSync(join(SAVED, name), "utf8"));
const FILES = jsonAt("project.json.txt");
const EVAL = ["eval", "--skill", "baking"];
const FIRST = ["--model", "routing-v1:keywords"];

const loadsIn = ({ skills }) => skills[0].cases.map(({ fired }) => fired);
const releasedLoads = loadsIn(jsonAt("runs/eval/run.json"));

function released() {
  const place = project(FILES);
  cpSync(join(SAVED, "runs"), place.path("runs"), { recursive: true });
  return place;
}

test("one skill loads, or none if the match is weak", async () => {
  const rows = ["bread with broth", "sourdough", `bread ${"pots pans mugs plates ".repeat(3)}`].map(
    (query) => ({ query, should_trigger: true }),
  );
  const { json, read } = project({ ...FILES, [CASES]: rows });
  const loadedWith = async (flags) => {
    const { id } = await json([...EVAL, ...flags]);
    const trials = read(`runs/${id}/trials.jsonl`).trim().split("\n").map(JSON.parse);
    return trials.map(({ loaded }) => loaded.length).sort();
  };
  expect(await loadedWith(KEYWORDS)).toEqual([0, 1, 1]);
  expect(await loadedWith(FIRST)).toEqual([1, 1, 2]);
});

describe("what the first release saved", () => {
  test("its cache serves its routing by name, and never the new one", async () => {
    const { json } = released();
    const now = await json([...EVAL, ...KEYWORDS]);
    expect(now).toMatchObject({ routing: "v2", usage: { cached: 0 } });
    expect(loadsIn(now)).not.toEqual(releasedLoads);
    const first = await json([...EVAL, ...FIRST]);
    expect(first).toMatchObject({ routing: "v1", agent: { model: "keywords" }, usage: { trials: 0 } });
    expect(loadsIn(first)).toEqual(releasedLoads);
  });

  test("a run keeps its routing, however often it is resumed", async () => {
    const { json } = released();
    expect((await json(["resume", "eval-stopped", "--max-trials", "4"])).status).not.toBe("complete");
    const resumed = await json(["resume", "eval-stopped", "--max-trials", "20"]);
    expect([resumed.routing, loadsIn(resumed)]).toEqual(["v1", releasedLoads]);
    expect(resumed.warnings.join()).not.toContain("has changed");
  });

  test("a baseline is judged with its routing, unless another is named", async () => {
    const { json } = released();
    const baseline = ["--baseline", "eval", "--max-broken", "0", "--no-cache"];
    const held = await json([...EVAL, ...KEYWORDS, ...baseline]);
    expect([held.exitCode, held.routing, loadsIn(held)]).toEqual([0, "v1", releasedLoads]);
    expect(held.warnings.join()).toContain("Make a new baseline");
    const named = await json([...EVAL, "--model", "routing-v2:keywords", ...baseline]);
    expect([named.exitCode, named.routing]).toEqual([1, "v2"]);
    expect(named.warnings.join()).toContain("A difference may be the routing's");
  });
});

test("a new baseline keeps the new routing, and shards of two routings do not merge", async () => {
  const { json } = project(FILES);
  const { id } = await json([...EVAL, ...KEYWORDS]);
  expect(await json([...EVAL, ...KEYWORDS, "--baseline", id])).toMatchObject({ exitCode: 0, routing: "v2" });
  const one = await json([...EVAL, ...KEYWORDS, "--shard", "1/2"]);
  const other = await json([...EVAL, ...FIRST, "--shard", "2/2"]);
  expect((await json(["report", one.id, other.id])).error).toContain("not shards of one eval");
});

describe("languages", () => {
  const warnsOf = async (files) =>
    (await project({ ...FILES, ...files }).json([...EVAL, ...KEYWORDS])).warnings
      .join()
      .includes("can judge only English, and the description or the cases of baking");

  test.each([
    ["烘焙面包和酸面团。", true],
    ["パンを焼きます。", true],
    ["Печёт хлеб на закваске.", true],
    ["Backt Brot und Brötchen aus Sauerteig, wenn der Nutzer ein Rezept braucht.", true],
    ["Assa pães de fermentação natural. Use quando o usuário pedir uma receita.", true],
    ["Bakes sourdough loaves. Covers starters, proofing, scoring, crusts, ovens, hydration.", false],
    ["Bakes bread, such as бородинский, from rye and wheat.", false],
  ])("%s gets a warning: %s", async (description, expected) => {
    expect(await warnsOf({ [SKILL]: skillText({ name: "baking", description }) })).toBe(expected);
  });

  test("requests in another language get one too", async () => {
    const rows = ["испеки хлеб", "как сделать закваску"].map((query) => ({ query, should_trigger: true }));
    expect(await warnsOf({ [CASES]: rows })).toBe(true);
  });
});

describe("the held-out cases must bear a rewrite out", () => {
  const WORDS = "monday guests camping winter children picnic market lunch".split(" ");
  const pinned = (split, should_trigger, ...queries) =>
    queries.map((query) => ({ query, should_trigger, split }));
  const searched = ["train", "validation"].flatMap((split, index) => {
    const own = WORDS.slice(index * 4, index * 4 + 4);
    return [
      ...pinned(split, true, ...own.map((word) => `brioche ${word}`)),
      ...pinned(split, false, ...own.map((word) => `taps ${word}`)),
    ];
  });

  test.each([
    ["a higher F1", ["brioche gifts", "brioche travel"], "renew passport", "improved", undefined],
    [
      "no error before or after",
      ["bread gifts", "sourdough travel"],
      "renew passport",
      "improved",
      undefined,
    ],
    ["a tie", ["bread gifts", "bagel travel"], "renew passport", "inconclusive", "F1 did not rise"],
    [
      "one more false trigger",
      ["brioche gifts", "brioche travel"],
      "brioche etymology",
      "inconclusive",
      "false triggers rose from 0 to 1",
    ],
  ])("%s", async (_, positives, negative, verdict, reason) => {
    const rows = [
      ...searched,
      ...pinned("test", true, ...positives),
      ...pinned("test", false, negative, "fix plumbing"),
    ];
    const { json } = project({
      ...FILES,
      [CASES]: rows,
      "new.json": ["Bakes bread, brioche and sourdough."],
    });
    const result = await json(["optimize", "--skill", "baking", ...KEYWORDS, "--candidates", "new.json"]);
    expect([result.verdict, result.unproven?.reason]).toEqual([
      verdict,
      reason && expect.stringContaining(reason),
    ]);
  });
});
