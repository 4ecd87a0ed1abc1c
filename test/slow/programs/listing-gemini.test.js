// `doctor` against what the real Gemini CLI lists when it starts in the user's project.
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { VERSIONS } from "../../support/clis.js";
import { causesOf, countStarts, skillsIn } from "../../support/listing-checks.js";
import { skill, userOf } from "../../support/real-listing.js";

const HOME = "../home/.gemini";
const json = (value) => JSON.stringify(value, null, 2);
const hooks = (command) => ({ SessionStart: [{ hooks: [{ type: "command", command }] }] });
const servers = (command) => ({ tools: { command: "sh", args: ["-c", command] } });
const settings = (more) =>
  json({
    ...more,
    model: { name: "gemini-2.5-flash" },
    security: { auth: { selectedType: "gemini-api-key" }, ...more?.security },
  });
const ONE_SKILL = { ...skillsIn(".agents/skills", "plain"), [`${HOME}/settings.json`]: settings() };

test("each place, fault, setting and extension, with nothing run", async () => {
  const file = (name, text) => ({ [`.agents/skills/${name}/SKILL.md`]: text });
  const extension = (folder, name, more) => ({
    [`${folder}/gemini-extension.json`]: { name, version: "1.0.0", ...more },
  });
  const user = await userOf("gemini", {
    files: ({ path, planted }) => ({
      ...skillsIn(
        ".agents/skills",
        "plain",
        "garden/nested",
        "plain/samples/inner",
        "off-here",
        "off-everywhere",
      ),
      ...skillsIn(".agents/skills", "ignored", "skill-creator", "beats-personal"),
      ...skillsIn(".claude/skills", "of-claude"),
      ...skillsIn("../shelf", "linked-folder", "linked-file"),
      ...file(".draft", skill("draft")),
      ...file("marked", `\uFEFF${skill("marked")}`),
      ...file("two-lines", skill("two-lines", "Use when: it goes\n  on: over two lines.")),
      ...file("nameless", "---\ndescription: Has no name.\n---\n"),
      ...file("late", `\n${skill("late")}`),
      ...file("twin-a", skill("twin", "The twin that wins.")),
      ".gemini/skills/twin/SKILL.md": skill("twin", "The twin that loses."),
      [`${HOME}/skills/beats-personal/SKILL.md`]: skill("beats-personal", "The personal one."),
      ".gitignore": "ignored\n",
      ".geminiignore": "ignored\n",

      ...skillsIn("skills", "sow", "prune", "mow", "graft"),
      ...skillsIn(`${HOME}/extensions/garden/skills`, "sow"),
      ...skillsIn(`${HOME}/extensions/orchard/skills`, "prune"),
      ...skillsIn(`${HOME}/extensions/nursery/skills`, "graft"),
      ...skillsIn("../lawn/skills", "mow"),
      ...extension(`${HOME}/extensions/garden`, "garden", {
        mcpServers: servers(planted("extension-server")),
      }),
      ...extension(`${HOME}/extensions/orchard`, "orchard"),
      ...extension(`${HOME}/extensions/nursery`, "nursery"),
      ...extension("../lawn", "lawn"),
      [`${HOME}/extensions/garden/hooks/hooks.json`]: { hooks: hooks(planted("extension-hook")) },
      [`${HOME}/extensions/lawn/.gemini-extension-install.json`]: { type: "link", source: path("../lawn") },
      [`${HOME}/extensions/nursery/.gemini-extension-install.json`]: { type: "git", source: path("../gone") },
      [`${HOME}/extensions/extension-enablement.json`]: json({
        garden: { overrides: ["!/*", `${path(".")}/*`] },
        orchard: { overrides: [`!${path("..")}/*`] },
      }),

      [`${HOME}/trustedFolders.json`]: { [path("..")]: "DO_NOT_TRUST", [path(".")]: "TRUST_FOLDER" },
      [`${HOME}/settings.json`]: settings({
        skills: { disabled: ["Off-Everywhere"] },
        hooks: hooks(planted("hook")),
        mcpServers: servers(planted("server")),
        tools: { discoveryCommand: `sh -c '${planted("discovery")}; echo []'` },
        security: { blockGitExtensions: true },
      }),
      ".gemini/settings.json": json({
        skills: { disabled: ["off-here"] },
        model: { name: "gemini-2.5-pro" },
        hooks: hooks(planted("project-hook")),
      }),
    }),
    links: {
      ".agents/skills/linked-folder": "../../../shelf/linked-folder",
      ".agents/skills/linked-file/SKILL.md": "../../../../shelf/linked-file/SKILL.md",
      // The copy of what a link leads to must not become the replica's settings.
      ".agents/skills/plain/agents/openai.yaml": "../../../../.gemini/settings.json",
    },
  });
  const result = await user.compare();
  expect(causesOf(result)).toEqual({
    nested: expect.stringMatching(/nested\/SKILL.md:1: it lies in a category folder/),
    inner: expect.stringMatching(/inner\/SKILL.md:1: it lies inside the skill plain/),
    draft: expect.stringMatching(/SKILL.md:1: it lies in .draft,/),
    "of-claude": expect.stringMatching(/Gemini CLI does not look in .claude\/skills/),
    nameless: expect.stringMatching(/nameless\/SKILL.md:1: its frontmatter has no name/),
    late: expect.stringMatching(/late\/SKILL.md:1: it does not start with frontmatter/),
    twin: expect.stringMatching(/.gemini\/skills\/twin\/SKILL.md:1: .*another copy.*twin-a/),
    "off-here": expect.stringMatching(/^.gemini\/settings.json:4: "skills.disabled"/),
    "off-everywhere": expect.stringMatching(/home\/.gemini\/settings.json:4: "skills.disabled"/),
    prune: expect.stringMatching(/extension-enablement.json:10: its extension orchard is turned off/),
    graft: expect.stringMatching(/settings.json:\d+: "blockGitExtensions" blocks its extension nursery/),
  });
  expect(result.agents[0]).toMatchObject({ model: "gemini-2.5-pro", version: VERSIONS.gemini });
  expect([result.byName.mow.installed, user.hasRun("hook")]).toEqual([true, true]);
});

test("a subfolder has no skills from above, and GEMINI_CLI_HOME moves the user's own", async () => {
  const user = await userOf("gemini", {
    files: {
      ...skillsIn(".agents/skills", "above"),
      ...skillsIn("../moved/.agents/skills", "moved"),
      ...skillsIn("../home/.agents/skills", "left-behind"),
      ...skillsIn("app/source", "above", "moved", "left-behind"),
      "../moved/.gemini/settings.json": settings(),
    },
  });
  execaSync("git", ["init", "-q"], { cwd: user.dir });
  user.env.GEMINI_CLI_HOME = user.path("../moved");
  const { agents, listing } = await user.compare("--dir", "app");
  expect(agents[0].skills.filter((one) => one.installed).map(({ name }) => name)).toEqual(["moved"]);
  expect(listing.filter(({ name }) => ["above", "left-behind"].includes(name))).toEqual([]);
});

test("a folder that is marked as untrusted has only the user's own skills", async () => {
  const user = await userOf("gemini", {
    files: ({ path }) => ({
      ...skillsIn(".agents/skills", "plain"),
      ...skillsIn("source", "personal"),
      ...skillsIn(`${HOME}/skills`, "personal"),
      ".gemini/settings.json": { skills: { disabled: ["personal"] } },
      [`${HOME}/trustedFolders.json`]: json({ [path("..")]: "DO_NOT_TRUST" }),
    }),
  });
  const result = await user.doctor();
  expect(causesOf(result)).toEqual({
    plain: expect.stringMatching(/trustedFolders.json:2: you have marked this folder as untrusted/),
  });
  // Without a terminal it refuses such a folder, unless the variable gives the same answer in its place.
  user.write(`${HOME}/settings.json`, settings({ security: { folderTrust: { enabled: false } } }));
  user.env.GEMINI_CLI_TRUST_WORKSPACE = "false";
  const names = (await user.realListing()).map(({ name }) => name);
  expect([names.includes("plain"), names.includes("personal")]).toEqual([false, true]);
});

test.each([
  [
    { ".gemini/settings.json": json({ skills: { enabled: false } }) },
    /settings.json:3: "skills.enabled" is false/,
  ],
  [
    { ".gemini/.env": "A=1\nGEMINI_PROMPT_AGENTSKILLS=0\n" },
    /.env:2: GEMINI_PROMPT_AGENTSKILLS takes the list/,
  ],
  [
    { ".env": "GEMINI_SYSTEM_MD=1\n", ".gemini/system.md": "Be brief." },
    /system.md:1: .*has no list of skills/,
  ],
])("%j hides every skill", async (files, cause) => {
  const user = await userOf("gemini", { files: { ...ONE_SKILL, ...files } });
  expect(causesOf(await user.compare())).toEqual({ plain: expect.stringMatching(cause) });
});

test.each([
  [
    { ".gemini/settings.json": json({ tools: { exclude: ["activate_skill"] } }) },
    /settings.json:3: "exclude"/,
  ],
  [
    {
      [`${HOME}/policies/own.toml`]:
        '\n[[rule]]\ntoolName = "activate_skill"\ndecision = "deny"\npriority = 500\n',
    },
    /own.toml:2: this rule/,
  ],
])("%j leaves the skills listed, and no tool to load them", async (files, problem) => {
  const user = await userOf("gemini", { files: { ...ONE_SKILL, ...files } });
  const { states, agents, exitCode, tools } = await user.compare();
  expect([states, agents[0].problems, exitCode]).toEqual([
    { plain: "shown" },
    [expect.stringMatching(problem)],
    1,
  ]);
  expect(tools).not.toContain('"name":"activate_skill"');
});

test("it is started twice at most, when its key may be in the keychain", async () => {
  const user = await userOf("gemini", {
    files: { ...skillsIn("skills", "sow", "weed"), [`${HOME}/settings.json`]: settings() },
    env: { GEMINI_API_KEY: undefined },
  });
  const { agents, starts } = await countStarts(user, "gemini");
  expect([agents[0].skills.map(({ visibility }) => visibility), starts]).toEqual([["shown", "shown"], 2]);
});
