import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { chooseDestination } from "#src/files/cases/write/destination.js";
import { brief, reader, SKILLS_WITHOUT_CASES } from "../../support/reader.js";

const awkward = fc.constantFrom('"', ",", ";", "\t", "\n", "#", "//", ": ", "- ", "---", "true", "[");
const query = fc
  .array(fc.oneof(awkward, fc.string({ unit: "grapheme" })), { minLength: 1, maxLength: 5 })
  .map((parts) => parts.join("").normalize("NFC").trim())
  .filter(Boolean);
const cases = fc.array(fc.record({ query, shouldTrigger: fc.boolean() }), { minLength: 1, maxLength: 6 });
const spellings = fc.constantFrom([true, false], ["TRUE", "FALSE"], ["yes", "No"], [1, 0]);

const rowsOf = (list, [yes, no]) =>
  list.map((c) => ({ Prompt: c.query, should_trigger: c.shouldTrigger ? yes : no }));
const table = (delimiter, above) => (rows) =>
  above +
  [["Prompt", "Should Trigger"], [], ...rows.map(Object.values), ["", ""]]
    .map((cells) => cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(delimiter))
    .join("\n");
const TREES = [
  ["json", (rows) => JSON.stringify(rows)],
  ["json", (rows) => `// Why\n${JSON.stringify({ cases: rows }, null, 2).replace(/\n {2}\]/, ",\n  ]")}`],
  ["jsonl", (rows) => `# Why\n${rows.map((row) => JSON.stringify(row)).join("\n\n")}`],
  [
    "yaml",
    (rows) =>
      `# Why\n${stringify({ tests: rows, after: 1 }, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 })}`,
  ],
];
const TABLES = [
  ["csv", table(",", "")],
  ["CSV", table(";", "My cases, second try\n\n")],
  ["tsv", table("\t", "# Why\n")],
];
const UTF8 = [(text) => text, (text) => `\uFEFF${text}`.replaceAll("\n", "\r\n")];
const UTF16 = [
  (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
];

test("a file as people save it gives the cases of a clean one", () => {
  const { write, read } = reader(SKILLS_WITHOUT_CASES);
  fc.assert(
    fc.property(
      cases,
      spellings,
      fc.constantFrom(...TREES, ...TABLES),
      fc.constantFrom(...UTF8, ...UTF16),
      (list, spelling, [ending, toText], encode) => {
        write(`x.${ending}`, encode(toText(rowsOf(list, spelling))));
        expect(read("baking", `x.${ending}`)).toMatchObject({
          briefs: list.map(brief),
          warnings: [],
          errors: [],
        });
      },
    ),
    { numRuns: 300 },
  );
});

test("cases are added to an author's file with every old byte kept", () => {
  const { write, read, path } = reader(SKILLS_WITHOUT_CASES);
  fc.assert(
    fc.property(
      cases,
      cases,
      fc.constantFrom(...TREES),
      fc.constantFrom(...UTF8),
      (old, added, [ending, toText], encode) => {
        const [name, before] = [`x.${ending}`, encode(toText(rowsOf(old, [true, false])))];
        write(name, before);
        const { skill, finders } = read();
        const { text } = chooseDestination(
          skill,
          added.map((item) => ({ ...item, modelLabelled: true })),
          finders,
          path(name),
        );
        const shared = before.split("").findIndex((unit, index) => unit !== text[index]);
        expect(text.endsWith(shared < 0 ? "" : before.slice(shared))).toBe(true);
        write(name, text);
        const after = read("baking", name);
        expect(after.briefs).toEqual([...old, ...added].map(brief));
        expect(after.cases.filter(({ modelLabelled }) => modelLabelled)).toHaveLength(added.length);
      },
    ),
  );
});

test("any content gives cases or a message with its place, and never a crash", () => {
  const { write, read } = reader(SKILLS_WITHOUT_CASES);
  const keys = fc.constantFrom(
    "query",
    "queries",
    "should_trigger",
    "negative",
    "expect",
    "skill",
    "skills",
    "split",
    "graders",
    "baking",
    "name",
    "type",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("baking", "soups", "a loaf", "", true, null, 1),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(keys, tie("value")),
    ),
  }));
  const noise = fc.array(
    fc.oneof(awkward, fc.constantFrom("query", "should_trigger", "]", "{", "}", "&a", "*a", "\n")),
    { maxLength: 20 },
  );
  const texts = fc.oneof(
    value.map((one) => JSON.stringify(one)),
    noise.map((parts) => parts.join("")),
  );
  fc.assert(
    fc.property(texts, fc.constantFrom("json", "yaml", "csv"), (text, ending) => {
      write(`x.${ending}`, text);
      const { cases: found, warnings, errors } = read("baking", `x.${ending}`);
      for (const item of found)
        expect(item).toMatchObject({
          query: expect.stringMatching(/\S/),
          shouldTrigger: expect.any(Boolean),
        });
      for (const message of [...warnings, ...errors]) expect(message).toMatch(/x\.\w+:\d+: /);
    }),
    { numRuns: 600 },
  );
});
