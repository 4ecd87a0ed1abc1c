import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { replaceDescription } from "#src/files/skills/replace-description.js";
import { oneLine } from "#src/util/text.js";

const STYLES = [
  "Old text.",
  '"Old: text."',
  "'It''s old.'",
  ">\n  Old\n  text.",
  "|-\n    Old text.",
  "Old\n  text.",
  "\n  Old text.",
  '"Old\n  text."',
  "|\n  Old.\n\n  Text.",
  ">2+ # why\n  Old text.",
  "Old: not YAML.",
];
const awkward = fc.constantFrom(
  "yes",
  "null",
  "2026-01-01",
  "a: b",
  "a #b",
  "- a",
  "'",
  '"',
  "\\",
  "$&",
  "[a]",
  "*a",
  "日本語",
  "12",
  "---",
  "👩‍🍳",
  "\u0085",
);
const descriptions = fc
  .array(fc.oneof(awkward, fc.string({ unit: "grapheme" })), { minLength: 1, maxLength: 12 })
  .map((parts) => oneLine(parts.join(" ")))
  .filter(Boolean);

test("any description reads back, and no other byte changes", () => {
  fc.assert(
    fc.property(
      descriptions,
      fc.constantFrom(...STYLES),
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom("", "\uFEFF"),
      (description, old, newline, mark) => {
        const lines = (text) => text.replaceAll("\n", newline);
        const head = lines(`${mark}---\n# A comment\nname:   x\ndescription: `);
        const tail = lines("\nmetadata:\n  description: other\n---\n\ndescription: in the body  \n---");
        const edited = replaceDescription(head + lines(old) + tail, description, "SKILL.md");
        expect([edited.slice(0, head.length), edited.slice(-tail.length)]).toEqual([head, tail]);
        for (const version of ["1.1", "1.2"]) {
          expect(parse(edited.split(/^\uFEFF?---\r?\n/m)[1], { version }).description).toBe(description);
        }
      },
    ),
  );
});

test.each([
  ["Old.", "New text."],
  ["'Old.'", "'New text.'"],
  ['"Old."', '"New text."'],
  [">-\n  Old.", ">-\n  New text."],
  ["\n  Old.", "\n  New text."],
  ["Old. # why", "New text. # why"],
])("keeps the style of %j", (old, expected) => {
  const file = (value) => `---\ndescription: ${value}\n---\n`;
  expect(replaceDescription(file(old), "New text.", "SKILL.md")).toBe(file(expected));
});

test("a plain description over several lines stays so", () => {
  const edited = replaceDescription(
    "---\ndescription: Old\n  text.\n---\n",
    "word ".repeat(20).trim(),
    "SKILL.md",
  );
  expect(edited).toMatch(/^---\ndescription: word( word)+\n {2}word( word)+\n---\n$/);
});

test("refuses an edit that would change another field", () => {
  expect(() =>
    replaceDescription("---\ndescription: &d Old.\nsummary: *d\n---\n", "New.", "SKILL.md"),
  ).toThrow(/anchor/);
});
