import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreOf, wilson } from "#src/core/scoring/metrics.js";
import { caseResult, isRight } from "#src/core/scoring/outcomes.js";
import { differenceOf } from "#src/core/stats/permutation-test.js";

const resultOf = (id, shouldTrigger, firings, threshold = 0.5) =>
  caseResult(
    { id: String(id), query: `q${id}`, shouldTrigger, expectedSkill: null },
    "skill",
    firings.map((fired) => (fired === null ? null : { loaded: fired ? ["skill"] : [] })),
    threshold,
  );
/** A row is a label, then whether each of two descriptions fired. */
const rows = fc.array(fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()), { minLength: 1, maxLength: 8 });
const arm = (table, column) => table.map((row, id) => resultOf(id, row[0], [row[column]]));

test("Wilson's interval has its published values", () => {
  // Newcombe (1998), table II.
  expect(wilson(81, 263).map((bound) => bound.toFixed(4))).toEqual(["0.2553", "0.3662"]);
  expect(wilson(0, 20).map((bound) => bound.toFixed(4))).toEqual(["0.0000", "0.1611"]);
});

test("each rate lies in its interval, within 0 and 1", () => {
  fc.assert(
    fc.property(rows, (table) => {
      const score = scoreOf(arm(table, 1));
      for (const [rate, [low, high]] of Object.entries(score.intervals)) {
        const values = [0, low, score[rate], high, 1];
        expect(values.toSorted((a, b) => a - b)).toEqual(values);
      }
    }),
  );
});

test("a scored case would be judged alike however its failed trials had gone", () => {
  const trials = fc.array(fc.option(fc.boolean(), { freq: 3 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(trials, fc.boolean(), fc.constantFrom(0.3, 0.5, 1), (firings, label, threshold) => {
      const [low, high] = [false, true].map((guess) =>
        isRight(
          resultOf(
            0,
            label,
            firings.map((fired) => fired ?? guess),
            threshold,
          ),
        ),
      );
      const result = resultOf(0, label, firings, threshold);
      expect(result.outcome === "unscored").toBe(low !== high);
      if (low === high) expect(isRight(result)).toBe(low);
    }),
  );
});

test("the p-value is that of trying every swap", () => {
  const gain = (table) => Math.abs(scoreOf(arm(table, 2)).f1 - scoreOf(arm(table, 1)).f1);
  fc.assert(
    fc.property(rows, (table) => {
      const swaps = Array.from({ length: 2 ** table.length }, (_, bits) =>
        table.map(([label, a, b], index) => (bits & (1 << index) ? [label, b, a] : [label, a, b])),
      );
      const asLarge = swaps.filter((swapped) => gain(swapped) >= gain(table) - 1e-9);
      expect(differenceOf(arm(table, 1), arm(table, 2)).pValue).toBeCloseTo(asLarge.length / swaps.length);
    }),
    { numRuns: 50 },
  );
});
