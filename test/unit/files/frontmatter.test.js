import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseFrontmatter, requireDescription } from "#src/files/skills/frontmatter.js";
import { replaceDescription } from "#src/files/skills/replace-description.js";

const read = (text) => requireDescription(parseFrontmatter(text, "SKILL.md"), "SKILL.md");
const file = (head) => `---\n${head}\n---\nBody.\n`;

test.each([
  "Bakes: bread and buns",
  "Bakes bread.\n  Use when: a loaf is flat",
  "@Oven bakes bread",
  "`knead` makes dough",
  '"Rye" and other loaves',
  "Use when:",
])("the invalid description %j is read as meant, and mended by a write", (value) => {
  const text = file(`name: baking\n# Why\ndescription: ${value}\nmetadata:\n  description: other`);
  const head = read(text);
  expect(head.description).toBe(value.replace("\n  ", " "));
  expect(head.yamlErrors).toMatchObject([{ line: 4, cure: "Put the value in quotes." }]);
  const edited = replaceDescription(text, "New: text", "SKILL.md");
  expect(parse(edited.split("---\n")[1])).toEqual({
    name: "baking",
    description: "New: text",
    metadata: { description: "other" },
  });
});

test.each(["argument-hint: [a] [b]", "metadata:\n  kind: one of: a, b", "name: again"])(
  "with %j the description is read, and a write is refused with that line",
  (line) => {
    const text = file(`name: baking\ndescription: >\n  Bakes.\n${line}`);
    expect(read(text).description).toBe("Bakes.");
    expect(() => replaceDescription(text, "New.", "SKILL.md")).toThrow(
      /SKILL\.md:[56]: no description can be written, since/,
    );
  },
);

test.each([
  ["# Title\n", /:1: there is no frontmatter/],
  [`<!-- Why -->\n${file("description: Bakes.")}`, /:1: there is text before the frontmatter/],
  ["---\ndescription: Bakes.\n", /:1: the frontmatter is not closed/],
  [file("name: baking"), /no description text/],
  [file("description: [bakes]"), /:2: the description is a YAML list/],
  [file('description: "Bakes\nname: baking'), /not valid YAML/],
  [file("description: One.\ndescription: Two."), /:3: "description" is given twice/],
])("%j is refused with its cause", (text, message) => {
  expect(() => read(text)).toThrow(message);
});
