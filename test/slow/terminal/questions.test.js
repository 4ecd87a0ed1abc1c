// The two commands that ask questions, in a real pseudo-terminal.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { quoteForShell } from "#src/util/text.js";
import { withProgram } from "../../support/programs.js";
import { project, ROOT } from "../../support/project.js";
import { HAS_TERMINAL, startInTerminal } from "../../support/terminal.js";
import { writeTranscript } from "../../support/transcript-rows.js";
import { CASES, twoSkills } from "../../support/two-skills.js";

const [CTRL_C, CTRL_D, CTRL_U, ESCAPE, LEFT] = ["\x03", "\x04", "\x15", "\x1b", "\x1b[D"];
const CONFIG = "triggerfit.config.json";

/** `ended` gives the exit code, and checks that the terminal is left as it was found. */
function start({ dir }, env, ...args) {
  const command = quoteForShell(process.execPath, join(ROOT, "bin/triggerfit.js"), ...args);
  const line = `trap : INT; was=$(stty -g); sh -c 'echo $$ > ../pid; exec "$@"' sh ${command}; echo "EXIT $? $([ "$was" = "$(stty -g)" ] && echo restored)."`;
  const terminal = startInTerminal(line, { cwd: dir, env: { ...env, TERM: "xterm", SHELL: "/bin/sh" } });
  const ended = async () => {
    await terminal.child;
    const [, code, state] = /EXIT (\d+) (\w*)\./.exec(terminal.screen());
    expect(state).toBe("restored");
    return Number(code);
  };
  return { ...terminal, ended };
}

describe.runIf(HAS_TERMINAL)("init", () => {
  /** Of the five programs on the PATH, these two are logged in. */
  async function startInit(files) {
    const place = await withProgram(["claude", "codex"], () => ({ status: 500 }), { files });
    return { place, ...start(place, { ...place.plain.env, ...place.env }, "init") };
  }

  test("lists the agents, asks again after a wrong answer, and writes a file that optimize runs on", async () => {
    const { place, answer, ended, screen } = await startInit();
    await answer("[claude]: ", "9\r");
    await answer("The list has no number 9", "gemini\r");
    await answer("gemini cannot be used yet", "1\r");
    await answer("in dollars [", "lots\r");
    await answer("expected a number above 0", "$12\r");
    expect(await ended()).toBe(0);
    expect(screen().replace(/\s+/g, " ")).toMatch(
      /1 claude Claude Code [\d.]+, on \S+ Billed to your Claude max subscription.* 4 gemini Gemini CLI [\d.]+, not ready/,
    );
    expect(JSON.parse(place.read(CONFIG))).toEqual({ agent: "claude", maxCostUsd: 12 });
    const { plan } = await place.plain.json(["optimize", "--skill", "baking", "--dry-run"], {
      env: place.env,
    });
    expect([plan.agent.name, plan.limits.maxCostUsd, place.turns]).toEqual(["claude", 12, []]);
    await place.expectClean();
  });

  test("Enter keeps the agent that is set, and one with no price is limited in trials", async () => {
    const { place, answer, ended } = await startInit({ [CONFIG]: { agent: "codex", runs: 5 } });
    await answer("[codex]: ", "\r");
    await answer("in trials [1000]: ", "$5\r");
    await answer("Type a number of trials", "\r");
    expect(await ended()).toBe(0);
    expect(JSON.parse(place.read(CONFIG))).toEqual({ agent: "codex", runs: 5, maxTrials: 1000 });
    expect(
      (await place.plain.json(["optimize", "--skill", "baking", "--dry-run"], { env: place.env })).exitCode,
    ).toBe(0);
  });

  test.each([
    ["while it looks for agents", 130, [["Looking for agents", CTRL_C]]],
    ["at the first question", 130, [["[claude]: ", `cla${CTRL_C}`]]],
    [
      "at the second",
      130,
      [
        ["[claude]: ", "\r"],
        ["in dollars", CTRL_C],
      ],
    ],
    ["by Ctrl-D", 2, [["[claude]: ", CTRL_D]]],
  ])("writes nothing if it is stopped %s", async (_, exitCode, answers) => {
    const { place, answer, ended } = await startInit();
    for (const [question, keys] of answers) await answer(question, keys);
    expect([await ended(), place.has(CONFIG)]).toEqual([exitCode, false]);
    await place.expectClean();
  });
});

describe.runIf(HAS_TERMINAL)("cases review", () => {
  const draft = (query) => ({ query, should_trigger: true, labelled_by: "model" });

  async function startReview(steps = []) {
    const place = project({ ...twoSkills, [CASES]: ["rye", "buns", "stew", "typo bred"].map(draft) });
    writeTranscript(place, "claude", steps);
    await place.json(["cases", "import"]);
    const rowsOf = (name = CASES) => JSON.parse(place.read(name)).map((row) => Object.values(row).join(" "));
    return { place, rowsOf, ...start(place, place.env, "cases", "review") };
  }

  test("takes one key for each case: accept, flip, drop and edit", async () => {
    const { answer, ended, rowsOf, screen } = await startReview([{ call: "baking", text: "a plaited loaf" }]);
    await answer("1 of 5. In Claude Code, you called baking yourself.", "a");
    await answer("2 of 5. A model drafted this.", `?${LEFT}a`);
    await answer("3 of 5", "d");
    await answer("4 of 5", "f");
    await answer("5 of 5", "e");
    await answer("Request: typo bred", `${LEFT}a\r`);
    await answer("5 of 5", "A");
    expect(await ended()).toBe(0);
    expect(rowsOf()).toEqual(["rye true", "stew false", "typo bread true", "a plaited loaf true"]);
    expect(screen()).toContain("3 accepted, 1 flipped and 1 dropped.");
  });

  test.each([
    ["Ctrl-C", 130, ({ send }) => send(CTRL_C)],
    ["Ctrl-C in the middle of an edit", 130, ({ send }) => send(`e more${CTRL_C}`)],
    ["q", 0, ({ send }) => send("q")],
    ["Ctrl-D", 0, ({ send }) => send(CTRL_D)],
    ["SIGTERM", 143, ({ place }) => process.kill(Number(place.read("../pid")), "SIGTERM")],
  ])("loses nothing to %s, and goes on from there", async (_, exitCode, stop) => {
    const review = await startReview();
    await review.answer("1 of 4", `ade${CTRL_U}beef stew\r`);
    await review.answer("  beef stew\n", "");
    stop(review);
    expect(await review.ended()).toBe(exitCode);
    expect(review.rowsOf()).toEqual(["rye true", "beef stew true model", "typo bred true model"]);
    expect(review.screen()).toMatch(/2 cases wait for review/);

    const again = start(review.place, review.place.env, "cases", "review");
    await again.answer("1 of 2", "fa");
    expect([await again.ended(), review.rowsOf()]).toEqual([
      0,
      ["rye true", "beef stew false", "typo bred true"],
    ]);
  });

  test("can skip, undo, leave an edit, and give a request to another skill", async () => {
    const { answer, ended, rowsOf, place } = await startReview(["a warm bowl", { load: "baking" }]);
    const before = place.read(CASES);
    await answer("1 of 5", "osoup\r");
    await answer("There is no skill soup", "osoups\r");
    await answer("accept: soups should load", "asd");
    await answer("4 of 5", "u");
    await answer("3 of 5", "e");
    await answer("Request: buns", ` and more${ESCAPE}`);
    await answer("3 of 5", "q");
    expect(await ended()).toBe(0);
    expect([place.read(CASES), rowsOf("evals/skills/soups/triggers.json")]).toEqual([
      before,
      ["a warm bowl true"],
    ]);
  });

  test("takes pasted text for no answer, and in an edit for text with its line breaks", async () => {
    const paste = (text) => `\x1b[200~${text}\x1b[201~`;
    const { answer, ended, rowsOf, raw } = await startReview();
    await answer("1 of 4", `${paste("add data\r")}e`);
    await answer("Request: rye", `${paste(":\r  and add a dad")}\r`);
    await answer("1 of 4", "e");
    await answer("Request: rye:↵  and add a dad", "!\ra");
    await answer("2 of 4", "q");
    expect(await ended()).toBe(0);
    expect(rowsOf()).toEqual([
      "rye:\n  and add a dad! true",
      "buns true model",
      "stew true model",
      "typo bred true model",
    ]);
    expect(raw().match(/(?<=\[\?2004)[hl]/g)).toEqual(["h", "l"]);
  });

  test("shows a request's control characters as text", async () => {
    const { answer, ended, raw } = await startReview([{ call: "baking", text: "rye \x1b]0;title\x07 loaf" }]);
    await answer("rye \\u001b]0;title", "e");
    await answer("Request: rye", CTRL_C);
    expect([await ended(), raw().includes("\x1b]0;")]).toEqual([130, false]);
  });
});
