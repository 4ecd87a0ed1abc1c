import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { CASES, KEYWORDS, SKILL, twoSkills } from "../support/two-skills.js";

const OPTIMIZE = ["optimize", "--skill", "baking", ...KEYWORDS];

test.each([
  [["optimize"], {}, /--skill/],
  [
    ["optimize", "--skill", "bakin"],
    {},
    /no skill bakin under the current folder\. Did you mean baking\?.*baking, soups/s,
  ],
  [["optimize", "--skill", "soups"], {}, /no trigger cases.*evals\/skills\/soups\/triggers\.json/s],
  [[...OPTIMIZE, "--rounds", "five"], {}, /--rounds.*whole number/s],
  [[...OPTIMIZE, "--threshold", "2"], {}, /--threshold/],
  [[...OPTIMIZE, "--dir", "nowhere"], {}, /no such folder/],
  [[...OPTIMIZE, "--cases", "gone.json"], {}, /gone\.json: it does not exist/],
  [[...OPTIMIZE, "--candidates", "c.json"], { "c.json": [1] }, /c\.json:2: expected an array/],
  [[...OPTIMIZE, "--out", "good.json"], {}, /Cannot write good\.json/],
  [[...OPTIMIZE, "--agent-command", "x"], {}, /needs --agent command/],
  [["eval", "--agent", "anthropic"], {}, /ANTHROPIC_API_KEY is not set/],
  [
    OPTIMIZE,
    { [CASES]: twoSkills[CASES].slice(8) },
    /too few cases.*cases generate --skill skills\/baking --proposer claude/,
  ],
  [OPTIMIZE, { [SKILL]: "---\nname: baking\n---\n" }, /SKILL\.md.*no description/s],
  [OPTIMIZE, { [SKILL]: Buffer.from("---\ndescription: caf\xe9\n---\n", "latin1") }, /Save it as UTF-8/],
  [OPTIMIZE, { [SKILL]: twoSkills[SKILL].replaceAll("\n", "\r") }, /LF or CRLF/],
  [["compare", "--skill", "baking"], {}, /--description/],
  [["apply"], {}, /no optimize run/],
])("%j is refused with a cure (%#)", async (args, files, message) => {
  const { run, has } = project({ ...twoSkills, ...files });
  const { exitCode, stderr, stdout } = await run([...args, "--json"]);
  expect(exitCode).toBe(2);
  expect(stderr.replace(/\s+/g, " ")).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(JSON.parse(stdout)).toMatchObject({ schemaVersion: 1, error: expect.stringMatching(message) });
  expect(has("runs")).toBe(false);
});

test("a usage error's kind is the command alone", async () => {
  expect(await project().json(["cases"])).toMatchObject({ kind: "cases", exitCode: 2 });
});

test("control codes in a query do not reach the terminal", async () => {
  const { run } = project({
    ...twoSkills,
    [CASES]: [{ query: "\u001b[2Jwiped\u0007", should_trigger: true }],
  });
  for (const args of [
    ["eval", ...KEYWORDS],
    ["cases", "list"],
  ]) {
    const { stdout } = await run([...args, "--skill", "baking"]);
    expect(stdout).toContain("wiped");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});
