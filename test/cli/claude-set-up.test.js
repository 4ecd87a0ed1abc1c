// What --agent claude refuses before it needs Claude Code. With no PATH, no copy on this machine can start.
import { describe, expect, test } from "vitest";
import { project } from "../support/project.js";
import { twoSkills } from "../support/two-skills.js";

const EVALS = "evals/skills/baking";
const OPTIMIZE = ["optimize", "--skill", "baking", "-k", "1"];

function withoutClaude(files) {
  const place = project({ ...twoSkills, ...files });
  return { ...place, json: (args) => place.json([...args, "--agent", "claude"], { env: { PATH: "" } }) };
}

describe("before anything is spent", () => {
  test.each([
    ["no program", {}, ["--agent-command", "no-such-claude"], /could not be started.*npm install/],
    ["another program", {}, ["--agent-command", "/usr/bin/true"], /does not seem to be Claude Code/],
    ["no fixture", {}, ["--fixture", "nowhere"], /--fixture nowhere: there is no such folder/],
    [
      "damaged settings",
      { "../home/.claude/settings.json": "{" },
      [],
      /settings.json:1: this is not valid JSON/,
    ],
  ])("%s is refused", async (_, files, flags, message) => {
    const { json, has } = withoutClaude(files);
    expect(await json([...OPTIMIZE, ...flags])).toMatchObject({
      exitCode: 2,
      error: expect.stringMatching(message),
    });
    expect(has("runs")).toBe(false);
  });
});

test("broken cases are all named, with their lines, before Claude Code starts", async () => {
  const files = {
    [`${EVALS}/behaviors.yaml`]: "- contains: steam\n- contain: salt",
    [`${EVALS}/loaf.md`]: "Bake a loaf.",
    "../home/secret": "mine",
    "skills/baking/evals/evals.json": {
      evals: [{ prompt: "p", expectations: ["e"], files: ["../../../home/secret"] }],
    },
    [`${EVALS}/case/prompt.md`]: "Bake.",
    [`${EVALS}/case/graders/bad.md`]: "---\ntype: regex\npattern: (\n---\n",
  };
  const { exitCode, error } = await withoutClaude(files).json(["behavior", "-k", "1"]);
  expect([exitCode, error.split("\n").toSorted()]).toEqual([
    2,
    [
      expect.stringMatching(/behaviors.yaml:2: there is no key "contain". Did you mean contains\?/),
      expect.stringMatching(/bad.md:3: "pattern" is wrong/),
      expect.stringMatching(/evals.json:\d+: .* lies outside/),
    ],
  ]);
});
