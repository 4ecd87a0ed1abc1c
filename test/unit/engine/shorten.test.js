import fc from "fast-check";
import { expect, test } from "vitest";
import { optimize } from "#src/index.js";
import { findCuts } from "#src/proposers/local/cuts.js";
import { listed, search } from "../../support/simulated.js";

const POSITIVES = "p0 p1 p2 p3 p4 p5 p6 p7 p8 p9";
const LONG = `${POSITIVES} and much padding`;
const shorten = (fires, ...candidates) => optimize({ ...search(LONG, fires, ...candidates), shorten: true });
const reasons = ({ rounds }) => rounds.flatMap(({ candidates }) => candidates.map(({ reason }) => reason));

test("the shortest candidate with no loss is kept, and a longer one is not tried", async () => {
  const result = await shorten(listed, `${POSITIVES} and`, POSITIVES, `${POSITIVES} a`);
  expect(result).toMatchObject({
    verdict: "shortened",
    best: { description: POSITIVES, heldOut: { f1: 1 } },
    characters: { before: 46, after: 29, saved: 17 },
  });
  expect(reasons(result)).toEqual([
    "no loss found on 20 cases",
    "no loss found on 20 cases",
    expect.stringContaining("too long"),
  ]);
});

test.each([
  ["a validation case", POSITIVES.replace("p0 ", ""), "it is worse"],
  ["one train case", POSITIVES.replace(" p9", ""), "does worse on 1 case"],
  ["a negative", `${POSITIVES} n9`, "does worse on 1 case"],
])("one that loses %s is not", async (_, candidate, reason) => {
  const result = await shorten(listed, candidate);
  expect([result.verdict, result.diff, reasons(result)]).toEqual([
    "unchanged",
    "",
    [expect.stringContaining(reason)],
  ]);
});

test("fresh trials tell a flaky trial from a loss", async () => {
  const failingIn = (runs) => (description, query, run) =>
    listed(description, query) && !(description === POSITIVES && query === "p9" && runs(run));
  expect(
    (
      await shorten(
        failingIn((run) => run < 2),
        POSITIVES,
      )
    ).verdict,
  ).toBe("shortened");
  expect(
    (
      await shorten(
        failingIn((run) => run % 3 > 0),
        POSITIVES,
      )
    ).verdict,
  ).toBe("unchanged");
});

test("a loss cannot hide behind a case that could not be scored", async () => {
  const fires = (description, query) => {
    if (description === POSITIVES && query === "p9") throw new Error("down");
    return listed(description, query);
  };
  expect((await shorten(fires, POSITIVES)).verdict).toBe("inconclusive");
});

test.each([
  ["Plans menus (with prices) for cafés.", ["Plans menus for cafés."]],
  [
    "Plans menus for cafés, including prices. Use it daily.",
    ["Plans menus for cafés. Use it daily.", "Plans menus for cafés, including prices."],
  ],
  ["Use when buying food, pricing dishes, or hiring cooks.", ["Use when buying food or pricing dishes."]],
  ["Use when judging a screen, flow, and mockup, or testing it.", []],
  ["Use when asked what people, services, and systems support each step.", []],
  ["Plans menus. Use when a café opens.", []],
  ["Use when reading a report, paper or memo, or filing it.", []],
])("the local proposer's cuts of %j", (description, expected) => {
  expect(findCuts(description).map(({ remaining: left }) => left)).toEqual(expected);
});

test("every cut is shorter, and adds no word", () => {
  const word = fc.constantFrom(
    ..."Use when Plans menus, cafés. (a b) including; or and For - x-y serving 日本。".split(" "),
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 30, size: "max" }), (parts) => {
      const description = parts.join(" ");
      for (const { remaining: left } of findCuts(description)) {
        expect(left.length).toBeLessThan(description.length);
        for (const found of left.match(/\p{L}+/gu) ?? []) expect(description).toContain(found);
      }
    }),
  );
});
