import fc from "fast-check";
import { expect, test } from "vitest";
import { matchListing, whyListingIsUnfair } from "#src/core/skills/listing.js";

const expected = (description, listedAs = "init") => ({
  name: "init",
  description,
  listedAs,
  causeOf: () => "cause",
});
const seen = (skill, ...entries) => matchListing([skill], entries).skills[0];
const prose = fc
  .tuple(fc.string({ unit: "grapheme" }), fc.string())
  .map(([a, b]) => `Sets ${a} up ${b} projects`);

test("a description is shown however an agent escapes and spaces it, and cut if its end is missing", () => {
  fc.assert(
    fc.property(prose, (description) => {
      const listed = description.replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll(" ", "\n ");
      const visibility = (text) =>
        seen(expected(description), { name: "init", description: text }).visibility;
      expect([listed, `${listed} - When.`, `${listed.slice(0, -3)}…`, ""].map(visibility)).toEqual([
        "shown",
        "shown",
        "cut",
        "name-only",
      ]);
    }),
  );
});

test.each([
  ["in its place", "init", [{ name: "init", description: "Older." }], 1],
  ["in a plugin", "init", [{ name: "a:init", description: "Older." }], 1],
  ["in another folder", "init", [{ name: "old", alias: "init", description: "Older." }], 1],
  ["under another name", "a:init", [{ name: "start", description: "Sets up." }], 1],
  ["but not a longer name", "init", [{ name: "init-db", description: "Other." }], 0],
  ["nor the agent's own skill, beside a plugin's", "a:init", [{ name: "init", description: "Other." }], 0],
])("a copy is found %s", (_, listedAs, entries, copies) => {
  expect(seen(expected("Sets up.", listedAs), ...entries).copies).toHaveLength(copies);
});

test("a candidate is not blamed for a sibling that was already dropped", () => {
  const listing = (a, b) => ({
    skills: [
      { name: "a", visibility: a },
      { name: "b", visibility: b },
    ],
  });
  expect(whyListingIsUnfair("a", listing("cut", "name-only"), listing("shown", "name-only"))).toBeNull();
  expect(whyListingIsUnfair("a", listing("shown", "shown"), listing("shown", "cut"))).toContain(
    "description of b",
  );
});
