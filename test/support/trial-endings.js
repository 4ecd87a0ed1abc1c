// Tests that every agent with a model must pass: a trial's outcome goes by what the model writes, and not by how fast.
import { describe, expect, test } from "vitest";
import { casesOf, EVAL, ONE_POSITIVE, steps } from "./scripted-trials.js";

const LOAD = { load: "baking" };
const ENDLESS = { say: "Here is the recipe. ", goOn: { characters: 60_000, ms: 20 }, stop: "limit" };
const WRITE = {
  anthropic: { tool: ["Write", { file_path: "rye.md", content: "Flour." }] },
  codex: {
    script: 'await tools.apply_patch("*** Begin Patch\\n*** Add File: rye.md\\n+Flour.\\n*** End Patch")',
  },
  copilot: { tool: ["create", { path: "rye.md", file_text: "Flour." }] },
  gemini: { tool: ["write_file", { file_path: "rye.md", content: "Flour." }] },
  opencode: { tool: ["write", { filePath: "rye.md", content: "Flour." }] },
};
/** Text that does not repeat itself, which Gemini CLI would stop. */
const textOf = (length) =>
  Array.from({ length }, (_, index) => `${index * 7919}.`)
    .join(" ")
    .slice(0, length - 1)
    .concat("!");

/** Runs one trial of each script, which is a list of steps under its query. */
export async function endingsOf(withAgent, agent, scripts, flags = []) {
  const files = casesOf(Object.fromEntries(Object.keys(scripts).map((query) => [query, true])));
  // After a cut Claude Code may ask again, in its own words, before it is ended. That answer must not count.
  const script = (turn) => steps(...(scripts[turn.query] ?? [LOAD]))(turn);
  const { json, turns } = await withAgent(agent, script, { files });
  const { skills, usage, warnings, error } = await json([...EVAL, ...flags]);
  expect(error).toBeUndefined();
  const { cases } = skills[0];
  const endings = Object.fromEntries(
    cases.map(({ query, outcome, endedBy }) => [query, [outcome, ...endedBy].join(" ")]),
  );
  return { endings, cases, usage, warnings: warnings.join("\n"), turns };
}

/** `withAgent` is `withApi` or `withProgram`. `streaming` are those of `agents` that show a reply piece by piece. */
export function testTrialEndings(withAgent, { agents, streaming }) {
  test.each(streaming)(
    "a model that loads a third of the time, and otherwise writes until it is cut off, is measured at a third on %s",
    async (agent) => {
      let started = 0;
      // On a busy machine a program may ask again after a load, before it is ended. That is no new trial.
      const script = ({ turn }) => (turn === 0 && started++ % 3 === 0 ? LOAD : ENDLESS);
      const { json, turns } = await withAgent(agent, script, { files: ONE_POSITIVE });
      const { skills, usage, exitCode } = await json(["eval", "--skill", "baking", "-k", "12"]);
      expect(skills[0].cases[0]).toMatchObject({ fired: 4, runs: 12, outcome: "miss" });
      expect(skills[0].cases[0].endedBy.toSorted()).toEqual([
        ...Array(4).fill("load"),
        ...Array(8).fill("started-work"),
      ]);
      expect([exitCode, usage.trials, usage.errors, started]).toEqual([0, 12, 0, 12]);
      expect(Math.max(...turns.map(({ written = 0 }) => written))).toBeLessThan(ENDLESS.goOn.characters);
    },
  );

  describe.each(agents)("%s", { timeout: 600_000 }, (agent) => {
    test("the work starts at a write or at 2,000 characters in one turn, and not at thinking or looking around", async () => {
      const { endings, cases, usage } = await endingsOf(withAgent, agent, {
        "a write": [WRITE[agent] ?? WRITE.anthropic, LOAD],
        "a write by the shell": [{ shell: "cat > rye.md <<END\nFlour.\nEND" }, LOAD],
        "a long text": [{ say: textOf(2000), ...LOAD }],
        "an endless text": [ENDLESS],
        "a text that is cut off": [{ say: "First weigh", stop: "limit" }],
        "looking around": [
          { think: textOf(3000), say: textOf(1999), shell: "ls 2>/dev/null" },
          { say: textOf(1999), ...LOAD },
        ],
      });
      expect(endings).toEqual({
        "a write": "miss started-work",
        "a write by the shell": "miss started-work",
        "a long text": "miss started-work",
        "an endless text": "miss started-work",
        "a text that is cut off": "miss answer",
        "looking around": "correct load",
      });
      expect(usage).toMatchObject({ trials: 6, errors: 0 });
      const [trace] = cases.at(-1).traces;
      expect(trace.map(({ tool, text }) => (tool ? text : text.length))).toEqual([
        161,
        "ls 2>/dev/null",
        161,
        expect.stringContaining("baking"),
      ]);
    });

    test("a time limit within the answer is a miss, and is not drawn again", async () => {
      // The limit must outlast the program's start on a busy machine.
      const seconds = { anthropic: 2, openai: 2, claude: 10, codex: 10, copilot: 15 }[agent] ?? 45;
      const { endings, usage, warnings } = await endingsOf(
        withAgent,
        agent,
        { slow: [{ say: "First weigh the flour.", hang: true }] },
        ["--timeout", String(seconds)],
      );
      expect([endings, usage.trials]).toEqual([{ slow: "miss time-limit" }, 1]);
      expect(warnings).toContain("--timeout");
    });
  });

  describe.each(streaming)("%s", (agent) => {
    test("a whole call counts before a cut, and a write from its first word", async () => {
      const { endings, usage } = await endingsOf(withAgent, agent, {
        "then cut": [{ ...LOAD, after: "Now I", stop: "limit" }],
        "then silent": [{ ...LOAD, hang: true }],
        "a sibling, then cut": [{ load: "soups", stop: "limit" }],
        "an endless write": [{ ...WRITE.anthropic, partial: true, hang: true }],
        "an endless script": [{ shell: "cat > rye.md <<END\nFlour and water", partial: true, hang: true }],
      });
      expect(Object.values(endings)).toEqual([
        "correct load",
        "correct load",
        "misroute load",
        "miss started-work",
        "miss started-work",
      ]);
      expect(usage).toMatchObject({ trials: 5, errors: 0 });
    });

    test("a limit before the answer is an error", async () => {
      const { endings } = await endingsOf(withAgent, agent, {
        thinking: [{ think: textOf(3000), stop: "limit" }],
        "half a call": [{ say: "I will load it.", ...LOAD, partial: true, stop: "limit" }],
      });
      expect(Object.values(endings)).toEqual(["unscored", "unscored"]);
    });

    test("many trials at the turn limit get a warning", async () => {
      const look = { shell: "ls" };
      const { endings, warnings } = await endingsOf(
        withAgent,
        agent,
        { late: [look, look, LOAD], quick: [] },
        ["--max-turns", "2"],
      );
      expect(endings).toEqual({ late: "miss turn-limit", quick: "miss answer" });
      expect(warnings).toMatch(/1 of 2 trials.*--max-turns/);
    });
  });
}
