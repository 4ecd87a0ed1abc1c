// A draft is accepted, flipped, edited or dropped in the author's own file, whatever its form.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Context } from "#src/app/context.js";
import { CaseReview } from "#src/app/review/review.js";
import { listCases } from "#src/index.js";
import { filesUnder, project } from "../../support/project.js";
import { brief } from "../../support/reader.js";
import { CASES, twoSkills } from "../../support/two-skills.js";

function reviewOf(name, text) {
  const { [CASES]: _, ...skills } = twoSkills;
  const place = project({ ...skills, [name]: text });
  const context = new Context({ env: {}, signal: new AbortController().signal, onEvent: () => {} });
  const listed = async () => (await listCases({ dir: place.dir, skill: "baking" })).skills[0].cases;
  return { ...place, listed, review: new CaseReview({ dir: place.dir }, place.path("runs"), context) };
}

const ROWS = [
  { query: "rye", should_trigger: true, labelled_by: "model" },
  { query: "stew", should_trigger: false, expected_skill: "soups", split: "train", labelled_by: "model" },
  { query: "buns", should_trigger: true, labelled_by: "model" },
];
const lines = (indent) => ROWS.map((row) => indent + JSON.stringify(row));
const YAML = `# Drafts
- query: rye # why
  should_trigger: true
  labelled_by: model
- labelled_by: model
  query: "stew"
  should_trigger: no
  expected_skill: soups
  split: train

- {query: buns, should_trigger: true, labelled_by: model}
`;
const FORMS = [
  ["a row a line", CASES, `[\n${lines("  ").join(",\n")}\n]\n`],
  ["one line", CASES, JSON.stringify(ROWS)],
  [
    "tabs, CRLF and a BOM",
    CASES,
    `\uFEFF${JSON.stringify({ cases: ROWS }, null, "\t").replaceAll("\n", "\r\n")}`,
  ],
  ["mixed line ends", CASES, `[\r\n${lines("  ").join(",\n")}\r]\n`],
  ["comments and a last comma", CASES, `[ // Drafts\n${lines("  ").join(", // one\n")},\n]`],
  ["JSON Lines", "evals/baking.jsonl", lines("").join("\n")],
  ["YAML", "evals/baking.yaml", YAML],
  ["YAML under a key", "evals/baking.yaml", `cases:\n${YAML.replace(/^(?=.)/gm, "    ")}`],
  [
    "lists that are named for their label",
    "evals/baking.yaml",
    "should_trigger:\n  - query: rye\n    labelled_by: model\n  - query: buns\n    labelled_by: model\nshould_not_trigger:\n  - query: stew\n    expected_skill: soups\n    split: train\n    labelled_by: model\n",
  ],
  [
    "one mark for the whole file",
    CASES,
    JSON.stringify({ labelled_by: "model", cases: ROWS.map(({ labelled_by: _, ...row }) => row) }, null, 2),
  ],
];

test.each(FORMS)(
  "any steps on %s read back as just those steps, and undo restores every byte",
  async (_, name, text) => {
    const step = fc.record({
      edit: fc.option(fc.constantFrom('a "new": #text', "true", "- né 麺\\", "123")),
      action: fc.constantFrom("accept", "flip", "drop", "skip"),
    });
    await fc.assert(
      fc.asyncProperty(fc.tuple(step, step, step), async (steps) => {
        const { review, listed, dir, read } = reviewOf(name, text);
        const expected = review.cases.flatMap(
          ({ query: old, shouldTrigger, expectedSkill, draft }, index) => {
            const { edit, action } = steps[index];
            const query = edit === null ? old : `${edit}${"!".repeat(index)}`;
            if (edit !== null) review.edit(index, query);
            if (action !== "skip") review.decide(index, action);
            const label =
              action === "flip"
                ? { shouldTrigger: !shouldTrigger, expectedSkill: null }
                : { shouldTrigger, expectedSkill };
            return action === "drop"
              ? []
              : `${brief({ query, ...label })} ${draft.split ?? null} ${action === "skip"}`;
          },
        );
        expect(review.cases).toHaveLength(3);
        const found = (await listed()).map(
          ({ split, modelLabelled, ...item }) => `${brief(item)} ${split} ${modelLabelled}`,
        );
        expect(found.sort()).toEqual(expected.sort());
        while (review.undo() !== null);
        expect([read(name), Object.values(filesUnder(`${dir}/evals`)).filter(Boolean).length]).toEqual([
          text,
          1,
        ]);
      }),
      { seed: 1, numRuns: 20 },
    );
  },
);

test("the rest of the file stays as it was typed", () => {
  const yaml = reviewOf("evals/baking.yaml", YAML);
  for (const [index, action] of ["accept", "flip", "drop"].entries()) yaml.review.decide(index, action);
  expect(yaml.read("evals/baking.yaml")).toBe(
    '# Drafts\n- query: rye # why\n  should_trigger: true\n- query: "stew"\n  should_trigger: true\n  split: train\n\n',
  );
  const rows = [
    '{"query": "rye", "should_trigger": true, "labelled_by": "model", "note": 1.50}',
    '{"query": "buns", "should_trigger": true, "labelled_by": "model"}',
  ];
  const json = reviewOf(CASES, `[\n  ${rows.join(",\n  ")}\n]\n`);
  json.review.decide(0, "flip");
  json.review.decide(1, "drop");
  expect(json.read(CASES)).toBe('[\n  {"query": "rye", "should_trigger": false, "note": 1.50}\n]\n');
});

test("so do its line ends, where they are mixed, and the line after a row's brace", () => {
  const row = (query, end) =>
    ` {${end}  "labelled_by": "model",${end}  "query": "${query}", "should_trigger": true${end} }`;
  const text = `[\r\n${row("rye", "\r\n")},\n${row("buns", "\n")}\r]`;
  const { review, read } = reviewOf(CASES, text);
  review.decide(0, "accept");
  expect(read(CASES)).toBe(text.replace('  "labelled_by": "model",\r\n', ""));
});

test("an edit that is made in an editor meanwhile is neither lost nor undone", () => {
  const { review, read, write } = reviewOf(CASES, JSON.stringify(ROWS));
  review.decide(0, "drop");
  write(CASES, [ROWS[2], { query: "mine", should_trigger: true }]);
  expect(() => review.undo()).toThrow("has changed since");
  expect(() => review.decide(1, "accept")).toThrow("It has been edited");
  review.decide(2, "accept");
  expect(JSON.parse(read(CASES)).map(Object.values)).toEqual([
    ["buns", true],
    ["mine", true],
  ]);
});
