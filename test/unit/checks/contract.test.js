import fc from "fast-check";
import { expect, test } from "vitest";
import { followPath, parsePath } from "#src/checks/contract/json-path.js";
import { parseTap } from "#src/checks/contract/tap.js";

test.each([
  ["1..2\nnot ok 1 - a # TODO known\nok 2 - b # TODO known", ["expected-failure", "fail"]],
  ["ok 1 - a", ["pass", "fail"]],
  ["1..1\nok 1\nok 2", ["pass", "fail", "fail"]],
  ["1..2\nok 1\nBail out! no network", ["pass", "fail"]],
  ["1..0 # SKIP no token", ["skip"]],
  ["  1..1\n  \u001b[31mnot ok\u001b[0m 1 - a", ["fail"]],
  ["1..1\nnot ok 1 # TODO & SKIP later", ["skip"]],
  ["1..1\n# Subtest: a\n    1..2\n    ok 1\nok 1 - a", ["pass", "fail"]],
])("TAP: %j", (output, expected) => {
  expect(parseTap(output).map(({ status }) => status)).toEqual(expected);
});

test("TAP fails exactly when a check does or the count is not the plan's", () => {
  fc.assert(
    fc.property(
      fc.array(fc.boolean(), { minLength: 1, maxLength: 6 }),
      fc.integer({ min: 1, max: 6 }),
      fc.boolean(),
      (oks, planned, planFirst) => {
        const lines = oks.map((ok, index) => `${ok ? "ok" : "not ok"} ${index + 1} - check`);
        const results = parseTap(
          (planFirst ? [`1..${planned}`, ...lines] : [...lines, `1..${planned}`]).join("\n"),
        );
        expect(results.some(({ status }) => status === "fail")).toBe(
          oks.includes(false) || planned !== oks.length,
        );
      },
    ),
  );
});

test("a path leads to the value that it spells, and any text is a path or refused", () => {
  const step = fc.oneof(
    fc.nat(2),
    fc.string().filter((key) => !key.includes('"')),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), fc.string(), (steps, noise) => {
      const root = steps.reduceRight(
        (inner, key) => (typeof key === "number" ? [...Array(key).fill(0), inner] : { [key]: inner }),
        "leaf",
      );
      const path = `$${steps.map((key) => (typeof key === "number" ? `[${key}]` : `["${key}"]`)).join("")}`;
      expect(followPath(root, parsePath(path)).reached).toMatchObject([{ value: "leaf" }]);
      expect(() => followPath(root, parsePath(noise) ?? [])).not.toThrow();
    }),
  );
});
