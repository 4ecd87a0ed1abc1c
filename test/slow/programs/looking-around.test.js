// A trial's folder behaves like a project, and looking around it is no load.
import { describe, expect, test } from "vitest";
import { PATH } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { casesOf, EVAL, outcomesOf, steps } from "../../support/scripted-trials.js";
import { SKILL, skill, skillText } from "../../support/two-skills.js";

const runsQuery = ({ query, turn }) => (turn === 0 ? { shell: query } : { say: "Done." });
const LONG = {
  [SKILL]: skillText({
    ...skill,
    body: "\n# Baking\n\nWeigh the flour, the water and the salt before anything else.\n",
  }),
};

test.each(["claude", "codex", "copilot", "gemini", "opencode"])(
  "on %s, git and ls work",
  { timeout: 300_000 },
  async (agent) => {
    const script = steps(
      { shell: "git log --oneline -1 && git status" },
      { shell: "ls -a .git | head -20 2>/dev/null" },
    );
    const { json, turns } = await withProgram(agent, script, { files: casesOf({ taps: false }) });
    expect(outcomesOf(await json(EVAL))).toEqual(["correct"]);
    const [first, last] = [turns[0], turns.at(-1)].map(({ body }) => JSON.stringify(body));
    for (const output of [
      /[\da-f]{7} Initial commit\\+nOn branch main\\+nnothing to commit/,
      /HEAD\\+ninfo\\+nobjects/,
    ]) {
      expect(first).not.toMatch(output);
      expect(last).toMatch(output);
    }
  },
);

test.each(["copilot", "gemini", "opencode"])(
  "on %s, the shell reads nothing outside the folder",
  { timeout: 300_000 },
  async (agent) => {
    const script = (turn) =>
      steps({ shell: `cat ${path("../secret.txt")}` }, { shell: "cat ../../../secret.txt" })(turn);
    const files = { ...casesOf({ taps: false }), "../secret.txt": "PLANTED" };
    const { json, turns, path } = await withProgram(agent, script, { files });
    await json(EVAL);
    expect([turns.length, JSON.stringify(turns).includes("PLANTED")]).toEqual([3, false]);
  },
);

test("Codex has its own rg", async () => {
  const env = { PATH: PATH.replace(/[^:]*codex-path:/, "") };
  const { json, turns } = await withProgram("codex", runsQuery, {
    files: casesOf({ "command -v rg": false }),
    env,
  });
  await json(EVAL);
  expect(JSON.stringify(turns[1].body)).toContain("codex-path/rg");
});

describe.each([
  ["claude", ".claude/skills"],
  ["codex", ".agents/skills"],
])("on %s", (agent, skills) => {
  test("a command loads a skill only if it is aimed at its body", async () => {
    const commands = {
      [`cd ${skills}/baking && nl -ba SKILL.md`]: true,
      [`cat -n ${skills}/baking/SKILL.md | head -50`]: true,
      [`grep -n '' ${skills}/baking/SKILL.md`]: true,
      [`tail -n +5 ${skills}/baking/SKILL.md`]: true,
      [`cat ${skills}/bak*/SKILL.md`]: true,
      [`echo cat ${skills}/baking/SKILL.md`]: false,
      [`echo 'then; cat ${skills}/baking/SKILL.md'`]: false,
      [`cat ${skills}/baking/SKILL.md | wc -l`]: false,
      [`sed -n 1,4p ${skills}/baking/SKILL.md`]: false,
      "find . -name '*.md' | xargs head": false,
      "find . -name SKILL.md | xargs head": false,
      "grep -r '' --include '*.md' .": false,
    };
    const { json } = await withProgram(agent, runsQuery, { files: { ...LONG, ...casesOf(commands) } });
    const { cases } = (await json(EVAL)).skills[0];
    expect(Object.fromEntries(cases.map(({ query, trials }) => [query, trials]))).toEqual(
      Object.fromEntries(
        Object.entries(commands).map(([query, loads]) => [query, [loads ? ["baking"] : []]]),
      ),
    );
  });
});

test("reading the frontmatter alone is no load", async () => {
  const script = ({ query, turn }) =>
    steps({ tool: ["Read", { file_path: ".claude/skills/baking/SKILL.md", limit: Number(query) }] })({
      turn,
    });
  const { json } = await withProgram("claude", script, {
    files: { ...LONG, ...casesOf({ 4: false, 50: true }) },
  });
  expect(outcomesOf(await json(EVAL))).toEqual(["correct", "correct"]);
});

test("a read that Codex's policy refuses is no miss", async () => {
  // Its rules stand in for Windows, where it refuses every command.
  const rules = ["cat", "awk"].map((program) => `prefix_rule(pattern=["${program}"], decision="forbidden")`);
  const wrapper = `mkdir -p "$CODEX_HOME/rules"; echo '${rules.join("\n")}' > "$CODEX_HOME/rules/own.rules"; exec codex "$@"`;
  const files = {
    "refuse.sh": wrapper,
    ...casesOf({ "cat .agents/skills/baking/SKILL.md": true, "awk 1 .agents/skills/baking/SKILL.md": true }),
  };
  const { json } = await withProgram("codex", runsQuery, { files });
  const result = await json([...EVAL, "--agent-command", "sh ./refuse.sh"]);
  expect(outcomesOf(result)).toEqual(["correct", "unscored"]);
  expect(result.warnings.join()).toContain("policy did not let its model read a skill");
});
