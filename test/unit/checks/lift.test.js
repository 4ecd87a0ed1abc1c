import fc from "fast-check";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { liftOverCases, liftOverTrials, mean } from "#src/checks/lift.js";

const marks = (passed, runs) => Array.from({ length: runs }, (_, index) => Number(index < passed));
const scores = fc.array(
  fc.integer({ min: 0, max: 12 }).map((twelfths) => twelfths / 12),
  { minLength: 1, maxLength: 20 },
);

test("a case's interval is Newcombe's, on the first example of his paper", () => {
  const { value, interval } = liftOverTrials(marks(56, 70), marks(48, 80));
  expect([value, ...interval].map((one) => one.toFixed(4))).toEqual(["0.2000", "0.0524", "0.3339"]);
});

test("an interval holds its value, stays within -1 and 1, and mirrors when the arms are swapped", () => {
  fc.assert(
    fc.property(scores, scores, (one, other) => {
      const lifts = one.map((score, index) => score - (other[index] ?? 0));
      const pairs = [
        [liftOverTrials(one, other), liftOverTrials(other, one)],
        [liftOverCases(lifts), liftOverCases(lifts.map((lift) => -lift))],
      ];
      for (const [{ value, interval }, mirrored] of pairs) {
        const inOrder = [-1, interval[0], value, interval[1], 1];
        expect(inOrder).toEqual(inOrder.toSorted((a, b) => a - b));
        expect(interval[0]).toBeLessThan(interval[1]);
        expect(mirrored.interval[0]).toBeCloseTo(-interval[1]);
      }
    }),
  );
});

test("there is no lift without trials, and three cases won do not prove one", () => {
  expect([liftOverTrials([], [1]), liftOverCases([])]).toEqual([null, null]);
  expect(liftOverCases([1, 1, 1]).interval[0]).toBeLessThan(0);
});

test.each([3, 5, 10, 30])(
  "over %i cases the interval holds the true lift at least 95 times in 100",
  (cases) => {
    const random = seedrandom(`lift ${cases}`);
    const score = (chance) => mean([0, 1, 2].map(() => Number(random() < chance)));
    // Each case has a difficulty of its own, and the skill mends a share of the failures in half of the cases.
    for (const mended of [0, 0.5, 1]) {
      const liftOfACase = () => {
        const chance = random();
        return score(chance + (random() < 0.5 ? mended * (1 - chance) : 0)) - score(chance);
      };
      const holds = Array.from({ length: 2000 }, () => {
        const [low, high] = liftOverCases(Array.from({ length: cases }, liftOfACase)).interval;
        return Number(low <= mended / 4 && mended / 4 <= high);
      });
      expect(mean(holds)).toBeGreaterThanOrEqual(0.95);
    }
  },
);
