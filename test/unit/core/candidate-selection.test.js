import fc from "fast-check";
import { expect, test } from "vitest";
import { CandidateSelection, MOST_CANDIDATES } from "#src/core/cases/candidate-selection.js";
import { createSkillLookup } from "#src/core/cases/skill-lookup.js";
import { importSkill, SKILLS } from "../../support/find-candidates.js";

function select(rows, isKnown = () => false) {
  const selection = new CandidateSelection(SKILLS, isKnown);
  for (const [seen, skill, query] of rows) selection.add({ seen, skill, query });
  const { candidates, ...counts } = selection.result();
  return { ...counts, rows: candidates.map(({ seen, skill, query }) => [seen, skill, query]) };
}

const many = (count, seen, skill, text) =>
  Array.from({ length: count }, (_, index) => [seen, skill, `${text} ${index}`]);

const ONE_REQUEST = [
  ["none", null, "a loaf"],
  ["loaded", "baking", "a loaf"],
  ["loaded", "soups", "a loaf"],
  ["loaded", "soups", "a loaf"],
  ["invoked", "baking", "a loaf"],
];

test("a call outranks a load of its skill and a miss, in any order, also once it is known", () => {
  fc.assert(
    fc.property(fc.shuffledSubarray(ONE_REQUEST, { minLength: ONE_REQUEST.length }), (rows) => {
      expect(select(rows)).toEqual({ rows: [ONE_REQUEST[4], ONE_REQUEST[2]], known: 0, leftOut: 0 });
      expect(select(rows, ({ skill }) => skill === "baking")).toEqual({
        rows: [ONE_REQUEST[2]],
        known: 1,
        leftOut: 0,
      });
    }),
  );
});

test("requests that differ only in their spaces are one", () => {
  const rows = ["a  loaf", "a\nloaf"].map((query) => ["none", null, query]);
  expect(select(rows).rows).toEqual([rows[0]]);
});

test.each(["invoked", "loaded"])("the first of the %s are kept, and a known one takes no place", (seen) => {
  const rows = many(MOST_CANDIDATES[seen] + 5, seen, "baking", "loaf");
  const found = select([...rows, ...rows], ({ query }) => query === "loaf 0");
  expect(found).toEqual({ rows: rows.slice(1, -4), known: 1, leftOut: 4 });
});

test("of the other requests, those nearest to a skill are kept, nearest first", () => {
  const far = many(3000, "none", null, "fix test");
  const near = ["bake sourdough bread", "simmered broth", "some bread"].map((query) => ["none", null, query]);
  const found = select([near[2], ...far.slice(0, 1500), near[0], ...far.slice(1500), near[1]]);
  expect(found.rows).toEqual([...near, ...far.slice(0, MOST_CANDIDATES.none - 3)]);
  expect(found.leftOut).toBe(3003 - MOST_CANDIDATES.none);
});

const NAMED = [
  importSkill("pdf-forms", { folder: "forms" }),
  importSkill("forms", { folder: "web" }),
  importSkill("lint", { folder: "linter", plugin: "tools" }),
  importSkill("review", { plugin: "tools" }),
];

test.each([
  ["claude", { name: "/pdf-forms" }, "pdf-forms"],
  ["claude", { name: "forms" }, "pdf-forms"],
  ["codex", { name: "forms" }, "forms"],
  ["claude", { name: "tools:linter" }, "lint"],
  ["claude", { name: "tools:lint" }, "lint"],
  ["claude", { name: "lint" }, "lint"],
  ["claude", { name: "other:lint" }, undefined],
  ["claude", { name: "other:pdf-forms" }, undefined],
  ["claude", { name: "review" }, undefined],
  ["claude", { name: "tools:review" }, "review"],
  ["codex", { path: String.raw`C:\p\.agents\skills\web\SKILL.md` }, "forms"],
  ["codex", { path: "/p/skills/web/notes/SKILL.md" }, undefined],
  ["codex", { path: "/h/.codex/skills/.system/web/SKILL.md" }, undefined],
  ["claude", { path: "/h/.claude/plugins/cache/shop/tools/1.0/skills/linter/SKILL.md" }, "lint"],
  ["claude", { path: "/h/.claude/plugins/cache/shop/other/1.0/skills/linter/SKILL.md" }, undefined],
])("to %s, %j is the skill %s", (program, reference, name) => {
  expect(createSkillLookup(NAMED, program)(reference)?.name).toBe(name);
});
