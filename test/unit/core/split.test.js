import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCases } from "#src/index.js";

const suite = (positives, negatives) =>
  Array.from({ length: positives + negatives }, (_, index) => ({
    query: `case${index}`,
    shouldTrigger: index < positives,
  }));
const suites = fc.tuple(fc.nat(40), fc.nat(40)).map((sizes) => suite(...sizes));
const sizes = (sides) => Object.values(sides).map(({ length }) => length);
const sideOf = (sides, item) => Object.keys(sides).find((side) => sides[side].includes(item));

test("each case lands on one side, whatever the order of the file", () => {
  fc.assert(
    fc.property(suites, fc.integer(), (cases, seed) => {
      const sides = splitCases(cases, { seed });
      expect(
        Object.values(sides)
          .flat()
          .map(({ query }) => query)
          .sort(),
      ).toEqual(cases.map(({ query }) => query).sort());
      expect(splitCases(cases.toReversed(), { seed })).toEqual(sides);
    }),
  );
});

test("each label is shared out in proportion", () => {
  fc.assert(
    fc.property(suites, fc.integer(), fc.boolean(), (cases, seed, label) => {
      const count = (list) => list.filter(({ shouldTrigger }) => shouldTrigger === label).length;
      const sides = splitCases(cases, { seed });
      const share = sides.test.length > 0 ? 0.25 : 0.4;
      expect(Math.abs(count(sides.validation) - share * count(cases))).toBeLessThanOrEqual(0.5);
    }),
  );
});

test("there is a test split from 40 cases up", () => {
  expect(sizes(splitCases(suite(10, 10)))).toEqual([12, 8, 0]);
  expect(splitCases(suite(20, 19)).test).toEqual([]);
  expect(sizes(splitCases(suite(20, 20)))).toEqual([20, 10, 10]);
});

test("the seed changes the split", () => {
  expect(splitCases(suite(10, 10), { seed: 1 })).not.toEqual(splitCases(suite(10, 10), { seed: 2 }));
});

test("near-duplicates share a side, and an author's split stands", () => {
  const twins = ["Bake me a rye loaf for the weekend", "bake me a rye loaf for the weekend, please!"].map(
    (query) => ({
      query,
      shouldTrigger: true,
    }),
  );
  const pinned = { query: "pinned", shouldTrigger: true, split: "validation" };
  fc.assert(
    fc.property(suites, fc.integer(), (cases, seed) => {
      const sides = splitCases([...cases, ...twins, pinned], { seed });
      expect(sideOf(sides, twins[0])).toBe(sideOf(sides, twins[1]));
      expect(sideOf(sides, pinned)).toBe("validation");
    }),
  );
});

test("copies of a case count once, as in a search, and stay together", () => {
  const cases = Array.from({ length: 38 }, (_, index) => ({
    query: `case${index}`,
    shouldTrigger: index % 2 === 0,
  }));
  const once = splitCases(cases, { seed: 1 });
  const repeated = splitCases([...cases, cases[0], cases[1]], { seed: 1 });
  for (const side of ["train", "validation", "test"])
    expect([...new Set(repeated[side])]).toEqual(once[side]);
  expect(Object.values(repeated).flat()).toHaveLength(40);
});
