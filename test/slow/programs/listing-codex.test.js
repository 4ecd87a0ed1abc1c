// `doctor` against what the real Codex lists when it starts in the user's project.
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { codexConfig, VERSIONS } from "../../support/clis.js";
import { causesOf, countStarts, skillsIn } from "../../support/listing-checks.js";
import { skill, userOf } from "../../support/real-listing.js";

const CONFIG = "../home/.codex/config.toml";
const CACHE = "../home/.codex/plugins/cache/shop";
const DESCRIBES = "[features]\nomit_skill_descriptions = false\n";
const rule = (key, value, enabled) => `[[skills.config]]\n${key} = "${value}"\nenabled = ${enabled}\n`;
const trust = (folder) => `[projects."${folder}"]\ntrust_level = "trusted"\n`;
const hooks = (command) => ({ hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] } });
const server = (name, command) => `[mcp_servers.${name}]\ncommand = "sh"\nargs = ["-c", "${command}"]\n`;

test("each place and each fault of a skill's own files", async () => {
  const file = (name, text) => ({ [`.agents/skills/${name}/SKILL.md`]: text });
  const user = await userOf("codex", {
    files: {
      ...skillsIn(".agents/skills", "plain", "garden/nested", "plain/samples/inner", "a/b/c/d/e/f/deep"),
      ...skillsIn(".agents/skills", ".drafts/draft", "manual", "for-chat", "stray-key", "skill-creator"),
      ...skillsIn(".agents/skills", "ignored", "twin", "kit/skills/tool"),
      ...skillsIn(".codex/skills", "older"),
      ...skillsIn(".claude/skills", "of-claude"),
      ...skillsIn("../shelf", "linked-folder", "linked-file"),
      ...file("marked", `\uFEFF${skill("marked")}`),
      ...file("colon", skill("colon", "Use when: there is a colon.", "argument-hint: [a] [b]\n")),
      ...file("two-lines", skill("two-lines", "Use when: it goes\n  on: over two lines.")),
      ...file("odd-metadata", skill("odd-metadata", undefined, "metadata: text\n")),
      ...file("long-name", skill("n".repeat(65))),
      ...file("nameless", "---\ndescription: Has no name.\n---\n"),
      ".gitignore": "ignored\n",
      ".agents/skills/kit/.claude-plugin/plugin.json": { name: "kit" },
      ".agents/skills/manual/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
      ".agents/skills/for-chat/agents/openai.yaml": "policy:\n  products: [chatgpt]\n",
      ".agents/skills/stray-key/agents/openai.yaml": "allow_implicit_invocation: false\n",
      "../home/.agents/skills/twin/SKILL.md": skill("twin", "The personal twin."),
    },
    links: {
      ".agents/skills/linked-folder": "../../../shelf/linked-folder",
      ".agents/skills/linked-file/SKILL.md": "../../../../shelf/linked-file/SKILL.md",
    },
  });
  const result = await user.compare();
  expect(causesOf(result)).toEqual({
    deep: expect.stringMatching(/deep\/SKILL.md:1: .*does not look that far down/),
    draft: expect.stringMatching(/draft\/SKILL.md:1: it lies in .drafts/),
    manual: expect.stringMatching(/manual\/agents\/openai.yaml:2: "allow_implicit_invocation: false"/),
    "for-chat": expect.stringMatching(/for-chat\/agents\/openai.yaml:2: "products"/),
    "of-claude": expect.stringMatching(/Codex does not look in .claude\/skills/),
    "linked-file": expect.stringMatching(/linked-file\/SKILL.md:1: this SKILL.md is a link/),
    marked: expect.stringMatching(/marked\/SKILL.md:1: it starts with a byte order mark/),
    "two-lines": expect.stringMatching(/two-lines\/SKILL.md:3: this is not valid YAML/),
    "odd-metadata": expect.stringMatching(/odd-metadata\/SKILL.md:4: its "metadata" is not a map/),
    ["n".repeat(65)]: expect.stringMatching(/long-name\/SKILL.md:2: its name has more than 64/),
  });
  const { tool, twin, "skill-creator": creator } = result.byName;
  expect(tool.listedAs).toBe("kit:tool");
  expect(twin.copies).toEqual([expect.stringContaining("home/.agents/skills/twin")]);
  expect([creator.copies.length, result.agents[0].version]).toEqual([1, VERSIONS.codex]);
});

test("the user's rules, a trusted project's settings and plugins, with nothing run or downloaded", async () => {
  const plugin = (name, version, manifest) => ({
    [`${CACHE}/${name}/${version}/.codex-plugin/plugin.json`]: { name, ...manifest },
  });
  const user = await userOf("codex", {
    files: ({ path, planted, url }) => ({
      ...skillsIn(".agents/skills", "by-name", "by-path", "on-again", "by-project"),
      ...skillsIn("skills", "sow", "weed", "prune", "left-out", "mow"),
      ...skillsIn(`${CACHE}/garden/1.10.0/skills`, "sow", "weed"),
      ...skillsIn(`${CACHE}/orchard/local/skills`, "prune"),
      ...skillsIn(`${CACHE}/lawn/local/skills`, "left-out"),
      ...skillsIn(`${CACHE}/lawn/local/more`, "mow"),
      ...plugin("garden", "1.9.0"),
      ...plugin("garden", "1.10.0", {
        hooks: hooks(planted("plugin-hook")),
        mcpServers: { tools: { command: "sh", args: ["-c", planted("plugin-server")] } },
      }),
      ...plugin("orchard", "local"),
      ...plugin("lawn", "local", { skills: "./more" }),
      ".codex/config.toml": `model = "gpt-5.5"\n${DESCRIBES}${rule("name", "by-project", false)}${server("own", planted("project-server"))}`,
      ".codex/hooks.json": hooks(planted("project-hook")),
      "../home/.codex/hooks.json": hooks(planted("hook")),
      [CONFIG]: [
        `notify = ["sh", "-c", "${planted("notify")}"]\n${codexConfig(url, "")}`,
        rule("name", "on-again", false),
        rule("name", "by-name", false),
        rule("path", path(".agents/skills/by-path/SKILL.md"), false),
        rule("name", "on-again", true),
        rule("name", "garden:weed", false),
        '[plugins."garden@shop"]\n[plugins."orchard@shop"]\nenabled = false\n[plugins."lawn@shop"]\n',
        trust(path(".")),
        server("tools", planted("server")),
      ].join(""),
    }),
  });
  const result = await user.compare();
  expect(causesOf(result)).toEqual({
    "by-name": expect.stringMatching(/config.toml:14: this \[\[skills.config]] entry turns the skill off/),
    "by-path": expect.stringMatching(/config.toml:17: this \[\[skills.config]] entry/),
    weed: expect.stringMatching(/config.toml:23: this \[\[skills.config]] entry/),
    prune: expect.stringMatching(/config.toml:27: its plugin orchard@shop is turned off/),
    "left-out": expect.stringMatching(/lawn\/local\/.codex-plugin\/plugin.json:\d+: .*reads no others/),
  });
  expect([result.byName.sow.listedAs, result.agents[0].model]).toEqual(["garden:sow", "gpt-5.5"]);
  expect(user.hasRun("project-server")).toBe(true);
});

test("an untrusted project keeps its skills and loses its settings", async () => {
  const user = await userOf("codex", {
    files: ({ url }) => ({
      ...skillsIn(".codex/skills", "plain"),
      ".codex/config.toml": `model = "gpt-5.5"\n${DESCRIBES}`,
      [CONFIG]: codexConfig(url, ""),
    }),
  });
  const { byName, agents } = await user.compare();
  expect(byName.plain).toMatchObject({
    visibility: "name-only",
    cause: expect.stringMatching(/config.toml:3: .*you have not trusted the project/),
  });
  expect(agents[0].model).not.toBe("gpt-5.5");
});

test("a subfolder has the skills above it, and CODEX_HOME moves the user's own", async () => {
  const user = await userOf("codex", {
    files: ({ url, path }) => ({
      ...skillsIn(".agents/skills", "above"),
      ...skillsIn("../.agents/skills", "outside"),
      ...skillsIn("../moved/skills", "moved"),
      ...skillsIn("../home/.codex/skills", "left-behind"),
      ...skillsIn("app/source", "above", "outside", "moved", "left-behind"),
      ".codex/config.toml": DESCRIBES,
      "../moved/config.toml": codexConfig(url, "") + trust(path(".")),
      "../moved/auth.json": { OPENAI_API_KEY: "dummy" },
    }),
  });
  execaSync("git", ["init", "-q"], { cwd: user.dir });
  user.env.CODEX_HOME = user.path("../moved");
  const { agents, exitCode } = await user.compare("--dir", "app");
  const installed = agents[0].skills.filter((one) => one.installed).map(({ name }) => name);
  expect([installed, exitCode]).toEqual([["above", "moved"], 0]);
  expect(agents[0].billing).toMatch(/^Codex's saved API key/);
});

test.each([
  ["[skills]\ninclude_instructions = false", "hidden", /config.toml:9: "include_instructions = false"/],
  ["omit_skill_descriptions = true", "name-only", /config.toml:8: "omit_skill_descriptions = true"/],
  ["", "name-only", /config.toml:7: Codex sends no descriptions by default/],
])("the setting %j leaves every skill %s", async (setting, visibility, cause) => {
  const user = await userOf("codex", {
    files: ({ url }) => ({ ...skillsIn(".agents/skills", "plain"), [CONFIG]: codexConfig(url, setting) }),
  });
  const { byName } = await user.compare();
  expect(byName.plain).toMatchObject({ visibility, cause: expect.stringMatching(cause) });
});

test("a plugin's source is listed under the plugin's name, after one start, with no login", async () => {
  const user = await userOf("codex", {
    files: {
      ...skillsIn("skills", "sow", "weed"),
      ".claude-plugin/plugin.json": { name: "garden" },
      "../home/.codex/auth.json": {},
      "../home/.codex/models_cache.json": { models: [{ slug: "gpt-5.5", priority: 1, visibility: "list" }] },
    },
  });
  const { agents, starts } = await countStarts(user, "codex");
  expect(agents[0]).toMatchObject({
    model: "gpt-5.5",
    problems: [expect.stringContaining("Codex has no login")],
    skills: ["garden:sow", "garden:weed"].map((listedAs) => ({
      listedAs,
      visibility: "shown",
      installed: false,
    })),
  });
  expect(starts).toBe(1);
});

test("a full list cuts descriptions, by the user's own budget", async () => {
  const user = await userOf("codex", {
    files: ({ url }) => ({
      ".agents/skills/long/SKILL.md": skill("long", "Plans the sowing of each bed. ".repeat(20).trim()),
      [CONFIG]: `${codexConfig(url)}[skills]\nmax_context_tokens = 100\nbundled.enabled = false\n`,
    }),
  });
  const [{ skills }] = (await user.doctor()).agents;
  expect(skills).toMatchObject([
    { visibility: "cut", cause: expect.stringContaining("list of skills is full") },
  ]);
  expect(await user.realListing()).toEqual([{ name: "long", text: skills[0].text }]);
});
