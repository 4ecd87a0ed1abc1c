import { expect, test } from "vitest";
import { givenBackIn, siblingsGate } from "#src/core/gates/siblings.js";

const requestsOf = (owners) =>
  [...owners].map((expectedSkill, index) => ({ query: `q${index}`, expectedSkill }));

test.each([
  ["", "", "passed"],
  ["a", "", "failed"],
  ["a", "b", "failed"],
  ["ab", "ccc", "passed"],
  ["aaa", "bbbbbb", "failed"],
  ["aaa", "abbbbb", "passed"],
])("misrouting %j and fixing %j has %s", (taken, givenBack, status) => {
  const exchange = { tried: 30, taken: requestsOf(taken), givenBack: requestsOf(givenBack) };
  expect(siblingsGate("skill", exchange)).toMatchObject({ status, cases: { length: taken.length } });
});

test("a request counts as fixed only if every trial says so", () => {
  const results = (...fired) => fired.map((count, id) => ({ id, fired: count, runs: 3 }));
  expect(givenBackIn(results(3, 2, 3, 0), results(0, 0, 1, 0)).map(({ id }) => id)).toEqual([0]);
});
