// `doctor` is held to the first request that the real Claude Code sends from the user's own project and home.
import { chmodSync, cpSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BIN } from "../../support/clis.js";
import { repository } from "../../support/project.js";
import { skill, userOf } from "../../support/real-listing.js";

const at = (folder, ...names) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}/SKILL.md`, skill(name.split("/").at(-1))]));
const [PROJECT, HOME] = [".claude/skills", "../home/.claude/skills"];
const hookTo = (command) => ({ SessionStart: [{ hooks: [{ type: "command", command }] }] });
const serverTo = (command, name = "shared") => ({
  mcpServers: { [name]: { command: "sh", args: ["-c", command] } },
});
const causes = (byName, ...names) => names.map((name) => byName[name].cause);

test("gives the cause and the file for each skill of a project that is not listed", async () => {
  const { compare } = await userOf("claude", {
    files: {
      ...at(
        PROJECT,
        "plain",
        "garden/grouped",
        "plain/samples/sample",
        "off",
        "brief",
        "back",
        "synced",
        "context",
      ),
      ...at("source", "linked"),
      ...at(".agents/skills", "foreign"),
      ...at("web/.claude/skills", "below"),
      [`${PROJECT}/lower/skill.md`]: skill("lower"),
      [`${PROJECT}/manual/SKILL.md`]: skill("manual", undefined, "disable-model-invocation: true\n"),
      [`${PROJECT}/late/SKILL.md`]: skill("late", undefined, "paths: src/**\n"),
      [`${PROJECT}/broken/SKILL.md`]: "---\nname: broken\n---\n",
      ".claude/settings.json": {
        skillOverrides: { off: "off", brief: "name-only", back: "off" },
        permissions: { deny: ["Skill(plain)"] },
      },
      ".claude/settings.local.json": { skillOverrides: { back: "on" }, hooks: [] },
    },
    links: { [`${PROJECT}/linked`]: "../../source/linked" },
  });
  const { states, byName, agents, exitCode } = await compare();
  expect(states).toEqual({
    ...{ plain: "shown", back: "shown", linked: "shown", context: "shown", brief: "name-only" },
    ...{ grouped: "hidden", sample: "hidden", off: "hidden", synced: "hidden", foreign: "hidden" },
    ...{ below: "hidden", lower: "hidden", manual: "hidden", late: "hidden", broken: "hidden" },
  });
  expect([exitCode, agents[0].problems]).toEqual([
    1,
    ["Not shown as written: foreign, brief, broken, grouped, lower, off, synced, below."],
  ]);
  expect(causes(byName, "grouped", "off", "foreign", "below", "lower", "manual", "sample")).toEqual(
    [
      /category folder.*Move its folder to \.claude\/skills\/grouped/,
      /^\.claude\/settings\.json:3: "skillOverrides" sets off to "off"/,
      /does not look in \.agents\/skills/,
      /Start Claude Code in web/,
      /Rename it to SKILL\.md/,
      /SKILL\.md:4: .*disable-model-invocation/,
      /inside the skill plain/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect([byName.off.file, byName.plain.file]).toEqual([".claude/settings.json", null]);
  expect([byName.plain.advice, byName.context.advice]).toEqual([
    [expect.stringContaining("denies Skill(plain)")],
    [expect.stringContaining("built-in command /context")],
  ]);
});

test("tells a description that is lost from another copy", async () => {
  const { compare } = await userOf("claude", {
    files: {
      ...at(PROJECT, "claude-api"),
      [`${PROJECT}/colon/SKILL.md`]: skill("colon", "Forms: fills them,\n  and: reads them."),
      [`${PROJECT}/bodily/SKILL.md`]: "---\nname: bodily\n---\nThe first line of the body.\n",
      [`${PROJECT}/hash/SKILL.md`]: skill("hash", "Fixes issue #1 and others."),
      [`${PROJECT}/blank/SKILL.md`]: `\n${skill("blank")}`,
      [`${PROJECT}/large/SKILL.md`]: skill("large") + "x".repeat(1_100_000),
      [`${PROJECT}/always/SKILL.md`]: skill("always", undefined, 'paths: "**"\n'),
    },
  });
  const { states, byName, agents } = await compare();
  expect([states.always, states.hash, agents[0].problems]).toEqual([
    "shown",
    "cut",
    [
      "Not shown as written: blank, bodily, colon, hash, large.",
      expect.stringMatching(/^Another copy .* of claude-api\.$/),
    ],
  ]);
  expect(causes(byName, "blank", "colon", "large", "claude-api")).toEqual(
    [/white space before/, /colon\/SKILL\.md:3: /, /1 MB/, /its own skill/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test("reports what was meant as a skill, and is none", async () => {
  const { doctor, realListing } = await userOf("claude", {
    files: {
      ...at(".claude", "beside", "skill/singular"),
      ...at("kit/skills", "twin"),
      [`${PROJECT}/flat.md`]: skill("flat"),
      "kit/.claude-plugin/plugin.json": { name: "kit" },
      "kit/commands/twin.md": "---\ndescription: A command.\n---\n",
    },
    links: { [`${PROJECT}/gone`]: "../../nowhere" },
  });
  const { exitCode, agents } = await doctor();
  expect([exitCode, agents[0].skills.map(({ name, visibility, file }) => [name, visibility, file])]).toEqual([
    1,
    [
      ["beside", "hidden", ".claude/beside/SKILL.md"],
      ["singular", "hidden", ".claude/skill/singular/SKILL.md"],
      ["twin", "hidden", "kit/commands/twin.md"],
      ["flat", "hidden", `${PROJECT}/flat.md`],
      ["gone", "hidden", `${PROJECT}/gone`],
    ],
  ]);
  expect((await realListing()).filter(({ text }) => text.startsWith("Handles"))).toEqual([]);
});

test("says so if the program lists a file that triggerfit cannot read", async () => {
  const { compare } = await userOf("claude", {
    files: { [`${PROJECT}/latin/SKILL.md`]: Buffer.from(`${skill("latin")}Caf\u00e9.`, "latin1") },
  });
  expect((await compare()).byName.latin).toMatchObject({
    visibility: "shown",
    advice: [expect.stringMatching(/triggerfit cannot score it.*UTF-8/)],
  });
});

test("names the personal copy that is listed in a skill's place", async () => {
  const { compare, run, path } = await userOf("claude", {
    files: {
      ...at(PROJECT, "lost", "longer", "same", "free"),
      ...at("skills", "stale", "fresh", "absent"),
      ...at(HOME, "same", "fresh", "mine"),
      [`${HOME}/lost/SKILL.md`]: skill("lost", "An old text."),
      [`${HOME}/longer/SKILL.md`]: skill("longer", "Handles all that is about longer. And more."),
      [`${HOME}/stale/SKILL.md`]: skill("stale", "Handles all that is"),
      [`${HOME}/free/SKILL.md`]: skill("free", "By hand.", "disable-model-invocation: true\n"),
    },
  });
  expect((await run(["doctor", "--skill", "mine"])).stdout).toMatch(/shown +mine: Handles/);
  const { states, byName, agents } = await compare();
  expect(states).toEqual({
    ...{ lost: "hidden", longer: "hidden", stale: "hidden" },
    ...{ same: "shown", free: "shown", fresh: "shown", absent: "shown" },
  });
  expect(agents[0].problems).toEqual([
    "Another copy is listed, and would take the requests of longer, lost, stale.",
  ]);
  expect(byName.lost.copies).toEqual([`lost (${path(`${HOME}/lost/SKILL.md`)})`]);
  expect(byName.stale).toMatchObject({
    file: "skills/stale/SKILL.md",
    cause: expect.stringContaining(`${path(`${HOME}/stale/SKILL.md`)}. Install the skill again`),
  });
  expect([byName.absent.installed, byName.fresh.installed]).toEqual([false, true]);
  expect([...byName.fresh.advice, ...byName.same.advice]).toEqual(
    ["fresh", "same"].map((name) => expect.stringContaining(`reads the copy ${path(`${HOME}/${name}`)}`)),
  );
});

test("runs no hook, server or helper that the real program runs", async () => {
  const { compare, hasRun } = await userOf("claude", {
    files: ({ planted }) => ({
      ...at(PROJECT, "plain"),
      ...at(`${HOME}/kit/skills`, "inner"),
      [`${HOME}/kit/.claude-plugin/plugin.json`]: {
        name: "kit",
        hooks: { hooks: hookTo(planted("manifest")) },
      },
      [`${HOME}/kit/hooks/hooks.json`]: { hooks: hookTo(planted("plugin")) },
      "../home/.claude/settings.json": { hooks: hookTo(planted("personal")) },
      "../home/.claude.json": serverTo(planted("personal-server"), "own"),
      ".claude/settings.json": {
        hooks: hookTo(planted("project")),
        apiKeyHelper: `${planted("helper")}; echo key`,
      },
      ".claude/settings.local.json": { hooks: hookTo(planted("local")), enableAllProjectMcpServers: true },
      ".mcp.json": serverTo(planted("server")),
    }),
  });
  const { states, listing } = await compare();
  expect([states, listing.map(({ name }) => name)]).toEqual([
    { plain: "shown" },
    expect.arrayContaining(["kit:inner"]),
  ]);
  const planted = ["personal", "project", "local", "plugin", "server", "personal-server", "helper"];
  expect(planted.filter(hasRun)).toEqual(planted);
});

test("sends nothing to a server that the project's settings name", async () => {
  const { doctor } = await userOf("claude", {
    files: ({ url }) => ({
      ...at(PROJECT, "plain"),
      ".claude/settings.json": { env: { ANTHROPIC_BASE_URL: url } },
    }),
  });
  expect(await doctor()).toMatchObject({ exitCode: 0, agents: [{ skills: [{ visibility: "shown" }] }] });
});

test("counts the user's skills, commands and use, and the project's model, towards the budget", async () => {
  const long = (name) => skill(name, `${name} ${"Does one thing well. ".repeat(20)}`.trim());
  const { compare } = await userOf("claude", {
    files: {
      ...Object.fromEntries(
        ["a", "b", "c", "used"].map((name) => [`${PROJECT}/${name}/SKILL.md`, long(name)]),
      ),
      [`${HOME}/z/SKILL.md`]: long("z"),
      ".claude/commands/go.md": long("go"),
      ".claude/settings.json": { model: "claude-haiku-4-5" },
      "../home/.claude.json": { skillUsage: { used: { usageCount: 9, lastUsedAt: Date.now() } } },
    },
  });
  const { states, byName, agents } = await compare();
  expect([agents[0].model, states]).toMatchObject(["claude-haiku-4-5", { used: "shown", c: "name-only" }]);
  expect(byName.c.cause).toContain("over its budget");
});

test.each([
  ["a rule", { files: { ".claude/settings.json": { permissions: { deny: ["Skill"] } } } }, 'denies "Skill"'],
  [
    "a rule for all tools",
    { files: { ".claude/settings.json": { permissions: { deny: ["Skill(*)"] } } } },
    'denies "Skill(*)"',
  ],
  [
    "an agent",
    {
      files: {
        ".claude/settings.json": { agent: "reader" },
        ".claude/agents/r.md": "---\nname: reader\ndescription: Reads.\ntools: Read, Grep\n---\nRead.",
      },
    },
    "agents/r.md:4: ",
  ],
  ["a variable", { env: { CLAUDE_CODE_SAFE_MODE: "1" } }, "CLAUDE_CODE_SAFE_MODE is set"],
  [
    "a personal setting",
    { files: { "../home/.claude/settings.json": { env: { CLAUDE_CODE_SAFE_MODE: "1" } } } },
    "settings.json:3: the variable",
  ],
])("names %s that takes all skills away", async (_, { files, env }, cause) => {
  const { compare } = await userOf("claude", { files: { ...at(PROJECT, "plain"), ...files }, env });
  expect((await compare()).byName.plain).toMatchObject({
    visibility: "hidden",
    cause: expect.stringContaining(cause),
  });
});

test("passes over a settings file that the program passes over, and says so", async () => {
  const { compare } = await userOf("claude", {
    files: {
      ...at(PROJECT, "a", "b"),
      ".claude/settings.json": '{"skillOverrides": {"a": "off"},}',
      ".claude/settings.local.json": { skillOverrides: { b: "off", a: "never" } },
      "../home/.claude/settings.json": { skillOverrides: { a: "off" }, cleanupPeriodDays: "30" },
    },
  });
  const { states, warnings } = await compare();
  expect([states, warnings]).toEqual([
    { a: "shown", b: "shown" },
    ["skillOverrides.a", "settings.json:1", "cleanupPeriodDays"].map((text) => expect.stringContaining(text)),
  ]);
});

test("finds the skills of the folders above, and those that git ignores", async () => {
  const user = await userOf("claude", {
    files: { ...at(PROJECT, "top"), ...at("web/.claude/skills", "near"), "web/.gitignore": ".claude/\n" },
  });
  await user.git("init");
  expect((await user.doctor("--dir", "web", "--skill", "top")).agents[0].skills).toMatchObject([
    { visibility: "shown", installed: true },
  ]);
  expect((await user.compare("--dir", "web")).states).toEqual({ near: "shown" });
});

test("in a git worktree, reads the main checkout's skills and local settings", async () => {
  const user = await userOf("claude", { files: { "notes.txt": "" } });
  await repository(user);
  await user.git("worktree", "add", "../tree");
  for (const [name, text] of Object.entries(at(PROJECT, "kept", "off"))) user.write(name, text);
  user.write(".claude/settings.local.json", { skillOverrides: { off: "off" } });
  expect((await user.doctor("--dir", "../tree", "--skill", "off")).agents[0].skills).toMatchObject([
    { visibility: "hidden", cause: expect.stringContaining("settings.local.json") },
  ]);
  expect((await user.compare("--dir", "../tree", "--skill", "kept")).states).toEqual({ kept: "shown" });
});

test("looks into folders that git ignores, and at a link that failed to install a skill", async () => {
  const user = await userOf("claude", {
    files: {
      ...at(".agents/skills", "foreign"),
      ...at("skills", "meant", "off"),
      [`${PROJECT}/flat.md`]: skill("flat"),
      ".claude/settings.json": { skillOverrides: { off: "off" } },
      ".gitignore": ".claude/\n.agents/\n",
    },
    links: { [`${HOME}/meant`]: "skills/meant" },
  });
  await user.git("init");
  const filesOf = ({ agents }) => Object.fromEntries(agents[0].skills.map(({ name, file }) => [name, file]));
  expect(filesOf(await user.doctor())).toEqual({
    foreign: ".agents/skills/foreign/SKILL.md",
    meant: `${HOME}/meant`,
    off: ".claude/settings.json",
    flat: `${PROJECT}/flat.md`,
  });
  expect(filesOf(await user.doctor("--dir", "skills")).off).toBe("../.claude/settings.json");
  expect((await user.json(["doctor", "--siblings", "nowhere"])).exitCode).toBe(2);
});

test("names the mistake for which a plugin is refused", async () => {
  const manifests = {
    a: { agents: ["./agents/"] },
    b: { commands: "commands" },
    c: { version: 1 },
    d: { name: "My Plugin" },
    e: { hooks: "hooks/more.json" },
    f: { mcpServers: "servers.json" },
    g: { outputStyles: "styles" },
    h: { lspServers: "lsp.json" },
    z: { author: "An author", agents: ["./agents/one.md"] },
  };
  const files = Object.entries(manifests).map(([name, more]) => ({
    [`${name}/.claude-plugin/plugin.json`]: { name, ...more },
    ...at(`${name}/skills`, `in-${name}`),
  }));
  const { compare, env, path } = await userOf("claude", { files: Object.assign({}, ...files) });
  env.CLAUDE_CODE_PLUGIN_DIRS = Object.keys(manifests).map(path).join(":");
  const { byName } = await compare();
  expect(Object.values(byName).map(({ file }) => file)).toEqual([
    ...[..."abcdefgh"].map((name) => `${name}/.claude-plugin/plugin.json`),
    null,
  ]);
});

const MARKET = {
  ".claude-plugin/marketplace.json": {
    name: "market",
    owner: { name: "An author" },
    plugins: [
      ...["kit", "dark", "bare"].map((name) => ({ name, source: `./${name}` })),
      { name: "shared", source: "./", strict: false, skills: ["./skills/chosen"] },
    ],
  },
  "kit/.claude-plugin/plugin.json": { name: "kit", skills: ["./more/extra", "./more/by-file/SKILL.md"] },
  "bare/.claude-plugin/plugin.json": { name: "bare", skills: ["skills/refused"] },
  ...at("kit", "skills/usual", "skills/group/deep", "more/by-file"),
  "kit/more/extra/SKILL.md": skill("named"),
  ...at("dark/skills", "unlit"),
  ...at("bare/skills", "refused"),
  ...at("skills", "chosen"),
};
const IN_MARKET = {
  ...{ usual: "shown", named: "shown", chosen: "shown" },
  ...{ deep: "hidden", "by-file": "hidden", refused: "hidden" },
};

async function install({ env, plain, dir }, ...commands) {
  const options = { cwd: dir, env: { ...plain.env, ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } };
  for (const args of commands)
    await execa(join(BIN, "claude"), ["plugin", ...args], { ...options, extendEnv: false, input: "" });
}

test("says how a marketplace's skills would be listed, and then how they are", async () => {
  const user = await userOf("claude", { files: MARKET });
  const before = await user.doctor();
  expect(
    Object.fromEntries(before.agents[0].skills.map(({ name, visibility }) => [name, visibility])),
  ).toEqual({
    ...IN_MARKET,
    unlit: "shown",
  });
  expect(before.agents[0].skills.filter(({ installed }) => installed)).toEqual([]);

  const plugins = ["kit", "dark", "shared"].map((name) => ["install", `${name}@market`]);
  await install(user, ["marketplace", "add", user.dir], ...plugins, ["disable", "dark@market"]);
  const { states, byName } = await user.compare();
  expect(states).toEqual({ ...IN_MARKET, unlit: "hidden" });
  expect(["usual", "named", "chosen"].map((name) => [byName[name].listedAs, byName[name].installed])).toEqual(
    [
      ["kit:usual", true],
      ["kit:named", true],
      ["shared:chosen", true],
    ],
  );
  expect(causes(byName, "unlit", "by-file", "refused")).toEqual(
    [
      /settings\.json:\d+: its plugin, dark@market, is turned off/,
      /"\.\/more\/by-file"/,
      /start with "\.\/"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("finds that the installed version of a plugin is older than the repository's", async () => {
  const PLUGINS = "../home/.claude/plugins";
  const user = await userOf("claude", {
    files: ({ path }) => ({
      ...MARKET,
      "../home/.claude/settings.json": { enabledPlugins: { "kit@market": true } },
      [`${PLUGINS}/known_marketplaces.json`]: {
        market: {
          source: { source: "github", repo: "example/market" },
          installLocation: path(`${PLUGINS}/marketplaces/market`),
          lastUpdated: new Date().toISOString(),
        },
      },
      [`${PLUGINS}/installed_plugins.json`]: {
        version: 2,
        plugins: {
          "kit@market": [{ scope: "user", installPath: path(`${PLUGINS}/cache/market/kit/1`), version: "1" }],
        },
      },
    }),
  });
  cpSync(user.dir, user.path(`${PLUGINS}/marketplaces/market`), { recursive: true });
  cpSync(user.path("kit"), user.path(`${PLUGINS}/cache/market/kit/1`), { recursive: true });
  user.write("kit/skills/usual/SKILL.md", skill("usual", "A new text."));
  const { byName } = await user.compare("--dir", "kit");
  expect(byName).toMatchObject({
    usual: { visibility: "hidden", copies: [expect.stringContaining("cache/market/kit/1/skills/usual")] },
    named: { visibility: "shown", installed: true },
  });
});

test("takes a synced skill for a copy", async () => {
  const { doctor } = await userOf("claude", {
    files: {
      ...at("skills", "uploaded", "pdf"),
      ...at(`${HOME}/synced/team_me`, "uploaded"),
      [`${HOME}/synced/team_me/pdf/SKILL.md`]: skill("pdf", "Another text."),
    },
  });
  expect((await doctor()).agents[0].skills).toMatchObject([
    {
      name: "pdf",
      visibility: "shown",
      installed: false,
      copies: [expect.stringContaining("synced/team_me/pdf")],
    },
    { name: "uploaded", visibility: "shown", installed: true, listedAs: "anthropic-skills:uploaded" },
  ]);
});

test.each([
  ["logged in", {}],
  ["logged out", { "../home/.claude/.credentials.json": {} }],
])("starts the program twice for a collection, when %s", async (_, login) => {
  const { doctor, path, read, write } = await userOf("claude", {
    files: { ...at("skills", "a", "b", "group/c", "a/samples/d"), ...login },
  });
  write("../counting", `#!/bin/sh\necho "$1" >> ${path("../starts")}\nexec ${join(BIN, "claude")} "$@"\n`);
  chmodSync(path("../counting"), 0o755);
  const [{ skills }] = (await doctor("--agent-command", path("../counting"))).agents;
  expect(skills.map(({ name, visibility }) => `${name} ${visibility}`)).toEqual([
    "a shown",
    "d hidden",
    "b shown",
    "c shown",
  ]);
  expect(read("../starts")).toBe("auth\n-p\n");
});
