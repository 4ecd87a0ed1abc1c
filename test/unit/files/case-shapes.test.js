import { expect, test } from "vitest";
import { reader, SKILLS_WITHOUT_CASES, skillAt } from "../../support/reader.js";

const OWN = "skills/baking/evals/";
const PAIR = ["+a loaf", "-a broth"];
const ROUTED = ["+a loaf", "-a broth>soups"];
const ROWS = [
  { query: "a loaf", should_trigger: true },
  { query: "a broth", should_trigger: false },
];
const rows = (queryKey, labelKey, yes, no, more) => [
  { [queryKey]: "a loaf", [labelKey]: yes },
  { [queryKey]: "a broth", [labelKey]: no, ...more },
];
const grader = (config) => [{ type: "skill-invocation", config }];
const read = (files, ...rest) => reader({ ...SKILLS_WITHOUT_CASES, ...files }).read(...rest);

test.each([
  ["x.json", ROWS, PAIR],
  ["x.json", rows("prompt", "shouldTrigger", "TRUE", 0, { expected_skill: "soups" }), ROUTED],
  ["x.json", ROWS.map((row) => ({ ...row, expected_skill: "baking" })), PAIR],
  ["x.json", ROWS.map((row) => ({ ...row, expected_skill: null })), PAIR],
  ["x.json", { version: 1, test_cases: ROWS }, PAIR],
  ["x.json", { queries: rows("q", "expect", "trigger", "no-trigger", { near_miss_of: "soups" }) }, ROUTED],
  ["x.json", rows("phrase", "type", "should_trigger", "should_not_trigger"), PAIR],
  ["x.json", rows("prompt", "expected_match", true, false, { kind: "positive" }), PAIR],
  ["triggers.json", rows("prompt", "kind", "positive", "negative"), PAIR],
  ["x.json", { should_trigger: ["a loaf"], should_not_trigger: [], near_neighbor: ["a broth"] }, PAIR],
  ["x.json", { should_trigger: { easy: ["a loaf"] }, should_not_trigger: { soups: ["a broth"] } }, ROUTED],
  ["x.json", { easy: { should_trigger: ["a loaf"] }, hard: { should_not_trigger: ["a broth"] } }, PAIR],
  [
    "x.json",
    {
      trigger: { positive: [{ prompt: "a loaf" }], negative: [{ prompt: "a broth", owner: "soups" }] },
      evals: [{ prompt: "an output eval", expectations: ["It rises."] }],
    },
    ROUTED,
  ],
  ["evals.json", rows("question", "expected_skill", "baking", null, { ground_truth: "No." }), PAIR],
  ["evals.json", { evals: rows("prompt", "expected_skill", "kitchen:baking", "soups") }, ROUTED],
  [
    "x.json",
    {
      stimuli: rows(
        "prompt",
        "graders",
        grader({ required: ["baking"] }),
        grader({ disallowed: ["baking"] }),
      ),
    },
    PAIR,
  ],
  [
    "x.yaml",
    "should_trigger_prompts:\n  - prompt: a loaf\n    reason: why\nshould_not_trigger_prompts:\n  - a broth\n",
    PAIR,
  ],
  [
    "x.yml",
    "- &yes {query: a loaf, should_trigger: yes}\n- {<<: *yes, query: a broth, should_trigger: no}\n",
    PAIR,
  ],
  ["x.yaml", "query: a loaf\nshould_trigger: true\n---\nquery: a broth\nshould_trigger: false\n", PAIR],
  ["x.yaml", "should_trigger: [007, 1.50]\n", ["+007", "+1.50"]],
  ["x.jsonl", `// Why\n${ROWS.map((row) => JSON.stringify(row)).join("\n\n")}`, PAIR],
  ["x.csv", "should_trigger,notes,id,prompt\ntrue,,1,a loaf\nfalse,why,2,a broth\n", PAIR],
  [
    "x.csv",
    'prompt,should_trigger\n#12 is flat,true\na 9" tin,true\n"Rye" please,true\n',
    ["+#12 is flat", '+a 9" tin', '+"Rye" please'],
  ],
  ["x.json", rows("q", "type", "should_trigger", "should_not_trigger", { expected_skill: "baking" }), PAIR],
  ["x.json", rows("q", "expected", "yes", "soups"), ROUTED],
  ["x.json", rows("q", "triggers", true, false), PAIR],
  ["x.json", { cases: { t1: ROWS[0], t2: ROWS[1] } }, PAIR],
  ["x.json", { should_trigger: ["a loaf"], should_not_trigger: [{ q: "a broth", correct: "soups" }] }, PAIR],
  [
    "x.json",
    rows("q", "graders", grader({ Required: ["baking"] }), grader({ Disallowed: ["baking"] })),
    PAIR,
  ],
  ["case.yaml", ROWS, PAIR],
  ["x.json", [ROWS[0], { question: "a broth", expected_skill: null, ground_truth: "Soup." }], PAIR],
  [
    "x.csv",
    "# columns: id, query, should_trigger\nquery,id,should_trigger\na loaf,1,true\na broth,2,false",
    PAIR,
  ],
  ["x.csv", "#,query,should_trigger\n1,a loaf,true\n2,,\n#,should_trigger,Query\n3,false,a broth", PAIR],
  ["x.csv", 'query,expected_skills\na loaf,"soups, baking"\na broth,soups', ROUTED],
])("a skill's own %s is read by its shape (%#)", (name, content, expected) => {
  expect(read({ [OWN + name]: content })).toMatchObject({ briefs: expected, warnings: [], errors: [] });
});

test.each([
  [
    [
      { skill: "baking", ...ROWS[0] },
      { skill: "soups", ...ROWS[1] },
    ],
    ["+a loaf"],
    ["-a broth"],
  ],
  [rows("prompt", "expect", "baking", "soups", { route: "not baking" }), ["+a loaf"], ["+a broth"]],
  [rows("prompt", "expected", "baking", "none"), PAIR, []],
  [rows("prompt", "skill", "baking", "soups"), ["+a loaf"], ["+a broth"]],
  [
    [
      { ...ROWS[0], target: "baking" },
      { ...ROWS[1], target: "none" },
    ],
    PAIR,
    [],
  ],
  [
    rows("prompt", "expected_skills", ["baking"], ["soups"], { forbidden_skills: ["baking"] }),
    ROUTED,
    ["+a broth"],
  ],
  [
    [
      { skill: "baking", queries: ["a loaf"] },
      { skill: "soups", queries: ["a broth"] },
    ],
    ["+a loaf"],
    ["+a broth"],
  ],
  [
    { baking: { should_trigger: ["a loaf"] }, soups: { should_not_trigger: ["a loaf"] } },
    ["+a loaf"],
    ["-a loaf"],
  ],
  [{ skills: { baking: ["a loaf"], soups: ["a broth"] } }, ["+a loaf"], ["+a broth"]],
  [
    { skills: [{ name: "baking", positive: ["a loaf"], negative: [{ prompt: "a broth", route: "none" }] }] },
    PAIR,
    [],
  ],
  [
    [{ skill: "baking", q: "a loaf", type: "should_trigger", forbidden_skills: ["soups"] }],
    ["+a loaf"],
    ["-a loaf"],
  ],
  [[{ Name: "baking", Should_Trigger: ["a loaf"] }], ["+a loaf"], []],
])("a pooled file gives each skill its cases (%#)", (content, baking, soups) => {
  const { read: of } = reader({ ...SKILLS_WITHOUT_CASES, "evals/routing.json": content });
  expect(of("baking")).toMatchObject({ briefs: baking, warnings: [], errors: [] });
  expect(of("soups").briefs).toEqual(soups);
});

test("with --cases, a row that another skill should win is a negative", () => {
  const files = { "mine.json": rows("prompt", "expect", "baking", "soups") };
  expect(read(files, "baking", "mine.json").briefs).toEqual(ROUTED);
});

test.each([
  "skills/baking/anything.json",
  "skills/baking/tests/set.json",
  "evals/skills/baking/triggers.json",
  "evals/baking/x.json",
  "misc/evals/baking/x.json",
  "evals/triggers/baking.json",
  "tests/evals/skills/baking.eval.yaml",
  "evaluations/test_baking.json",
  "skills/baking-workspace/eval_set.json",
])("cases in %s belong to that skill alone", (place) => {
  const { read: of } = reader({ ...SKILLS_WITHOUT_CASES, [place]: ROWS });
  expect([of("baking").briefs, of("soups").briefs]).toEqual([PAIR, []]);
});

test.each(["skills", "skills/baking"])("a mirror folder is found from %s", (dir) => {
  expect(read({ "evals/skills/baking/triggers.json": ROWS }, "baking", undefined, dir).briefs).toEqual(PAIR);
});

test("a train and validation pair pins the split, and test_cases does not", () => {
  const { cases } = reader({
    ...skillAt("skills/baking"),
    "evals/train_queries.json": [ROWS[0]],
    "evals/validation_queries.json": [ROWS[1]],
    "evals/test_cases.json": [{ query: "a bun", should_trigger: true }],
  }).read();
  expect(Object.fromEntries(cases.map(({ query, split }) => [query, split]))).toEqual({
    "a loaf": "train",
    "a broth": "validation",
  });
});

test("with only train and test, the test cases serve as validation", () => {
  const { cases, warnings } = read({ [`${OWN}x.json`]: { train: [ROWS[0]], test: [ROWS[1]] } });
  expect(cases.map(({ split }) => split)).toEqual(["train", "validation"]);
  expect(warnings).toEqual([expect.stringContaining("serve as validation")]);
});

test("of two skills with one name, each gets the cases that lie nearest", () => {
  const { read: of, path } = reader({
    ...skillAt("a/skills/baking"),
    ...skillAt("b/skills/baking"),
    "a/evals/baking.json": [ROWS[0]],
    "b/evals/x.json": { skill: "baking", cases: [ROWS[1]] },
  });
  expect(["a", "b"].flatMap((root) => of(path(`${root}/skills/baking`)).briefs)).toEqual(PAIR);
});

test("the case folders of claude plugin eval are read", () => {
  const used = (more) => `---\ntype: tool_used\ntool: Skill\n${more}\n---\n`;
  const { briefs, warnings } = read({
    "evals/a/prompt.md": "---\nmax_turns: 3\n---\n\na loaf\n",
    "evals/a/graders/fired.md": used(`input_match: '"skill"\\s*:\\s*"(?:[\\w-]+:)?baking"'`),
    "evals/b/case.yaml":
      "name: b\nexecution:\n  prompt: a broth\ngraders:\n  - {type: tool_used, tool: Skill, min: 0, max: 0}\n",
    "evals/c/prompt.md": "not about loading",
    "evals/c/graders/shell.md": "---\ntype: tool_used\ntool: Bash\ninput_match: baking\n---\n",
    "evals/d/prompt.md": "asks for nothing",
    "evals/d/graders/any.md": used("input_match: (a+)+baking\nmin: 0"),
  });
  expect([briefs, warnings]).toEqual([PAIR, []]);
});

test.each([
  [
    "evals.json",
    { skill_name: "baking", evals: [{ prompt: "a loaf", type: "negative", expected_output: "Bread" }] },
  ],
  ["evals.json", [{ prompt: "a broth", kind: "trigger", expected_behavior: "Does not load." }]],
  ["trigger_results.json", { results: ROWS.map((row) => ({ ...row, trigger_rate: 1, pass: true })) }],
  ["quiz.json", [{ question: "Which flour?", expected: "rye" }]],
  ["files/triggers.json", ROWS],
  ["broken.json", '{"prompt": '],
])("%s holds no cases, and stops nothing (%#)", (name, content) => {
  expect(read({ [OWN + name]: content })).toMatchObject({ briefs: [], warnings: [], errors: [] });
});

const after = (row) => `[\n{"query": "a", "should_trigger": true},\n${row}\n]`;

test.each([
  ["x.json", after('{"query": "b"}'), /x\.json:3: "b" has no label\. Add/],
  ["x.json", after('{"query": "b", "should_trigger": "maybe"}'), /:3: "should_trigger" is "maybe"\. Write/],
  ["x.json", after('{"query": " ", "should_trigger": true}'), /:3: this case has no query.*remove it\.$/],
  ["x.json", after('{"query": "b" "should_trigger": true}'), /:3: this is not valid JSON/],
  ["x.json", after('{"query": "b", "should_trigger": true, "should_trigger": false}'), /:3: .*both/],
  ["x.json", '{"should_trigger": [\n{"query": "b", "should_trigger": false}]}', /:2: .*both/],
  ["x.yaml", "should_trigger:\n  - a loaf\n  - note this: a bun\n", /:3: .*needs quotes/],
  ["x.csv", "should_trigger,prompt\ntrue,a loaf, please\n", /:2: this row has more cells.*quotes/],
  ["x.csv", 'prompt,should_trigger\n"a loaf,true\n"a broth",false\n', /:2: a quote opens here/],
  ["x.json", after('{"qeury": "b", "should_trigger": true, "meta": {}}'), /:3: this case has no query/],
  ["x.yaml", "- query: a\n  should_trigger: true\n  query: b\n", /:3: this case has a second "query"/],
  ["x.json", Buffer.from(JSON.stringify(ROWS), "utf16le"), /:1: .*Save it as UTF-8/],
  ["triggers.csv", "a loaf,true\n", /:1: no row names a column/],
  ["x.json", `\`\`\`json\n${JSON.stringify(ROWS)}\n\`\`\``, /:1: this is a Markdown code block/],
  ["triggers.json", "", /:1: the file is empty/],
  ["triggers.csv", Buffer.from("prompt,should_trigger\ncaf\xe9,true\n", "latin1"), /:2: .*Save it as UTF-8/],
])("a fault in %s is refused with its line and cure (%#)", (name, content, message) => {
  expect(read({ [OWN + name]: content }).errors).toEqual([expect.stringMatching(message)]);
});

test.each([
  [`${OWN}x.json`, after('{"query": "b", "expected_output": "Bread"}'), /:3: "b" has no label.*left out/],
  [`${OWN}x.json`, after('{"query": "b", "should_trigger": null}'), /:3: "b" has no label.*left out/],
  [`${OWN}x.json`, after('{"query": "b", "should_trigger": true, "split": "dev"}'), /:3: the split "dev"/],
  [
    `${OWN}x.json`,
    '{"should_trigger": ["a"],\n"borderline": ["a sweet soup"]}',
    /:2: "a sweet soup".*left out/,
  ],
  [`${OWN}x.json`, { skill: "old-name", cases: ROWS }, /no skill "old-name", so its cases count for baking/],
  [`${OWN}x.json`, ROWS.map((row) => ({ ...row, passed: true })), /results of a run.*--cases/],
  [`${OWN}x.csv`, "prompt,should_trigger\n# a loaf,true\na bun,true\n", /:2: this row starts like a comment/],
  [`${OWN}x.yaml`, "should_trigger:\n  - mend loaf #12\n", /:2: YAML takes "#12" for a comment/],
  [`${OWN}x.csv`, "q,should_trigger,expected_skill\na,true,\nb,,", /:3: "b" has no label.*left out/],
  [`${OWN}x.csv`, "q,should_trigger\na,true\n#12 is flat", /:3: "#12 is flat" has no label/],
  [`${OWN}x.csv`, "Prompt,Expected\na,Yes\nb,No", /:2: these rows are left out.*rename it "should_trigger"/],
  [`${OWN}x.yaml`, "should_trigger: [a]\nshould_not_trigger: a broth", /:2: "a broth" is in no list/],
  [`${OWN}x.yaml`, "should_trigger:\n- a\n- Why: no rise", /:3: this row is taken for a note/],
  [
    `${OWN}x.json`,
    { should_trigger: ["a"], should_not_trigger: [{ q: "b", pass: true }] },
    /list is left out/,
  ],
  [`${OWN}x.json`, [{ unheard_of: "a", should_trigger: true }], /no labelled case was recognised/],
  ["evals/skills/baking/triggers.txt", "a loaf", /only JSON, YAML and CSV/],
  ["evals/skills/baking/soups.json", ROWS, /count for baking.*named for soups/],
  [`${OWN}triggers.json`, { unheard_of: 1 }, /no labelled case was recognised/],
  [`${OWN}triggers.md`, "- a loaf", /only JSON, YAML and CSV/],
  ["evals/skills/bakking/triggers.json", ROWS, /2 cases are left out.*Did you mean baking\?/],
  [
    "evals/routing.json",
    rows("prompt", "expect", "baking", "soup"),
    /no skill "soup" here\. Did you mean soups\?/,
  ],
])("nothing in %s is dropped or guessed in silence (%#)", (place, content, message) => {
  expect(read({ [place]: content })).toMatchObject({
    warnings: [expect.stringMatching(message)],
    errors: [],
  });
});

test("a case that stands in two files counts once", () => {
  const { briefs, warnings } = read({ [`${OWN}a.json`]: ROWS, [`${OWN}b.json`]: ROWS });
  expect(briefs).toEqual(PAIR);
  expect(warnings).toEqual([expect.stringMatching(/b\.json:2: .*also stand in .*a\.json/)]);
});

test("skills with everyday names do not take what is under a key or a top folder of that name", () => {
  const { read: of } = reader({
    ...Object.assign({}, ...["baking", "data", "tests"].map((name) => skillAt(`skills/${name}`))),
    "evals/baking/x.json": { data: [ROWS[0]] },
    "tests/triggers.json": [{ query: "a bun", expected_skill: "baking" }],
    "evals/tests/x.json": [ROWS[1]],
  });
  expect(["baking", "data", "tests"].map((name) => of(name).briefs)).toEqual([
    ["+a loaf", "+a bun"],
    [],
    ["-a broth"],
  ]);
});

test("a plugin's name, before a skill's or on a file's path, tells skills apart", () => {
  const { read: of, path } = reader({
    ...Object.assign({}, ...["a/skills/baking", "b/skills/baking", "b/skills/b"].map((at) => skillAt(at))),
    "evals/routing.json": rows("q", "expected_skill", "a:baking", "b:baking"),
    "evals/b/baking.json": [{ query: "a bun", should_trigger: true }],
  });
  expect(["a", "b"].map((root) => of(path(`${root}/skills/baking`)).briefs)).toEqual([
    ["+a loaf"],
    ["+a bun", "+a broth"],
  ]);
});

test("a word list and a pattern's fixtures are not cases", () => {
  const { read: of } = reader({
    ...skillAt("skills/baking"),
    "skills/baking/lexicon.json": { positive: ["good"], negative: ["bad"] },
    "tests/cases.json": rows("input", "should_match", true, false),
  });
  expect(of()).toMatchObject({ briefs: [], warnings: [], errors: [] });
});
