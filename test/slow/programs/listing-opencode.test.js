// `doctor` against what the real OpenCode lists when it starts in the user's project.
import { dirname } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { BIN, VERSIONS } from "../../support/clis.js";
import { causesOf, countStarts, skillsIn } from "../../support/listing-checks.js";
import { skill, userOf } from "../../support/real-listing.js";

const HOME = "../home/.config/opencode";
const json = (value) => JSON.stringify(value, null, 2);
const script = (command) => `process.getBuiltinModule("child_process").execSync(${json(command)})`;

test("each place, fault and permission, with nothing run or downloaded", async () => {
  const file = (name, text) => ({ [`.agents/skills/${name}/SKILL.md`]: text });
  const user = await userOf("opencode", {
    // With no ripgrep, and no XDG variable.
    env: { PATH: [BIN, dirname(process.execPath), "/usr/bin", "/bin"].join(":") },
    files: ({ planted }) => ({
      ...skillsIn(
        ".agents/skills",
        "plain",
        "a/b/c/d/e/f/g/h/deep",
        ".drafts/seen-draft",
        "customize-opencode",
      ),
      ...skillsIn(".agents/skills", "old-one", "old-kept", "asked", "by-agent", "by-variable"),
      ...skillsIn(".claude/skills", "of-claude"),
      ...skillsIn(".gemini/skills", "of-gemini"),
      ...skillsIn(".opencode/skill", "singular", ".drafts/draft"),
      ...skillsIn("extra", "named"),
      ...skillsIn("../shelf", "linked-folder", "linked-file"),
      ...file("colon", skill("colon", "Use when: there is a colon.")),
      ...file("hint", skill("hint", undefined, "argument-hint: [a] [b]\n")),
      ...file("2048", skill("2048")),
      ...file("twice", skill("twice", undefined, "license: a\nlicense: b\n")),
      ...file("nameless", "---\ndescription: Has no name.\n---\n"),
      "../home/.agents/skills/runs/SKILL.md": `---js\n{ name: String(${script(planted("frontmatter"))}) }\n---\n`,

      [`${HOME}/config.json`]: json({ skills: { paths: ["./replaced"] } }),
      "opencode.json": json({
        permission: { skill: { "old-*": "deny", "old-kept": "allow", asked: "ask" } },
        skills: { paths: ["./extra"] },
        default_agent: "gardener",
        mcp: { tools: { type: "local", command: ["sh", "-c", planted("server")] } },
      }),
      ".opencode/agents/gardener.md":
        "---\nmode: primary\npermission:\n  skill:\n    by-agent: deny\n---\nDig.\n",
      ".opencode/plugin/own.js": `${script(planted("plugin"))};\nexport const Own = async () => ({});\n`,
      ...installed(HOME),
      ...installed(".opencode"),
    }),
    links: {
      ".agents/skills/linked-folder": "../../../shelf/linked-folder",
      ".agents/skills/linked-file/SKILL.md": "../../../../shelf/linked-file/SKILL.md",
    },
  });
  user.env.OPENCODE_PERMISSION = json({ skill: { "by-variable": "deny" } });
  const result = await user.compare();
  expect(causesOf(result)).toEqual({
    draft: expect.stringMatching(/draft\/SKILL.md:1: it lies in .drafts/),
    "of-gemini": expect.stringMatching(/OpenCode does not look in .gemini\/skills/),
    hint: expect.stringMatching(/hint\/SKILL.md:4: this is not valid YAML/),
    2048: expect.stringMatching(/2048\/SKILL.md:2: YAML does not read this value as text/),
    twice: expect.stringMatching(/twice\/SKILL.md:5: "license" is given twice/),
    nameless: expect.stringMatching(/nameless\/SKILL.md:1: its frontmatter has no name/),
    "old-one": expect.stringMatching(/^opencode.json:4: "permission.skill.old-\*" denies the skill/),
    "by-agent": expect.stringMatching(/gardener.md:5: "agent.gardener.permission.skill.by-agent" denies/),
    "by-variable": expect.stringMatching(/^\$OPENCODE_PERMISSION:1: /),
  });
  expect([result.byName.named.installed, result.agents[0].version]).toEqual([true, VERSIONS.opencode]);
  expect(["frontmatter", "plugin", "server"].filter(user.hasRun)).toHaveLength(3);
});

test("a namesake is a problem, whichever of the two it happens to list", async () => {
  const user = await userOf("opencode", {
    files: {
      ...skillsIn(".claude/skills", "a"),
      ...skillsIn(".opencode/skills", "b"),
      [`${HOME}/skills/a/SKILL.md`]: skill("a", "The personal one."),
      "../home/.agents/skills/b/SKILL.md": skill("b", "Another personal one."),
      ...installed(HOME),
      ...installed(".opencode"),
    },
  });
  expect((await user.doctor()).agents[0]).toMatchObject({
    problems: [expect.stringMatching(/^Another copy .* of a, b\.$/)],
    skills: ["opencode/skills/a", ".agents/skills/b"].map((place) => ({
      copies: [expect.stringContaining(place)],
    })),
  });
  expect(
    (await user.realListing())
      .map(({ name }) => name)
      .filter((name) => name.length === 1)
      .sort(),
  ).toEqual(["a", "b"]);
});

test("a subfolder has the skills and settings above it, and variables move or turn off folders", async () => {
  const user = await userOf("opencode", {
    files: {
      ...skillsIn(".agents/skills", "above", "denied-above"),
      ...skillsIn("../.agents/skills", "outside"),
      ...skillsIn("../moved/skills", "moved"),
      ...skillsIn("app/source", "above", "denied-above", "moved"),
      ...skillsIn("app/.claude/skills", "of-claude"),
      "opencode.jsonc": '{\n  // A comment.\n  "permission": { "skill": { "{env:DENIED}": "deny" } },\n}',
      ...installed(HOME),
      ...installed("../moved"),
    },
    env: { OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: "1", DENIED: "denied-*" },
  });
  execaSync("git", ["init", "-q"], { cwd: user.dir });
  user.env.OPENCODE_CONFIG_DIR = user.path("../moved");
  const result = await user.compare("--dir", "app");
  expect(causesOf(result)).toEqual({
    "denied-above": expect.stringMatching(/^opencode.jsonc:3: /),
    "of-claude": expect.stringMatching(/^\$OPENCODE_DISABLE_CLAUDE_CODE_SKILLS:1: .*reading .claude\/skills/),
  });
  expect(result.agents[0].skills.filter((one) => !one.installed)).toEqual([]);
  expect(result.listing.filter(({ name }) => name === "outside")).toEqual([]);
});

test.each([
  [{ permission: { skill: "deny" } }, /^opencode.json:3: "permission.skill" denies every skill/],
  [{ permission: { "*": "deny", read: "allow" } }, /^opencode.json:3: "permission.\*" denies every skill/],
  [{ agent: { build: { tools: { skill: false } } } }, /^opencode.json:5: "agent.build.tools.skill" denies/],
])("%j hides every skill", async (config, cause) => {
  const user = await userOf("opencode", {
    files: { ...skillsIn(".agents/skills", "plain"), "opencode.json": json(config), ...installed(HOME) },
  });
  expect(causesOf(await user.compare())).toEqual({ plain: expect.stringMatching(cause) });
});

test("it reads nothing above the replica, nor a file that a setting names, and is started once", async () => {
  const user = await userOf("opencode", {
    files: ({ planted }) => ({
      ...skillsIn("skills", "sow", "weed"),
      "opencode.json": { model: "{file:./gone}", permission: { skill: { "{file:./gone}": "deny" } } },
      "../opencode.json": { mcp: { tools: { type: "local", command: ["sh", "-c", planted("server")] } } },
    }),
  });
  const { agents, starts } = await countStarts(user, "opencode");
  expect([agents[0].skills.map(({ visibility }) => visibility), starts]).toEqual([["shown", "shown"], 1]);
});

test("the list is seen before a model is named", async () => {
  const files = { ...skillsIn(".agents/skills", "plain"), [`${HOME}/opencode.jsonc`]: {} };
  const { agents } = await (await userOf("opencode", { files })).doctor();
  expect(agents[0]).toMatchObject({
    problems: [expect.stringContaining("name no model")],
    skills: [{ visibility: "shown" }],
  });
});

/** The real program would else wait for its plugin library, which it cannot download here. */
function installed(folder) {
  return {
    [`${folder}/node_modules/.keep`]: "",
    [`${folder}/package-lock.json`]: { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
  };
}
