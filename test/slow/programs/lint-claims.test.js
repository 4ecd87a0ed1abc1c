// What lint and the warnings before a run say of the programs, held to the pinned ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BUILT_INS } from "#src/core/skills/built-ins.js";
import { BIN } from "../../support/clis.js";
import { skill, userOf } from "../../support/real-listing.js";

const folderOf = (agent) => (agent === "claude" ? ".claude/skills" : ".agents/skills");
const mine = (name) => skill(name, "This one is mine.");
const skillsFor = (agent, names) =>
  Object.fromEntries(names.map((name) => [`${folderOf(agent)}/${name}/SKILL.md`, mine(name)]));
const isMine = ({ text }) => text.includes("is mine");
const GEMINI_LOGIN = {
  "../home/.gemini/settings.json": {
    model: { name: "gemini-2.5-flash" },
    security: { auth: { selectedType: "gemini-api-key" } },
  },
};
const listingOf = async (agent, files) =>
  (await userOf(agent, { files: { ...GEMINI_LOGIN, ...files } })).realListing();

test.each(Object.keys(BUILT_INS))(
  "the table has each skill of %s's own, and what a namesake does",
  async (agent) => {
    const { replaced = [], listedBeside = [], keptInProject = [] } = BUILT_INS[agent];
    const all = [...replaced, ...listedBeside, ...keptInProject];
    const own = (await listingOf(agent, {})).map(({ name }) => name);
    expect(own.filter((name) => !all.includes(name))).toEqual([]);
    // Claude Code has some that only the user can call. The next test meets those.
    if (agent !== "claude") expect(own.toSorted()).toEqual(all.toSorted());

    const listing = await listingOf(agent, skillsFor(agent, all));
    const namesOf = (entries) => entries.map(({ name }) => name).toSorted();
    expect(namesOf(listing.filter(isMine))).toEqual([...replaced, ...listedBeside].toSorted());
    expect(namesOf(listing.filter((entry) => !isMine(entry)))).toEqual(
      [...listedBeside, ...keptInProject].toSorted(),
    );
  },
);

test("the table has Claude Code's commands, and no others", async () => {
  const user = await userOf("claude");
  const env = { ...user.plain.env, ...user.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const ask = async (query) => {
    const args = ["-p", query, "--output-format", "stream-json", "--verbose"];
    const { stdout } = await execa(join(BIN, "claude"), args, {
      cwd: user.dir,
      env,
      extendEnv: false,
      input: "",
    });
    return stdout.split("\n").map((line) => JSON.parse(line));
  };
  const { replaced, keptInProject, commands } = BUILT_INS.claude;
  const { slash_commands: offered } = (await ask("Say hello.")).find(({ subtype }) => subtype === "init");
  const known = [...replaced, ...keptInProject, ...commands];
  expect(offered.filter((name) => !known.includes(name) && !/^__|-exec$/.test(name))).toEqual([]);

  // The rest need a terminal, or are second names. It sends the model a name that it does not know.
  const isKnown = async (name) => {
    user.turns.length = 0;
    const result = (await ask(`/${name}`)).at(-1);
    return user.turns.length === 0 || Boolean(result.local_command);
  };
  expect(await isKnown("no-such-command")).toBe(false);
  const listed = (await user.realListing()).map(({ name }) => name);
  for (const name of known.filter((one) => !offered.includes(one) && !listed.includes(one)))
    expect(await isKnown(name), name).toBe(true);
}, 300_000);

test("the table has the commands of Copilot CLI's own help", async () => {
  const user = await userOf("copilot");
  const env = { ...user.plain.env, ...user.env, COPILOT_OFFLINE: "true" };
  const options = { cwd: user.dir, env, extendEnv: false, input: "" };
  const { stdout } = await execa(join(BIN, "copilot"), ["help", "commands"], options);
  const commands = Array.from(stdout.matchAll(/^ +\/([a-z-]+)/gm), ([, name]) => name);
  expect(BUILT_INS.copilot.commands.toSorted()).toEqual(commands.toSorted());
});

test("the table has the commands of Gemini CLI's own manual", () => {
  const page = readFileSync(join(BIN, "../@google/gemini-cli/bundle/docs/reference/commands.md"), "utf8");
  const commands = Array.from(page.matchAll(/^### `\/([a-z-]+)/gm), ([, name]) => name);
  expect(BUILT_INS.gemini.commands.toSorted()).toEqual(commands.toSorted());
});

test.each([
  ["claude", ["2048", "implicit", "spaced", "tag"]],
  ["codex", ["2048", "manual", "spaced", "tag"]],
  ["copilot", ["implicit", "spaced", "tag"]],
  ["gemini", ["2048", "implicit", "manual", "spaced", "tag"]],
  ["opencode", ["implicit", "manual", "spaced", "tag"]],
])("%s loads no stray file, and of the rest %j", async (agent, expected) => {
  const folder = folderOf(agent);
  const listing = await listingOf(agent, {
    ...skillsFor(agent, ["2048", "implicit"]),
    [`${folder}/implicit/agents/openai.yaml`]: "policy:\n  allow_implicit_invocation: false\n",
    [`${folder}/manual/SKILL.md`]: skill("manual", "This one is mine.", "disable-model-invocation: true\n"),
    [`${folder}/spaced/SKILL.md`]: mine("spaced").replaceAll("---", "--- "),
    [`${folder}/tag/SKILL.md`]: skill("tag", "This <one> is mine."),
    [`${folder}/flat.md`]: mine("flat"),
    [`${folder}/text/SKILL.md.txt`]: mine("text"),
    [`${folder}/../skill/singular/SKILL.md`]: mine("singular"),
    [`${folder}/../beside/SKILL.md`]: mine("beside"),
    [`${folder}/../SKILL.md`]: mine("top"),
  });
  expect(
    listing
      .filter(isMine)
      .map(({ name }) => name)
      .toSorted(),
  ).toEqual(expected);
});

test("of a skill and a command with one name, Claude Code lists a project's skill and a plugin's command", async () => {
  const command = (more = "") => `---\ndescription: A command.\n${more}---\nDo it.\n`;
  const user = await userOf("claude", {
    files: {
      ...skillsFor("claude", ["rye"]),
      ".claude/commands/rye.md": command(),
      "kit/.claude-plugin/plugin.json": { name: "kit" },
      "kit/skills/oat/SKILL.md": mine("oat"),
      "kit/commands/oat.md": command(),
      "kit/skills/spelt/SKILL.md": mine("spelt"),
      "kit/commands/spelt.md": command("disable-model-invocation: true\n"),
    },
  });
  user.env.CLAUDE_CODE_PLUGIN_DIRS = user.path("kit");
  expect((await user.realListing()).filter(({ name }) => /rye|kit:/.test(name))).toEqual([
    { name: "rye", text: "This one is mine." },
    { name: "kit:oat", text: "A command." },
    { name: "kit:spelt", text: "This one is mine." },
  ]);
});

test("eval on a program warns once of what its trials cannot show, and of what they can", async () => {
  const cases = [{ query: "Say hello.", should_trigger: true }];
  const user = await userOf("claude", {
    files: {
      ".claude/skills/bread/rye/SKILL.md": mine("rye"),
      ".claude/skills/oat/SKILL.md": skill("oat", undefined, 'paths: "*.oat"\n'),
      "evals/skills/rye/triggers.json": cases,
      "evals/skills/oat/triggers.json": cases,
    },
  });
  const { warnings, exitCode } = await user.json(["eval", "-k", "1"]);
  expect(exitCode).toBe(0);
  expect(warnings.filter((text) => text.includes("not hold until"))).toEqual([
    expect.stringMatching(
      /rye does not reach Claude Code.*category folder.*triggerfit doctor --agent claude$/,
    ),
  ]);
  expect(warnings.filter((text) => text.includes('"paths"'))).toHaveLength(1);
});
