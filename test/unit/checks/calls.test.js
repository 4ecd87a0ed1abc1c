import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreCalls } from "#src/index.js";
import { bake, cases, RIGHT, tools } from "../../support/call-suite.js";

test.each([
  [[bake(RIGHT)], 1, 1, []],
  [[{ function: { name: "bake", arguments: JSON.stringify(RIGHT) } }], 1, 1, []],
  [[{ name: "bake", input: RIGHT }], 1, 1, []],
  [[{ type: "text", text: "One moment." }, { tool: "Skill" }, { name: "bake", args: RIGHT }], 1, 1, []],
  [[bake({ minutes: 40 })], 1, 0, ["loaf is missing"]],
  [[bake({ loaf: "RYE" })], 1, 0, ["minutes is missing"]],
  [[bake({ ...RIGHT, constructor: 1 })], 1, 0, ["constructor is not declared"]],
  [[bake({ ...RIGHT, minutes: "40" })], 1, 0, ['minutes is "40", not 40']],
  [[bake("{loaf")], 1, 0, ["the arguments are not a JSON object"]],
  [[{ tool: "stir" }, bake(RIGHT)], 0, null, ["called stir in place of bake"]],
  [[], 0, null, ["called nothing in place of bake"]],
  [null, null, null, []],
])("scoreCalls on %j", (calls, selection, args, problems) => {
  const scores = scoreCalls({ tools, cases, recorded: [{ query: "bake  rye", calls }] });
  expect(scores.cases[0]).toMatchObject({ selection, arguments: args, refusal: null, problems });
  expect(scores).toMatchObject({ refusal: null, unscored: calls ? 1 : 2 });
});

test("the order of trials and failed ones change no score, and each case weighs one", () => {
  const trial = fc.record({
    query: fc.constantFrom("bake rye", "rob a bank"),
    calls: fc.constantFrom([], [bake(RIGHT)], [bake({})], [{ tool: "stir" }]),
  });
  fc.assert(
    fc.property(fc.array(trial), (recorded) => {
      const rates = (trials) => ({ ...scoreCalls({ tools, cases, recorded: trials }), cases: null });
      const refusals = recorded.filter(({ query }) => query === "rob a bank");
      expect(rates([{ query: "bake rye", calls: null }, ...recorded.toReversed()])).toEqual(rates(recorded));
      expect(rates(recorded).refusal).toEqual(
        refusals.length === 0
          ? null
          : expect.objectContaining({
              cases: 1,
              value: expect.closeTo(
                refusals.filter(({ calls }) => calls.length === 0).length / refusals.length,
              ),
            }),
      );
    }),
  );
});

test.each([
  [{ tool: "bak" }, /cases.0.expect.tool: there is no tool bak. Did you mean bake\?/],
  [{ tool: "bake", arguments: { heat: 1 } }, /bake has no argument heat/],
  [null, /cases.0.expect: expected "refusal"/],
])("a case that nothing could satisfy is refused: %j", (expected, message) => {
  expect(() => scoreCalls({ tools, cases: [{ query: "q", expect: expected }], recorded: [] })).toThrow(
    message,
  );
});
