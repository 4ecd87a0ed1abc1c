// What an agent's real program lists when a user starts it in their project, to hold `doctor` to.
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { BIN } from "./clis.js";
import { withProgram } from "./programs.js";
import { filesUnder } from "./project.js";

const QUERY = "Say hello.";
const TAGGED = /<name>(?<name>[^<]*)<\/name>\s*<description>(?<text>.*?)<\/description>/gs;

/** For each program: how a user starts it, and its list of skills in the text of a request. */
const PROGRAMS = {
  claude: {
    args: ["-p", QUERY],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" },
    list: /Skill tool:\n\n(.*?)(?:\n\n|\n<|$)/s,
    entry: /^- (?<name>\S+?)(?: \(.*?\))?(?:: (?<text>.*))?$/gm,
  },
  codex: {
    args: ["exec", "--skip-git-repo-check", QUERY],
    entry: /^- (?<name>\S+): (?<text>.*?) ?\(file: .*\)$/gm,
  },
  copilot: {
    args: ["-p", QUERY],
    env: { COPILOT_OFFLINE: "true" },
    // Past its budget come names alone, between commas.
    list: /<available_skills>(.*?)<\/available_skills>/s,
    entry:
      /(?:<name>|(?<=^Additional .*[:,] ))(?<name>[^<,\n]+)(?:<\/name>\s*<description>(?<text>[^<]*))?/gm,
  },
  gemini: {
    args: ["--allowed-tools", "activate_skill", "-p", QUERY],
    // With --skip-trust it would ignore the project's settings, which it reads once a user has trusted the folder.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    entry: TAGGED,
  },
  opencode: {
    args: ["run", "--title", "t", QUERY],
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1" },
    entry: TAGGED,
  },
};

const strings = (value) =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(strings);

/** A SKILL.md. `more` is further frontmatter. */
export const skill = (name, description = `Handles all that is about ${name}.`, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\nDo the work.\n`;

/**
 * A user of `agent`. `files` and `links` go by their paths in the project, `../home/` is the home folder,
 * and a link's target is written as it is. `files` may be a function of `{path, planted}`:
 * `planted(name)` is a shell command that `doctor` must not run.
 */
export async function userOf(agent, { files = {}, links = {}, env: ownEnv } = {}) {
  // No XDG variable keeps the program's cache out of the home folder.
  const env = { XDG_CACHE_HOME: undefined, ...ownEnv };
  const user = await withProgram(agent, () => ({ say: "Hello." }), { env });
  const { path, write, turns } = user;
  for (const name of readdirSync(user.dir)) rmSync(path(name), { recursive: true });
  mkdirSync(path("../ran"));
  const planted = (name) => `touch ${path(`../ran/${name}`)}`;
  const made = typeof files === "function" ? files({ path, planted, url: user.url }) : files;
  for (const [name, content] of Object.entries(made)) write(name, content);
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    symlinkSync(target, path(name));
  }

  /** It checks that nothing was changed, run or sent to the model. */
  const doctor = async (...args) => {
    const before = filesUnder(user.dir);
    const result = await user.json(["doctor", ...args]);
    expect([filesUnder(user.dir), readdirSync(path("../ran")), turns]).toEqual([before, [], []]);
    return result;
  };

  let tools = "";

  /** The program changes the home folder, so this comes after `doctor`. */
  const realListing = async (folder = ".") => {
    const { args, env: more, list, entry } = PROGRAMS[agent];
    const cwd = path(folder);
    const options = { cwd, env: { ...user.plain.env, ...more, ...user.env, PWD: cwd }, extendEnv: false };
    const { all } = await execa(join(BIN, agent), args, { ...options, input: "", all: true, reject: false });
    const request = turns.splice(0).find(({ body }) => /"tools":\[\{/.test(JSON.stringify(body)));
    expect(request, all).toBeDefined();
    tools = JSON.stringify(request.body.tools);
    const text = strings(request.body).join("\n");
    const entries = [...(list ? (list.exec(text)?.[1] ?? "") : text).matchAll(entry)];
    return entries.map(({ groups }) => ({ name: groups.name, text: groups.text?.trim() ?? "" }));
  };

  /** Runs `doctor`, then the program, and checks that they agree on each skill that is installed or hidden. */
  const compare = async (...args) => {
    const result = await doctor(...args);
    const folder = args.includes("--dir") ? args[args.indexOf("--dir") + 1] : ".";
    const listing = await realListing(folder);
    const [{ skills }] = result.agents;
    for (const { name, path: file, installed, visibility, listedAs, text } of skills) {
      if (visibility !== "hidden" && installed)
        expect(listing).toContainEqual({ name: listedAs, text: text ?? "" });
      if (visibility !== "hidden") continue;
      const own = /^description: (.+)/m.exec(user.read(join(folder, file)))?.[1];
      expect(
        listing.filter((entry) => entry.text === own),
        name,
      ).toEqual([]);
    }
    const states = Object.fromEntries(skills.map(({ name, visibility }) => [name, visibility]));
    const byName = Object.fromEntries(skills.map((one) => [one.name, one]));
    return { ...result, states, byName, listing, tools };
  };

  return { ...user, doctor, realListing, compare, hasRun: (name) => existsSync(path(`../ran/${name}`)) };
}
