import { describe, expect, test } from "vitest";
import { proposal } from "../../support/anthropic.js";
import { TOKEN } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, routing, steps } from "../../support/scripted-trials.js";
import { CASES, cases, GOOD, SKILL, skill, skillText, VAGUE } from "../../support/two-skills.js";

const WELL_DESCRIBED = { [SKILL]: skillText({ ...skill, description: GOOD }) };
const INSTALLED = {
  ".claude/skills/baking/SKILL.md": skillText({
    ...skill,
    description: "The installed copy bakes bread and sourdough.",
  }),
};
const afterShell = (turn) => (turn.turn === 0 ? { shell: "ls" } : routing({ ...turn, turn: turn.turn - 1 }));

test.each([
  ["at 1 worker", routing, 1, {}, 1],
  ["at 10 workers", routing, 10, {}, 1],
  ["with the skill also installed for the user", routing, 10, INSTALLED, 1],
  ["when the model opens with a shell command", afterShell, 10, {}, 2],
])(
  "30 of 30 triggers and no false one, %s",
  { timeout: 300_000 },
  async (_, script, workers, home, requestsATrigger) => {
    const { json, turns } = await withProgram("claude", script, { files: WELL_DESCRIBED, home });
    const result = await json(["eval", "--skill", "baking", "--concurrency", String(workers)]);
    const fired = (label) =>
      result.skills[0].cases
        .filter((item) => item.shouldTrigger === label)
        .reduce((sum, item) => sum + item.fired, 0);
    expect([fired(true), fired(false)]).toEqual([30, 0]);
    expect(result).toMatchObject({
      exitCode: 0,
      warnings: home === INSTALLED ? [expect.stringContaining("has a copy with another description")] : [],
      usage: { trials: 60, errors: 0 },
    });
    expect(turns.filter(({ query }) => !query.startsWith("kitchen"))).toHaveLength(30 * requestsATrigger);
    expect(JSON.stringify(turns[0].body)).not.toContain("installed copy");
  },
);

describe("a load", () => {
  test("is recorded in order, also after a skill that always loads", async () => {
    const { json, read } = await withProgram(
      "claude",
      steps({ load: "soups" }, { load: "dataviz" }, { load: "/baking" }),
      { files: ONE_POSITIVE },
    );
    const { id } = await json(EVAL);
    expect(JSON.parse(read(`runs/${id}/trials.jsonl`)).loaded).toEqual(["soups", "claude:dataviz", "baking"]);
  });

  test("of each skill that shares a trial is waited for", async () => {
    const one = [{ query: "dinner", should_trigger: true }];
    const files = { [CASES]: one, "evals/skills/soups/triggers.json": one };
    const { json } = await withProgram("claude", steps({ load: "baking" }, { load: "soups" }), { files });
    expect(await json(["eval", "-k", "1"])).toMatchObject({
      usage: { trials: 1 },
      overall: { counts: { tp: 2 } },
    });
  });

  test("is a call, a read of SKILL.md or a slash command, within the turns", async () => {
    const ls = { shell: "ls .claude/skills/baking" };
    const scripts = {
      "read it": [true, { tool: ["Read", { file_path: ".claude/skills/baking/SKILL.md" }] }],
      "print it": [true, { shell: "cat .claude/skills/baking/SKILL.md" }],
      "/baking rye": [true],
      "in the last turn": [true, ls, ls, ls, { load: "baking" }],
      "too late": [false, ls, ls, ls, ls, { load: "baking" }],
      "a name that does not exist": [false, { load: "bak" }],
    };
    const files = casesOf(
      Object.fromEntries(Object.entries(scripts).map(([query, [label]]) => [query, label])),
    );
    const { json } = await withProgram(
      "claude",
      ({ query, turn }) => scripts[query]?.[turn + 1] ?? { say: "Done." },
      { files },
    );
    expect(outcomesOf(await json(EVAL))).toEqual(Array(6).fill("correct"));
  });

  test("by a subagent counts", async () => {
    const delegate = {
      tool: ["Agent", { description: "d", prompt: "sub task", subagent_type: "general-purpose" }],
    };
    const script = (turn) => (turn.query === "sub task" ? steps({ load: "baking" }) : steps(delegate))(turn);
    const { json } = await withProgram("claude", script, { files: ONE_POSITIVE });
    expect(outcomesOf(await json(EVAL))).toEqual(["correct"]);
  });

  test("goes by exact names: a:init is neither init nor a:init-db", async () => {
    const calls = { "a:init": true, "a:setup": true, setup: true, init: false, "a:init-db": false };
    const files = {
      "a/.claude-plugin/plugin.json": { name: "a" },
      "a/skills/init/SKILL.md": skillText({ name: "setup", description: "Sets up a project." }),
      "a/skills/init-db/SKILL.md": skillText({ name: "init-db", description: "Sets up a database." }),
      "c.json": Object.values(casesOf(calls))[0],
    };
    const { json, turns } = await withProgram(
      "claude",
      ({ query, turn }) => (turn === 0 ? { load: query } : { say: "Done." }),
      { files },
    );
    const result = await json(["eval", "--skill", "setup", "--cases", "c.json", "-k", "1"]);
    expect(outcomesOf(result)).toEqual(Array(5).fill("correct"));
    expect(turns[0].skills).toContainEqual({ name: "a:init", description: "Sets up a project." });
  });
});

test("a subscription alone is enough to decide and to rewrite", { timeout: 300_000 }, async () => {
  const rewrite = `${GOOD} Also: rye # spelt.`;
  const text = `---\nname: baking\ndescription: ${VAGUE}\nwhen_to_use: At an oven.\n---\nSee @${import.meta.filename} now.\n`;
  const asksForRewrite = ({ query }) => query.includes("present_description");
  const script = (turn) =>
    asksForRewrite(turn) ? { say: `Here it is:\n${proposal(rewrite)}` } : routing(turn);
  const { json, turns } = await withProgram("claude", script, {
    files: {
      [SKILL]: text,
      ...casesOf(
        Object.fromEntries(cases.slice(2, 12).map(({ query, shouldTrigger }) => [query, shouldTrigger])),
      ),
    },
  });
  const result = await json(["optimize", "--skill", "baking", "--rounds", "1", "-k", "1", "--no-draft"]);
  expect(result).toMatchObject({
    exitCode: 0,
    verdict: "improved",
    best: { description: rewrite },
    proposer: { name: "claude" },
  });
  expect(result.stderr).toMatch(/Plan\n +billed to your Claude max subscription/);
  expect(result.usage.costUsd).toBeCloseTo(turns.length * 0.006);

  expect(new Set(turns.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${TOKEN}`]));
  expect(turns.slice(0, 2).map(({ query }) => query)).toEqual(["Use the baking skill now.", "Say OK."]);
  const listed = turns.flatMap(({ skills }) =>
    skills.filter(({ name }) => name === "baking").map(({ description }) => description),
  );
  expect(new Set(listed)).toEqual(new Set([`${VAGUE} - At an oven.`, `${rewrite} - At an oven.`]));
  const { body } = turns.find(asksForRewrite);
  expect(body.tools ?? []).toEqual([]);
  expect(JSON.stringify(body)).not.toContain("WELL_DESCRIBED");
});
