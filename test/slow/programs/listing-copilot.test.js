// doctor against what Copilot CLI lists when a user starts it in their project.
import { execa } from "execa";
import { expect, test } from "vitest";
import { BUILT_INS } from "#src/core/skills/built-ins.js";
import { Installation } from "#src/files/installed/installation.js";
import { VERSIONS } from "../../support/clis.js";
import { skill, userOf } from "../../support/real-listing.js";

const SETTINGS = "../home/.copilot/settings.json";
const PROJECT_SETTINGS = ".github/copilot/settings.json";
const REPOSITORY = { ".git/HEAD": "ref: refs/heads/main\n", ".git/objects/.keep": "", ".git/refs/.keep": "" };

/** A skill in each folder, named after it, whose description says where it lies. */
const skillsAt = (...folders) =>
  Object.fromEntries(
    folders.map((folder) => [`${folder}/SKILL.md`, skill(folder.split("/").at(-1), `Lies in ${folder}.`)]),
  );
const withState = (state, ...names) => Object.fromEntries(names.map((name) => [name, state]));

/** The files alone must give the same list, since lint and --installed have nothing else. */
function expectSameFromFiles({ listing }, installation) {
  const expected = installation.skills.filter(({ cause }) => !cause);
  const own = listing.filter(({ text }) => text.startsWith("Lies in"));
  expect(expected.map(({ listedAs, file }) => `${listedAs} ${file.description}`).sort()).toEqual(
    own.map(({ name, text }) => `${name} ${text}`).sort(),
  );
}

function installationOf(user, folder = ".") {
  const place = { env: user.env, home: user.path("../home"), cwd: user.path(folder) };
  return new Installation("copilot", place);
}

test("folders, depth, links and namesakes, with no hook or server run", async () => {
  const user = await userOf("copilot", {
    files: ({ path, planted }) => {
      const hooks = { sessionStart: [{ type: "command", bash: planted("hook") }] };
      const mcpServers = { own: { command: "sh", args: ["-c", planted("server")], tools: ["*"] } };
      return {
        ...REPOSITORY,
        ...skillsAt(
          ...[
            ".github/skills/first",
            ".agents/skills/first",
            ".agents/skills/second",
            ".claude/skills/third",
          ],
          ...[".agents/skills/a/b/deep", ".agents/skills/second/inner", ".agents/skills/.old/dotted"],
          ...[".gemini/skills/foreign", "../elsewhere/linked", "../elsewhere/pointed"],
          ...["first", "own"].map((name) => `../home/.copilot/skills/${name}`),
          ...["own", "shared"].map((name) => `../home/.agents/skills/${name}`),
          ...["../home/.claude/skills/unread", "../added/extra", "../added/shared"],
        ),
        ".claude/commands/greet.md": "Greet.",
        ".github/hooks/own.json": { version: 1, hooks },
        ".mcp.json": { mcpServers },
        [SETTINGS]: { hooks, skillDirectories: [path("../added")] },
        "../home/.copilot/config.json": { trustedFolders: [path(".")] },
        "../home/.copilot/mcp-config.json": { mcpServers },
      };
    },
    links: {
      ".agents/skills/linked": "../../../elsewhere/linked",
      ".agents/skills/pointed/SKILL.md": "../../../../elsewhere/pointed/SKILL.md",
    },
  });
  const installation = installationOf(user);
  const result = await user.compare();
  expect(result.states).toMatchObject({
    ...withState("shown", "second", "third", "deep"),
    ...withState("hidden", "foreign"),
  });
  expectSameFromFiles(result, installation);
  expect(result.agents[0].version).toBe(VERSIONS.copilot);
  expect([user.hasRun("hook"), user.hasRun("server")]).toEqual([true, true]);
});

test("in a subfolder, with its own folder moved and more named by a variable", async () => {
  const user = await userOf("copilot", {
    files: {
      ...REPOSITORY,
      ...skillsAt(
        ...[
          ".github/skills/both",
          "app/.agents/skills/both",
          "app/.agents/skills/near",
          ".claude/skills/far",
        ],
        ...[
          "../.agents/skills/above",
          "../home/.agents/skills/shared",
          "../moved/skills/own",
          "app/more/named",
        ],
      ),
    },
  });
  Object.assign(user.env, { COPILOT_HOME: user.path("../moved"), COPILOT_SKILLS_DIRS: "none, more" });
  const installation = installationOf(user, "app");
  const result = await user.compare("--dir", "app");
  expect(result.states).toMatchObject({ near: "shown", named: "shown", both: "hidden" });
  expectSameFromFiles(result, installation);
});

test("frontmatter that it refuses", async () => {
  const refused = {
    colon: skill("colon", "Use when: asked."),
    long: skill("long", "x".repeat(1025)),
    blank: `\n${skill("blank")}`,
    hint: skill("hint", undefined, "argument-hint: [file]\n"),
    quoted: skill("quoted", undefined, 'user-invocable: "true"\n'),
    twice: skill("twice", undefined, "license: a\nlicense: b\n"),
    brötchen: skill("brötchen"),
    2048: skill("2048"),
    manual: skill("manual", undefined, "disable-model-invocation: true\n"),
  };
  const taken = {
    marked: `\uFEFF${skill("marked", "Lies in a file with a mark.")}`,
    "2027-01-02": skill("2027-01-02", "Lies in a folder named like a date."),
    nameless: "---\ndescription: Lies in a file with no name.\n---\n",
    full: skill("full", `>\n  Lies in ${"x".repeat(1016)}`),
    "Two Words": skill("Two Words", "Lies in a folder with a space.", "paths: '*.txt'\n"),
  };
  const files = Object.entries({ ...refused, ...taken }).map(([name, text]) => [
    `.github/skills/${name}/SKILL.md`,
    text,
  ]);
  const personal = skillsAt("../home/.copilot/skills/colon", "../home/.copilot/skills/manual");
  const user = await userOf("copilot", { files: { ...Object.fromEntries(files), ...personal } });
  const installation = installationOf(user);
  const result = await user.compare();
  expect(result.states).toMatchObject({
    ...withState("hidden", ...Object.keys(refused)),
    ...withState("shown", ...Object.keys(taken)),
  });
  expect(result.byName[2048].cause).toMatch(/SKILL\.md:2.*"name" is not text/);
  expect(result.byName.hint.cause).toMatch(/SKILL\.md:4.*"argument-hint" is not text/);
  expectSameFromFiles(result, installation);
});

test.each([true, false])(
  "settings and plugins, where the project's being trusted is %s",
  async (isTrusted) => {
    const user = await userOf("copilot", {
      files: ({ path, planted }) => {
        const copied = (name, enabled) => {
          const cache_path = path(`../home/.copilot/installed-plugins/far/${name}`);
          return { name, marketplace: "far", installed_at: "2027-01-01T00:00:00Z", enabled, cache_path };
        };
        const plugins = ["oven", "stove", "grill", "single"].map((name) => ({ name, source: `./${name}` }));
        return {
          ...REPOSITORY,
          ...skillsAt(
            ...[".github/skills/off", ".github/skills/muted", ".claude/skills/ignored", "tools/added"],
            ...["oven/skills/heat", "oven/skills/bake", "oven/skills/quiet", "grill/skills/sear", "single"],
            ...["stove/listed/heat", "stove/skills/unlisted"],
            ...["on/skills/fetched", "unnamed/skills/idle"].map(
              (name) => `../home/.copilot/installed-plugins/far/${name}`,
            ),
          ),
          ".claude-plugin/marketplace.json": { name: "kitchen", owner: { name: "o" }, plugins },
          "oven/.claude-plugin/plugin.json": {
            name: "oven",
            hooks: { hooks: { sessionStart: [{ type: "command", bash: planted("hook") }] } },
          },
          "stove/plugin.json": { name: "stove", skills: "./listed" },
          [PROJECT_SETTINGS]: {
            disabledSkills: ["muted"],
            skillDirectories: ["tools"],
            enabledPlugins: { "grill@kitchen": true },
          },
          [SETTINGS]: {
            disabledSkills: ["off", "oven:quiet"],
            ignoredSkillsLocations: [path(".claude")],
            extraKnownMarketplaces: { kitchen: { source: { source: "directory", path: path(".") } } },
            enabledPlugins: {
              "oven@kitchen": true,
              "stove@kitchen": true,
              "single@kitchen": true,
              "on@far": true,
            },
          },
          "../home/.copilot/config.json": {
            trustedFolders: isTrusted ? [path("..")] : [],
            installedPlugins: [copied("on", true), copied("unnamed", true)],
          },
        };
      },
    });
    const installation = installationOf(user);
    const result = await user.compare();
    expect(result.states).toMatchObject({
      ...withState("shown", "muted", "bake", "heat", "single"),
      ...withState("hidden", "off", "ignored", "quiet", "unlisted"),
      ...withState(isTrusted ? "shown" : "hidden", "added", "sear"),
    });
    expect(result.byName.off.cause).toMatch(/settings\.json:3.*"disabledSkills"/);
    expect(JSON.stringify(result).includes("which only")).toBe(isTrusted);
    expectSameFromFiles(result, installation);
  },
);

test("past its budget it lists names alone, and doctor starts it at most twice", async () => {
  const many = Array.from({ length: 16 }, (_, index) => `job-${10 + index}`);
  const files = {
    ...Object.fromEntries(
      many.map((name) => [`.github/skills/${name}/SKILL.md`, skill(name, name.padEnd(1000, " x"))]),
    ),
    ...skillsAt("skills/uninstalled"),
    "../counted.sh": 'echo >> "$(dirname "$0")/starts"; exec copilot "$@"',
  };
  const user = await userOf("copilot", { files });
  const { states, byName } = await user.compare("--agent-command", "sh ../counted.sh");
  expect(states).toMatchObject({ "job-22": "shown", "job-23": "name-only", uninstalled: "name-only" });
  expect(byName["job-23"].cause).toContain("SKILL_CHAR_BUDGET");
  expect(user.read("../starts").length).toBeLessThanOrEqual(2);
});

test("its built-in commands are those that lint knows", async () => {
  const { plain, env } = await userOf("copilot");
  const { stdout } = await execa("copilot", ["help", "commands"], {
    env: { ...plain.env, ...env },
    extendEnv: false,
  });
  expect(BUILT_INS.copilot.commands.toSorted()).toEqual(stdout.match(/(?<=^ +\/)[a-z-]+/gm).sort());
});
