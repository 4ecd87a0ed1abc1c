import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../dist/core/errors.js";
import { readCaseFile } from "../../dist/files/case-file.js";
import { project } from "../support/project.js";

function reader() {
  const { write, path } = project();
  return (content) => {
    write("cases.json", content);
    return readCaseFile(path("cases.json"), "baking");
  };
}

test("cases survive each shape and encoding", () => {
  const read = reader();
  const query = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => text.trim());
  const cases = fc.array(fc.record({ query, shouldTrigger: fc.boolean() }), { minLength: 1 });
  const shapes = fc.constantFrom(
    (list) => list,
    (list) => list.map((c) => ({ query: c.query, should_trigger: c.shouldTrigger })),
    (list) => ({
      queries: list.map((c) => ({ q: c.query, expect: c.shouldTrigger ? "trigger" : "no-trigger" })),
    }),
    (list) => ({
      evals: list.map((c) => ({ Prompt: c.query, should_trigger: c.shouldTrigger ? "TRUE" : 0 })),
    }),
  );
  const encodings = fc.constantFrom(
    (text) => text,
    (text) => `\uFEFF// A comment\n${text}`.replaceAll("\n", "\r\n"),
    (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  );
  fc.assert(
    fc.property(cases, shapes, encodings, (list, shape, encode) => {
      expect(read(encode(JSON.stringify(shape(list), null, 1)))).toMatchObject(list.map((c) => ({ ...c })));
    }),
  );
});

test("any content gives cases, nothing, or a message that names the file", () => {
  const read = reader();
  const rows = fc.array(
    fc.dictionary(
      fc.constantFrom("query", "should_trigger", "split", "expected_skill", "skill"),
      fc.jsonValue({ maxDepth: 1 }),
    ),
  );
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), rows.map(JSON.stringify)), (text) => {
      try {
        for (const found of read(text) ?? []) expect(found.shouldTrigger).toBeTypeOf("boolean");
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/cases\.json:\d+: /);
      }
    }),
  );
});

test.each([
  ['{"query": "b"}', /:3: "b" has no label/],
  ['{"query": "b", "should_trigger": "maybe"}', /:3: "should_trigger" is "maybe"/],
  ['{"query": " ", "should_trigger": true}', /:3: this case has no query/],
  ['{"query": "b", "should_trigger": true, "split": "dev"}', /:3: "split" is "dev"/],
  ['{"query": "b" "should_trigger": true}', /:3: this is not valid JSON/],
])("%s is refused with its line", (row, message) => {
  expect(() => reader()(`[\n{"query": "a", "should_trigger": true},\n${row}\n]`)).toThrow(message);
});
