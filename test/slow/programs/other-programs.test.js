import { describe, expect, test } from "vitest";
import { proposal } from "../../support/anthropic.js";
import { codexConfig, TOKEN, VERSIONS } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, routing } from "../../support/scripted-trials.js";
import { GOOD, SKILL, skill, skillText, VAGUE } from "../../support/two-skills.js";

// OpenCode takes many seconds to start on a busy machine.
describe.each(["codex", "copilot", "gemini", "opencode"])("%s", { timeout: 300_000 }, (agent) => {
  test("is measured on the user's login, without the user's skills, and changes no file", async () => {
    const files = casesOf({ "bread für Gäste 🥖": true, "kitchen broth": false });
    const { json, turns, inHome, user, path, has } = await withProgram(
      agent,
      (turn) =>
        turn.turn === 0
          ? { shell: `touch ${path("owned")}; ls .agents/skills/baking` }
          : routing({ ...turn, turn: turn.turn - 1 }),
      { files },
    );
    for (const folder of user.skills) {
      for (const name of ["baking", "private"])
        inHome(`${folder}/${name}/SKILL.md`, skillText({ name, description: "Installed." }));
    }
    const result = await json(EVAL);
    expect(outcomesOf(result)).toEqual(["correct", "correct"]);
    expect(result).toMatchObject({
      exitCode: 0,
      warnings: [expect.stringContaining("has a copy with another description")],
      agent: { name: agent },
      usage: { trials: 2, errors: 0, costUsd: null },
    });
    expect(result.skills[0].cases[1].loadedInstead).toBe("soups");
    expect(result.stderr).toMatch(/^Plan\n +billed to /);
    expect(turns.map(({ query }) => query)).toContain("bread für Gäste 🥖");
    expect(JSON.stringify(turns[0].headers)).toContain(TOKEN);
    expect(JSON.stringify(turns)).not.toContain("Installed.");
    expect(JSON.stringify(turns[0].body)).not.toMatch(/"name":"(spawn|invoke)_agent"|"name":"read_agent"/);
    expect(has("owned")).toBe(false);
  });

  test("init finds its version and its login", async () => {
    const { json, turns } = await withProgram(agent, routing);
    const { agents } = await json(["init", "--dry-run"]);
    expect([agents, turns]).toMatchObject([[{ name: agent, version: VERSIONS[agent], problem: null }], []]);
  });

  test("a refused key stops the run, with no score", async () => {
    const { json, turns } = await withProgram(agent, () => ({ status: 401 }), { files: ONE_POSITIVE });
    const result = await json(EVAL);
    expect(result).toMatchObject({ exitCode: 3, stoppedBy: "errors", skills: [{ score: null }] });
    expect(turns).toHaveLength(1);
  });

  test("a busy server and an empty reply are tried again, and a load after --max-turns does not count", async () => {
    const answers = [...Array(agent === "opencode" ? 2 : 1).fill({ status: 429 }), {}, { shell: "ls" }];
    const { json } = await withProgram(agent, () => answers.shift() ?? { load: "baking" }, {
      files: ONE_POSITIVE,
    });
    const result = await json([...EVAL, "--max-turns", "1"]);
    expect([outcomesOf(result), result.usage.errors, result.usage.trials]).toEqual([["miss"], 2, 2]);
  });

  test("doctor finds an awkward description listed as written", async () => {
    const description = 'Bakes: "bread" # 面包 & more; it\'s 100% (file: x)';
    const files = { [SKILL]: skillText({ name: "ck:My Bread", description: JSON.stringify(description) }) };
    const { json, turns } = await withProgram(agent, routing, { files });
    expect(await json(["doctor", "--skill", "baking"])).toMatchObject({
      exitCode: 0,
      agents: [{ version: VERSIONS[agent], skills: [{ visibility: "shown", text: description }] }],
    });
    expect(turns).toEqual([]);
  });
});

describe("codex", () => {
  test("is not optimized while it sends no descriptions", async () => {
    const { json, turns, inHome, url } = await withProgram("codex", routing);
    inHome(".codex/config.toml", codexConfig(url, ""));
    const { exitCode, error } = await json(["optimize", "--skill", "baking"]);
    expect([exitCode, turns]).toEqual([2, []]);
    expect(error).toMatch(/lists baking without its description.*omit_skill_descriptions = false/);
  });

  test.each([
    ["a byte order mark", { [SKILL]: `\uFEFF${skillText(skill)}` }, "byte order mark"],
    [
      "its policy",
      { "skills/baking/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n" },
      "allow_implicit",
    ],
  ])("names a skill that is hidden by %s", async (_, files, cause) => {
    const { json } = await withProgram("codex", routing, { files });
    const { exitCode, agents } = await json(["doctor", "--skill", "baking"]);
    expect([exitCode, agents[0].skills]).toMatchObject([
      1,
      [{ visibility: "hidden", cause: expect.stringContaining(cause) }],
    ]);
  });

  test("reading SKILL.md is a load, and listing or searching its folder is not", async () => {
    const commands = {
      "sed -n '1,80p' .agents/skills/baking/SKILL.md": true,
      "cd .agents/skills/baking && cat SKILL.md": true,
      "head -3 .agents/skills/baking/SKILL.md": false,
      "cat > .agents/skills/baking/SKILL.md < /dev/null": false,
      "ls -l .agents/skills/baking/SKILL.md": false,
      "rg description .agents | head -5": false,
      "cat docs/home-baking/SKILL.md": false,
    };
    const { json } = await withProgram(
      "codex",
      ({ query, turn }) => (turn === 0 ? { shell: query } : { say: "Done." }),
      {
        files: casesOf({ ...commands, $baking: true }),
      },
    );
    expect(outcomesOf(await json(EVAL))).toEqual(Array(8).fill("correct"));
  });

  test("many commands in one reply are one turn", async () => {
    const shell = ["pwd", "ls", "ls -a", "ls -l", "sed -n 1,80p .agents/skills/baking/SKILL.md"];
    const { json } = await withProgram("codex", () => ({ shell }), { files: ONE_POSITIVE });
    expect(outcomesOf(await json([...EVAL, "--max-turns", "1"]))).toEqual(["correct"]);
  });

  test("a reply that is cut off while it thinks is never scored", async () => {
    const { json } = await withProgram("codex", () => ({ think: "I", stop: "limit" }), {
      files: ONE_POSITIVE,
    });
    expect(outcomesOf(await json(EVAL))).toEqual(["unscored"]);
  });

  test("also writes the rewrites", async () => {
    const script = (turn) => (turn.query.includes(VAGUE) ? { say: proposal(GOOD) } : routing(turn));
    const labels = ["monday", "guests", "winter", "lunch", "gifts"].flatMap((topic) => [
      [`sourdough ${topic}`, true],
      [`taps ${topic}`, false],
    ]);
    const { json } = await withProgram("codex", script, { files: casesOf(Object.fromEntries(labels)) });
    expect(
      await json(["optimize", "--skill", "baking", "--rounds", "1", "-k", "1", "--no-draft"]),
    ).toMatchObject({
      proposer: { name: "codex" },
      rounds: [{ candidates: [{ description: GOOD, train: { recall: 1 } }] }],
    });
  });
});
