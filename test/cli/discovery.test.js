import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { SKILLS_WITHOUT_CASES, skillAt } from "../support/reader.js";
import { CASES, KEYWORDS, SKILL, skillText, twoSkills } from "../support/two-skills.js";

const other = (name) => skillText({ name, description: "Does something else." });
const EVAL = ["eval", "--skill", "baking", ...KEYWORDS];

test.each(["baking", "skills/baking", SKILL])("--skill %s", async (given) => {
  const { skills } = await project(twoSkills).json(["cases", "list", "--skill", given]);
  expect(skills.map(({ name }) => name)).toEqual(["baking"]);
});

test("siblings come from the skill's own folder, --siblings and --exclude", async () => {
  const { json } = project({
    ...twoSkills,
    "pack/skills/far/SKILL.md": other("far"),
    "node_modules/x/skills/baking/SKILL.md": other("baking"),
  });
  const siblings = async (...flags) => (await json([...EVAL, ...flags])).skills[0].siblings;
  expect(await siblings()).toEqual(["soups"]);
  expect(await siblings("--siblings", "pack", "--exclude", "soups")).toEqual(["far"]);
});

test("a broken sibling, a repeated case and an unknown sibling each get a warning", async () => {
  const rows = [
    twoSkills[CASES][0],
    twoSkills[CASES][0],
    { query: "q", should_trigger: false, expected_skill: "ghost" },
  ];
  const { json } = project({ ...twoSkills, [CASES]: rows, "skills/broken/SKILL.md": "No head." });
  const { warnings, exitCode } = await json(EVAL);
  expect(exitCode).toBe(0);
  expect(warnings.join("\n")).toMatch(/broken\/SKILL\.md:1.*more than once.*ghost/s);
});

test("runs are not kept inside a skill", async () => {
  const { json, path, has } = project({
    ...twoSkills,
    "skills/baking/evals/triggers.json": twoSkills[CASES],
  });
  expect((await json(["eval", ...KEYWORDS], { cwd: path("skills/baking") })).exitCode).toBe(0);
  expect(has("skills/baking/runs")).toBe(false);
});

const pathsIn = ({ skills }) => skills.map(({ path }) => path);

test("skills are found in hidden folders, and not in ignored ones or dependencies", async () => {
  const found = [".agents/skills/a", "packs/p/.apm/skills/b", "skills/group/c", "skills/vendor", "work/kept"];
  const passed = ["dist/d", "node_modules/e", "env/f", "vendor/g", "work/h", "samples/i", "tree/j"];
  const { json } = project({
    ...Object.assign({}, ...[...found, ...passed].map((folder) => skillAt(folder))),
    ".gitignore": "dist/\r\n",
    ".triggerfitignore": "samples\n",
    "work/.gitignore": "/*\n!/kept\n",
    "env/pyvenv.cfg": "",
    "tree/.git": "gitdir: /repo/.git/worktrees/tree\n",
    "docs/skill.md": "# How to write one\n",
  });
  expect(pathsIn(await json(["cases", "list"]))).toEqual(found.map((folder) => `${folder}/SKILL.md`));
  expect(pathsIn(await json(["cases", "list", "--dir", "dist"]))).toEqual(["d/SKILL.md"]);
});

test("a linked skill counts once and is a sibling where it is linked, and no loop hangs", async () => {
  const { json, path } = project({
    ...twoSkills,
    "library/jam/SKILL.md": other("jam"),
    "../away/pickles/SKILL.md": other("pickles"),
  });
  mkdirSync(path("a"));
  const links = {
    "skills/jam": "../library/jam",
    "skills/pickles": "../../away/pickles",
    "skills/baking/up": "../..",
    "a/b": "../library",
    "library/a": "../a",
    self: "self",
    gone: "nowhere",
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, path(link));
  expect(pathsIn(await json(["cases", "list"]))).toEqual([
    "library/jam/SKILL.md",
    SKILL,
    "skills/pickles/SKILL.md",
    "skills/soups/SKILL.md",
  ]);
  expect((await json(EVAL)).skills[0].siblings).toEqual(["jam", "pickles", "soups"]);
});

test("a repository that is one skill gets a score", async () => {
  const { json } = project({
    "SKILL.md": twoSkills[SKILL],
    "evals/prompts.csv": "id,prompt,should_trigger\n1,bread,TRUE\n2,taps,no\n",
    "../near/SKILL.md": other("near"),
  });
  expect((await json(["eval", ...KEYWORDS])).skills).toMatchObject([
    { name: "baking", siblings: [], score: { f1: 1 } },
  ]);
});

test("a marketplace's plugin makes siblings of the skills that it lists, and gives them its name", async () => {
  const { json } = project({
    ...twoSkills,
    "extras/jam/SKILL.md": other("jam"),
    "extras/tools/SKILL.md": other("tools"),
    ".claude-plugin/marketplace.json": {
      plugins: [{ name: "kitchen", source: "./", skills: ["./skills/baking", "./extras/jam"] }],
    },
  });
  expect((await json(["eval", "--skill", "kitchen:baking", ...KEYWORDS])).skills[0].siblings).toEqual([
    "soups",
    "jam",
  ]);
});

test("cases list warns of what weakens a suite, each with its line", async () => {
  const rows = [
    ["a loaf", true],
    ["a loaf", true],
    ["a loaf", false],
    ["/baking now", true],
    ["use the baking skill", true],
  ];
  const lines = [
    ...rows.map(([query, label]) => ({ query, should_trigger: label })),
    { query: "b", should_trigger: false, expected_skill: "soup" },
  ];
  const { warnings, exitCode } = await project({
    ...SKILLS_WITHOUT_CASES,
    ...skillAt("skills/baking", "description: Bakes: bread\ndisable-model-invocation: true"),
    "skills/jam/skill.md": "---\ndescription: Jam for issue #1\n---\n",
    "evals/baking.jsonl": lines.map((row) => JSON.stringify(row)).join("\n"),
  }).json(["cases", "list"]);
  expect(exitCode).toBe(0);
  expect(warnings).toEqual(
    [
      /baking\/SKILL\.md:2: .*unquoted ":"/,
      /skill\.md:2: .*ends before "#1"/,
      /skill\.md:1: .*Rename/,
      /SKILL\.md:3: .*disable-model-invocation/,
      /jsonl:2: .*duplicate/,
      /jsonl:3: .*contradict/,
      /jsonl:6: soup .*Did you mean soups/,
      /jsonl:5: .*names baking/,
      /jsonl:4: .*slash command/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("one skill's broken file stops no other skill, and hides none from the list", async () => {
  const { json } = project({ ...twoSkills, "evals/skills/soups/triggers.json": "[{" });
  expect((await json(EVAL)).exitCode).toBe(0);
  expect(await json(["eval", ...KEYWORDS])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining("soups/triggers.json:1"),
  });
  const listed = await json(["cases", "list"]);
  expect([listed.exitCode, listed.skills[0].cases.length]).toEqual([2, 20]);
});

test("cases list shows cases whose skill is not there", async () => {
  const { json } = project({ "evals/triggers.json": [{ skill: "gone", queries: ["a loaf"] }] });
  expect(await json(["cases", "list"])).toMatchObject({
    exitCode: 0,
    skills: [],
    unmatched: [{ name: "gone", cases: [{ query: "a loaf", line: 2 }] }],
  });
});

const laughs = Array.from(
  { length: 12 },
  (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
);
const BOMB = `a0: &a0 [x]\n${laughs.join("\n")}\n`;

test.each([
  ["the size of SKILL.md", SKILL, () => twoSkills[SKILL] + "x".repeat(2e6), /over the limit of 2 MB/],
  [
    "the size of frontmatter",
    SKILL,
    () => `---\ndescription: ${"x".repeat(1e5)}\n---\n`,
    /limit of 100,000 characters/,
  ],
  [
    "aliases in frontmatter",
    SKILL,
    () => `---\ndescription: Bakes.\n${BOMB}---\n`,
    /limit of 100,000 values/,
  ],
  ["the size of a case file", CASES, () => " ".repeat(33e6), /over the limit of 32 MB/],
  ["the size of YAML", "evals/baking/triggers.yaml", () => "- x\n".repeat(1.1e6), /over the limit of 4 MB/],
  ["nesting in JSON", CASES, () => "[".repeat(1e6), /limit of 64 levels/],
  ["nesting in YAML", "evals/baking/triggers.yaml", () => "[".repeat(1e6), /limit of 64 levels/],
  ["an alias inside its anchor", "evals/baking/triggers.yaml", () => "a: &a [*a]", /limit of 64 levels/],
  [
    "the count of cases",
    CASES,
    () => ({ should_trigger: Array(100_001).fill("q") }),
    /limit of 100,000 cases/,
  ],
  [
    "the length of a query",
    CASES,
    () => ({ should_trigger: ["q".repeat(100_001)] }),
    /limit of 100,000 characters/,
  ],
])("the limit on %s gives a refusal", async (_, name, content, message) => {
  const { error, exitCode } = await project({ ...twoSkills, [name]: content() }).json(EVAL);
  expect([exitCode, error]).toEqual([2, expect.stringMatching(message)]);
  expect(error).toContain(`${name}:`);
});

test("a plugin called vendor is found, a dead link is named, and .triggerfitignore may be UTF-16", async () => {
  const { json, path } = project({
    ...skillAt("plugins/vendor/skills/a"),
    ...skillAt("old/b"),
    "plugins/vendor/.claude-plugin/plugin.json": { name: "vendor" },
    ".triggerfitignore": Buffer.from("\uFEFFold/\r\n", "utf16le"),
  });
  symlinkSync("gone", path("plugins/vendor/skills/c"));
  expect(await json(["cases", "list"])).toMatchObject({
    skills: [{ name: "a" }],
    warnings: [expect.stringMatching(/skills\/c: it is a link that leads nowhere/)],
  });
});
