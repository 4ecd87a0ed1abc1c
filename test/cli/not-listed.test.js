// Skills that a program would not list: what lint finds, and what the commands that run trials warn of.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluate, loadSkill } from "#src/index.js";
import { project } from "../support/project.js";
import { CASES, twoSkills } from "../support/two-skills.js";

const KEYWORDS = ["--model", "keywords"];
const text = (name, more = "", description = `Knows ${name} and bread well.`) =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody.\n`;
const at = (folder, ...rest) => ({ [`${folder}/SKILL.md`]: text(folder.split("/").at(-1), ...rest) });
const OTHER = ["", "Says something quite different."];
const MANUAL = "disable-model-invocation: true\n";
const policyOf = (folder) => ({
  [`${folder}/agents/openai.yaml`]: "policy:\n  allow_implicit_invocation: false\n",
});
const cases = { [CASES]: twoSkills[CASES].map(({ query, should_trigger }) => ({ query, should_trigger })) };
const plugin = (more) => ({ ".claude-plugin/plugin.json": { name: "kitchen", ...more } });
const overrides = (value) => ({ skillOverrides: { baking: value } });

function placeWith(files, links = {}) {
  const place = project(files);
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(place.path(name)), { recursive: true });
    symlinkSync(target, place.path(name));
  }
  return place;
}

const QUIET = ["thin-suite", "client-field", "overlap"].flatMap((rule) => ["--disable", rule]);
const lint = (files, links) => placeWith(files, links).json(["lint", ...QUIET]);
const brief = ({ findings }) => findings.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`);

describe("lint", () => {
  test.each([
    [".claude/skills/rye.md", ".claude/skills/rye/SKILL.md"],
    [".agents/skills/rye.md", ".agents/skills/rye/SKILL.md"],
    [".github/skills/rye.md", ".github/skills/rye/SKILL.md"],
    [".gemini/skills/bread/rye.md", ".gemini/skills/rye/SKILL.md"],
    [".claude/skills/rye/SKILL.md.txt", "Rename it to SKILL.md"],
    [".claude/skills/rye/SKILLS.md", "Rename it to SKILL.md"],
    [".claude/skills/rye/README.md", "Rename it to SKILL.md"],
    [".claude/skill/rye/SKILL.md", ".claude/skills/rye/SKILL.md"],
    [".claude/rye/SKILL.md", ".claude/skills/rye/SKILL.md"],
    [".claude/SKILL.md", ".claude/skills/rye/SKILL.md"],
  ])("%s is never loaded, also where it is the only skill", async (file, cure) => {
    const { exitCode, findings } = await lint({ [file]: text("rye") });
    expect([exitCode, findings.filter(({ rule }) => rule === "stray-file")]).toMatchObject([
      1,
      [{ severity: "error", file, skills: ["rye"], cure: expect.stringContaining(cure) }],
    ]);
  });

  test.each([
    ["an archive", { ".claude/skills/rye.zip": "PK\u0003\u0004" }, "error stray-file .claude/skills/rye.zip"],
    [
      "a flat file that is not installed",
      { "skills/rye.md": text("rye") },
      "advice stray-file skills/rye.md",
    ],
    ["a category folder", at(".claude/skills/a/rye"), "error not-listed .claude/skills/a/rye/SKILL.md"],
    [
      "a category folder of a package",
      at("web/.claude/skills/a/rye"),
      "error not-listed web/.claude/skills/a/rye/SKILL.md",
    ],
    [
      "a category folder that Codex reads",
      at(".agents/skills/a/rye"),
      "advice not-listed .agents/skills/a/rye/SKILL.md",
    ],
    [
      "a category folder of a plugin",
      { ...plugin(), ...at("skills/a/rye") },
      "advice not-listed .claude-plugin/plugin.json",
    ],
    [
      "a path that makes Claude Code refuse the plugin",
      { ...plugin({ skills: ["more"] }), ...at("more/rye"), ...at("more/oat") },
      "error not-listed .claude-plugin/plugin.json",
    ],
    [
      "a skill inside another",
      { ...at(".agents/skills/rye"), ...at(".agents/skills/rye/samples/oat") },
      "advice inner-skill .agents/skills/rye/samples/oat/SKILL.md",
    ],
    [
      "a personal namesake",
      { ...at(".claude/skills/rye"), ...at("../home/.claude/skills/rye", ...OTHER) },
      "advice other-copy .claude/skills/rye/SKILL.md",
    ],
    [
      "a namesake that Codex lists too",
      { ...at(".codex/skills/rye"), ...at("../home/.agents/skills/rye", ...OTHER) },
      "advice other-copy .codex/skills/rye/SKILL.md",
    ],
    [
      "an installed copy that is out of date",
      { ...at("skills/rye"), ...at("../home/.claude/skills/rye", ...OTHER) },
      "advice other-copy skills/rye/SKILL.md",
    ],
    [
      "an override",
      { ...at(".claude/skills/baking"), ".claude/settings.json": overrides("name-only") },
      "advice turned-off .claude/settings.json",
    ],
    [
      "one setting that hides two skills",
      {
        ...at(".claude/skills/rye"),
        ...at(".claude/skills/oat"),
        "../home/.claude/settings.json": { permissions: { deny: ["Skill"] } },
      },
      "advice turned-off ../home/.claude/settings.json",
    ],
    [
      "a built-in skill",
      at(".claude/skills/simplify"),
      "advice built-in-name .claude/skills/simplify/SKILL.md",
    ],
    [
      "a built-in command",
      at(".claude/skills/memory"),
      "advice built-in-name .claude/skills/memory/SKILL.md",
    ],
    [
      "a skill of Codex",
      at(".agents/skills/imagegen"),
      "advice built-in-name .agents/skills/imagegen/SKILL.md",
    ],
    [
      "a project's command",
      { ...at(".claude/skills/rye"), ".claude/commands/rye.md": "Bake." },
      "advice command-name .claude/commands/rye.md",
    ],
    [
      "a plugin's command",
      { ...plugin(), ...at("skills/rye"), "commands/rye.md": "Bake." },
      "advice command-name commands/rye.md",
    ],
    [
      "a skill that only Claude Code hides",
      at(".agents/skills/rye", MANUAL),
      "advice manual-only .agents/skills/rye/SKILL.md",
    ],
    [
      "a skill that only Codex hides",
      { ...at(".claude/skills/rye"), ...policyOf(".claude/skills/rye") },
      "advice manual-only .claude/skills/rye/agents/openai.yaml",
    ],
    [
      "cases for a skill that Codex hides",
      { ...at(".agents/skills/baking"), ...policyOf(".agents/skills/baking"), ...cases },
      "advice bypasses-description .agents/skills/baking/agents/openai.yaml",
    ],
    [
      "cases for a skill with paths",
      { ...at(".claude/skills/baking", 'paths: "*.loaf"\n'), ...cases },
      "advice bypasses-description .claude/skills/baking/SKILL.md",
    ],
    [
      "a space after the first dashes",
      { "skills/rye/SKILL.md": text("rye").replace("---", "--- ") },
      "advice space-after-dashes skills/rye/SKILL.md",
    ],
    [
      "a tab after the last dashes",
      { "skills/rye/SKILL.md": text("rye").replace("---\nBody", "---\t\nBody") },
      "advice space-after-dashes skills/rye/SKILL.md",
    ],
  ])("%s is found once", async (_, files, expected) => {
    const result = await lint(files);
    expect([result.exitCode, ...brief(result)]).toEqual([expected.startsWith("error") ? 1 : 0, expected]);
  });

  test.each([
    ["skills for one program", at(".claude/skills/rye", MANUAL)],
    ["category folders that are installed nowhere", at("skills/bread/rye")],
    [
      "a setting for a skill that is not installed",
      { ...at("skills/baking"), ".claude/settings.json": overrides("off") },
    ],
    ["an installed copy that is up to date", { ...at("skills/rye"), ...at("../home/.claude/skills/rye") }],
    [
      "a translation of an installed skill",
      { ...at("skills/rye"), ...at(".claude/skills/rye"), ...at("de/skills/rye", ...OTHER) },
    ],
    ["a built-in name behind a plugin's", { ...plugin(), ...at("skills/simplify") }],
    ["a built-in name of another program", at(".claude/skills/imagegen")],
    ["a skill that both programs hide", { ...at("skills/rye", MANUAL), ...policyOf("skills/rye") }],
    [
      "a plugin's command that is kept from the model",
      { ...plugin(), ...at("skills/rye"), "commands/rye.md": `---\n${MANUAL}---\nBake.` },
    ],
    ["the folder that OpenCode also reads", at(".opencode/skill/rye")],
    [
      "files beside skills",
      {
        ...at(".claude/skills/rye"),
        ".claude/skills/rye/notes.md": text("notes"),
        ".claude/skills/rye.zip": "PK\u0003\u0004",
        ".claude/skills/README.md": "# Our skills",
        ".claude/skills/_template.md": text("yours"),
        ".claude/skills/oat/SKILL.md.bak": text("oat"),
        ".claude/agents/baker.md": text("baker"),
        "docs/skills/spelt.md": text("spelt"),
      },
    ],
  ])("nothing is said of %s", async (_, files) => {
    expect(await lint(files)).toMatchObject({ exitCode: 0, findings: [], warnings: [] });
  });

  test("a name that several programs have taken is told once", async () => {
    const { findings } = await lint(at("skills/plan"));
    expect(findings.map(({ problem }) => problem)).toEqual([
      expect.stringMatching(
        /^plan has the name of Claude Code's, Copilot CLI's and Gemini CLI's built-in command [^.]*\.$/,
      ),
    ]);
  });

  test("a link that leads nowhere is a finding, and no warning as well", async () => {
    const result = await lint({}, { ".claude/skills/rye": "../../gone", ".agents/skills": "../gone" });
    expect([result.exitCode, result.warnings, ...brief(result)]).toEqual([
      0,
      [],
      "advice broken-link .agents/skills",
      "advice broken-link .claude/skills/rye",
    ]);
  });

  test("a link can mend a category folder, and the file that a link names is no stray", async () => {
    const files = { ...at(".claude/skills/a/rye"), "skills/oats.md": text("oat") };
    const links = { ".claude/skills/rye": "a/rye", ".claude/skills/oat/SKILL.md": "../../../skills/oats.md" };
    expect(brief(await lint(files, links))).toEqual([]);
  });

  test("a SKILL.md that is a link is an error where Codex looks, and only there", async () => {
    const linked = (folder) =>
      lint({ "rye.md": text("rye") }, { [`${folder}/skills/rye/SKILL.md`]: "../../../rye.md" });
    expect(brief(await linked(".agents"))).toEqual(["error not-listed .agents/skills/rye/SKILL.md"]);
    expect(brief(await linked(".claude"))).toEqual([]);
  });

  test("that Codex sends no descriptions by default is told only to someone who has Codex", async () => {
    expect(brief(await lint(at(".agents/skills/rye")))).toEqual([]);
    expect(brief(await lint({ ...at(".agents/skills/rye"), "../home/.codex/auth.json": {} }))).toEqual([
      "advice turned-off ../home/.codex/config.toml",
    ]);
  });

  test.each([
    ["a copy of the skill", at("../home/.claude/skills/rye")],
    ["settings that cannot be read", { "../home/.claude/settings.json": "{" }],
  ])("an error stays when the home folder has %s", async (_, home) => {
    const result = await lint({ ...at(".claude/skills/a/rye"), ...home });
    expect([result.exitCode, ...brief(result)]).toEqual([
      1,
      "error not-listed .claude/skills/a/rye/SKILL.md",
    ]);
  });

  test("settings that cannot be read cost a warning", async () => {
    expect(await lint({ ...at(".claude/skills/rye"), ".claude/settings.json": "{" })).toMatchObject({
      exitCode: 0,
      warnings: [expect.stringMatching(/Claude Code.*settings\.json:1/)],
    });
  });

  test("only the first thin suite gives the drafting command", async () => {
    const { findings } = await project({ ...at("skills/oat"), ...at("skills/rye", ...OTHER) }).json(["lint"]);
    expect(findings.map(({ cure }) => /triggerfit .*/.exec(cure)?.[0])).toEqual([
      "triggerfit cases generate --skill oat --proposer claude",
      undefined,
    ]);
  });
});

describe("before the first trial", () => {
  const nested = { ...at(".claude/skills/a/baking"), ...cases };
  const unlisted = ({ warnings }) => warnings.filter((warning) => warning.includes("not hold until"));

  test.each([
    [["eval"]],
    [["eval", "--dry-run"]],
    [["compare", "--description", "Bakes loaves of bread."]],
    [["optimize", "--dry-run"]],
  ])("%j warns of a category folder, and goes on", async (args) => {
    const result = await project(nested).json([...args, ...KEYWORDS]);
    expect([result.exitCode, ...unlisted(result)]).toEqual([
      0,
      expect.stringMatching(
        /baking does not reach Claude Code.*category folder.*triggerfit doctor --agent claude$/,
      ),
    ]);
  });

  test("the warning is shown among many others, and saved", async () => {
    const broken = Object.fromEntries(
      [1, 2, 3, 4].map((n) => [`.claude/skills/bad-${n}/SKILL.md`, "No head."]),
    );
    const { run, json } = project({ ...nested, ...broken });
    const { stderr } = await run(["eval", ...KEYWORDS]);
    expect(stderr.replace(/\s+/g, " ")).toContain("this result does not hold until that is mended.");
    expect(unlisted(await json(["report"]))).toHaveLength(1);
  });

  test.each([
    [
      "a personal namesake",
      { ...at(".claude/skills/baking"), ...at("../home/.claude/skills/baking", ...OTHER) },
      /personal skill/,
    ],
    [
      "an older copy",
      { ...at("skills/baking"), ...at("../home/.claude/skills/baking", ...OTHER) },
      /Install the skill again/,
    ],
    [
      "an override",
      { ...at(".claude/skills/baking"), ".claude/settings.json": overrides("off") },
      /skillOverrides/,
    ],
    [
      "Codex's policy",
      { ...at(".agents/skills/baking"), ...policyOf(".agents/skills/baking") },
      /allow_implicit/,
    ],
  ])("eval warns of %s", async (_, files, cause) => {
    const result = await project({ ...files, ...cases }).json(["eval", ...KEYWORDS]);
    expect(unlisted(result)).toEqual([expect.stringMatching(cause)]);
  });

  test.each([
    ["a source repository", at("skills/a/baking")],
    ["a skill for one program", at(".claude/skills/baking")],
    ["what the agent's own list has shown", at(".claude/skills/baking", 'paths: "*.loaf"\n')],
  ])("eval adds no warning for %s", async (_, files) => {
    const result = await project({ ...files, ...cases }).json(["eval", ...KEYWORDS]);
    expect([result.exitCode, ...unlisted(result)]).toEqual([0]);
  });

  test("the library warns too", async () => {
    const { dir, env } = project(nested);
    const subject = await loadSkill("baking", { dir, env });
    expect(unlisted(await evaluate({ ...subject, env, agent: async () => [] }))).toHaveLength(1);
  });

  test("a flat file is named when there is no skill to take", async () => {
    const { json } = project({ ".claude/skills/baking.md": text("baking"), ...cases });
    for (const flags of [[], ["--skill", "baking"]])
      expect((await json(["eval", ...flags])).error).toContain("Move it to .claude/skills/baking/SKILL.md");
  });
});

test("lint says first that a skill may not load, and points to doctor", async () => {
  const { run } = project({ ...at(".claude/skills/baking"), ".claude/settings.json": overrides("off") });
  const { stdout, exitCode } = await run(["lint"]);
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(
      /^1 skill: 0 errors, .* baking may not load.*\n\n.*\[turned-off\][\s\S]*triggerfit doctor$/,
    ),
  ]);
});

test("lint names frontmatter that only the skill's own program refuses", async () => {
  const { json } = project(at(".github/skills/baking", "argument-hint: [file]\n"));
  expect((await json(["lint"])).findings).toContainEqual(
    expect.objectContaining({
      rule: "not-listed",
      severity: "advice",
      problem: expect.stringContaining("Copilot CLI"),
    }),
  );
});
