import fc from "fast-check";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { regressionGates } from "#src/core/gates/regression.js";
import { caseResult } from "#src/core/scoring/outcomes.js";
import { inShard } from "#src/core/scoring/shards.js";

/** Twenty cases, the first ten of them positive. */
const results = (isWrong) =>
  Array.from({ length: 20 }, (_, index) => {
    const item = { id: `c${index}`, query: `q${index}`, shouldTrigger: index < 10, expectedSkill: null };
    return caseResult(item, "s", [{ loaded: item.shouldTrigger === isWrong(index) ? [] : ["s"] }], 0.5);
  });
const breaking = (from, to) => ({
  skill: "s",
  before: results(() => false),
  after: results((index) => index >= from && index < to),
});
const failures = (changes) =>
  regressionGates(changes).flatMap(({ status, skill }) => (status === "failed" ? [skill] : []));

test("five broken cases are beyond noise, of either label, and four are not", () => {
  expect([breaking(0, 4), breaking(0, 5), breaking(10, 15)].map((change) => failures([change]))).toEqual([
    [],
    ["s"],
    ["s"],
  ]);
});

test("a small skill that stops triggering fails, and a loss within noise names its cases", () => {
  const { before, after } = breaking(7, 10);
  expect(regressionGates([{ skill: "s", before: before.slice(7), after: after.slice(7) }])).toMatchObject([
    { status: "failed" },
  ]);
  expect(regressionGates([breaking(7, 10)])).toMatchObject([{ status: "passed", cases: ["q7", "q8", "q9"] }]);
});

test("with no positive in common, a skill is not said to pass", () => {
  const { before, after } = breaking(0, 10);
  expect(regressionGates([{ skill: "s", before: before.slice(10), after }])).toMatchObject([
    { status: "skipped", detail: expect.stringContaining("on 10 of its 20 cases") },
  ]);
});

test("skills that did not change do not dilute the test", () => {
  expect(failures([breaking(0, 5), ...Array(50).fill(breaking(0, 0))])).toEqual(["s"]);
});

test("a small drop in many skills fails the collection", () => {
  expect(failures(Array(10).fill(breaking(0, 1)))).toEqual([null]);
});

test("noise alone seldom fails a collection, however many skills it has", () => {
  const random = seedrandom("noise");
  const noisy = () => results(() => random() < 0.2);
  const alarms = Array.from({ length: 100 }, () =>
    failures(Array.from({ length: 30 }, () => ({ skill: "s", before: noisy(), after: noisy() }))),
  ).filter(({ length }) => length > 0);
  expect(alarms.length).toBeLessThanOrEqual(5);
});

test("shards hold each case once, and all cases of one query together", () => {
  const queries = fc.array(fc.array(fc.string({ maxLength: 2 })), { maxLength: 4 });
  fc.assert(
    fc.property(queries, fc.integer({ min: 1, max: 6 }), (bySkill, count) => {
      const subjects = bySkill.map((list) => ({ cases: list.map((query) => ({ query })) }));
      const shards = Array.from({ length: count }, (_, index) =>
        inShard(subjects, { index: index + 1, count }).flatMap(({ cases }) =>
          cases.map(({ query }) => query),
        ),
      );
      expect(shards.flat().sort()).toEqual(bySkill.flat().sort());
      expect(shards.flatMap((shard) => [...new Set(shard)])).toHaveLength(new Set(bySkill.flat()).size);
    }),
  );
});
