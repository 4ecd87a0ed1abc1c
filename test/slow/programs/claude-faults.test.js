import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { VERSIONS } from "../../support/clis.js";
import { withProgram } from "../../support/programs.js";
import { filesUnder } from "../../support/project.js";
import { casesOf, EVAL, ONE_POSITIVE, outcomesOf, routing, steps } from "../../support/scripted-trials.js";
import { GOOD, SKILL, skill, skillText, VAGUE } from "../../support/two-skills.js";

const OPTIMIZE = ["optimize", "--skill", "baking", "-k", "1", "--no-draft"];
const ONE_NEGATIVE = casesOf({ taps: false });
const LOGGED_OUT = { ".claude/.credentials.json": null };
/** At the scripted model's 1,000 tokens in and 100 out. */
const REQUEST_USD = 0.006;

describe("errors are never scored", () => {
  test.each([400, 401, 403, 429, 500])("every request refused with %i ends in exit 3", async (status) => {
    const { json } = await withProgram("claude", () => ({ status }));
    expect(await json(EVAL)).toMatchObject({ exitCode: 3, skills: [{ score: null }], usage: { costUsd: 0 } });
  });

  test.each([
    ["a reply that is cut off while it thinks", { think: "I", stop: "max_tokens" }, "not finished"],
    ["a refusal", { say: "No.", stop: "refusal" }, "not finished"],
    ["an empty reply", {}, "empty"],
    ["another model", { say: "Done.", model: "claude-haiku-4-5" }, "answered in place of"],
  ])("%s", async (_, step, cause) => {
    const { json } = await withProgram("claude", () => step, { files: ONE_NEGATIVE });
    const result = await json(EVAL);
    expect([outcomesOf(result), result.usage.trials]).toEqual([["unscored"], 3]);
    expect(result.warnings.join()).toContain(cause);
  });

  test("a silent fall back to another model", async () => {
    const script = ({ body }) => (body.model === "claude-opus-5-6" ? { status: 404 } : { say: "Done." });
    const { json } = await withProgram("claude", script, { files: ONE_NEGATIVE });
    expect(outcomesOf(await json(EVAL))).toEqual(["unscored"]);
  });

  const delegate = {
    tool: ["Agent", { description: "d", prompt: "sub task", subagent_type: "general-purpose" }],
  };

  test.each([
    ["a subagent's error", (turn) => (turn.query === "sub task" ? { status: 500 } : steps(delegate)(turn))],
    [
      "another model after a sibling's load",
      steps({ load: "soups" }, { say: "Done.", model: "claude-haiku-4-5" }),
    ],
  ])("%s", async (_, script) => {
    const { json } = await withProgram("claude", script, { files: ONE_NEGATIVE });
    expect(outcomesOf(await json(EVAL))).toEqual(["unscored"]);
  });

  test("a subagent's load after its turns does not count", async () => {
    const late = steps(...Array(3).fill({ shell: "ls" }), { load: "baking" });
    const script = (turn) => (turn.query === "sub task" ? late : steps(delegate))(turn);
    const { json } = await withProgram("claude", script, { files: ONE_POSITIVE });
    expect(outcomesOf(await json([...EVAL, "--max-turns", "2"]))).toEqual(["miss"]);
  });

  test("a crash", async () => {
    const crash = `if [ "$1" = -p ]; then echo "out of memory" >&2; kill -9 $$; fi; exec claude "$@"`;
    const { json } = await withProgram("claude", routing, { files: { ...ONE_NEGATIVE, "crash.sh": crash } });
    const result = await json([...EVAL, "--agent-command", "sh ./crash.sh"]);
    expect(outcomesOf(result)).toEqual(["unscored"]);
    expect(result.warnings).toEqual(
      expect.arrayContaining([expect.stringMatching(/lists was skipped.*SIGKILL.*out of memory/)]),
    );
  });

  test("a subscription's limit stops the run, and resume pays for the rest alone", async () => {
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": "4102444800",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    };
    const answers = [{ load: "baking" }, { status: 429 }, { load: "baking" }, { status: 429, headers }];
    const files = casesOf({ "bread monday": true, "bread guests": true, "bread lunch": true });
    const { json, turns, plain, env, write } = await withProgram(
      "claude",
      () => answers.shift() ?? { load: "baking" },
      { files },
    );
    const stopped = await json([...EVAL, "--concurrency", "1"]);
    expect(stopped).toMatchObject({ exitCode: 3, stoppedBy: "usage-limit" });
    expect(stopped.warnings.join()).toMatch(/limit · resets/);
    write(SKILL, "Broken since.");
    expect(outcomesOf(await plain.json(["resume"], { env }))).toEqual(Array(3).fill("correct"));
    expect(turns).toHaveLength(5);
  });
});

describe("before anything is spent", () => {
  test("a stray key is named as the billing route", async () => {
    const { run, turns } = await withProgram("claude", routing, {
      env: { ANTHROPIC_API_KEY: "sk-ant-stray-key" },
    });
    const { stdout } = await run([...OPTIMIZE, "--dry-run"]);
    expect(stdout).toMatch(
      /^Plan\n +billed to the API key in ANTHROPIC_API_KEY.*Unset\s+it.*price +roughly \$/s,
    );
    expect(turns).toEqual([]);
  });

  test.each([
    ["no login", { home: LOGGED_OUT }, [], /not logged in.*claude auth login/],
    [
      "a hidden skill",
      { files: { [SKILL]: skillText(skill).replace("\n---", "\ndisable-model-invocation: true\n---") } },
      [],
      /does not list baking.*disable-model-invocation/,
    ],
    [
      "a list over its budget",
      { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: "100" } },
      [],
      /without its description.*budget/,
    ],
    ["too few cases", { files: ONE_POSITIVE }, [], /too few cases/],
  ])("%s is refused", async (_, setUp, flags, message) => {
    const { json, turns, has } = await withProgram("claude", routing, setUp);
    expect(await json([...OPTIMIZE, ...flags])).toMatchObject({
      exitCode: 2,
      error: expect.stringMatching(message),
    });
    expect([turns, has("runs")]).toEqual([[], false]);
  });

  test("the agent's --price is not the proposer's", async () => {
    const { plain, env, url } = await withProgram("claude", routing);
    const flags = [
      "--agent",
      "openai:small",
      "--base-url",
      url,
      "--price",
      "0,0",
      "--proposer",
      "claude",
      "--dry-run",
    ];
    expect((await plain.json([...OPTIMIZE, ...flags], { env })).plan.likelyCostUsd).toBeGreaterThan(0.2);
  });

  test("a control that does not fire stops the search", async () => {
    const { json, turns } = await withProgram("claude", steps());
    expect(await json(OPTIMIZE)).toMatchObject({
      exitCode: 3,
      warnings: expect.arrayContaining([
        expect.stringContaining("did not load the skill even when asked to"),
      ]),
    });
    expect(turns).toHaveLength(3);
  });
});

test("a candidate that would be dropped, or push a sibling out, has no trial", async () => {
  const [pushes, dropped] = [10, 50].map((times) => `${GOOD}${" Rye and spelt.".repeat(times)}`);
  const files = {
    "long.json": [pushes, dropped],
    "skills/soups/SKILL.md": skillText({ name: "soups", description: "Simmers broth. ".repeat(20) }),
    ...casesOf(Object.fromEntries(["a", "b", "c", "d"].map((topic) => [`sourdough ${topic}`, true]))),
  };
  const home = { ".claude/settings.json": { disableBundledSkills: true } };
  const { json, turns } = await withProgram("claude", routing, {
    files,
    home,
    env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: "700" },
  });
  const { rounds, error } = await json([...OPTIMIZE, "--candidates", "long.json"]);
  expect(error ?? rounds.flatMap(({ candidates }) => candidates.map(({ reason }) => reason))).toEqual([
    expect.stringContaining("description of soups"),
    expect.stringContaining("would not show all of it"),
  ]);
  expect(JSON.stringify(turns)).not.toContain("Rye and spelt");
});

test("the cost limit holds, though every trial is cut short", async () => {
  const { json, turns } = await withProgram("claude", () => ({ load: "baking" }));
  const result = await json([...EVAL, "--max-cost-usd", "0.2"]);
  expect(result).toMatchObject({ exitCode: 3, stoppedBy: "budget" });
  expect(turns.length).toBeGreaterThan(0);
  expect(result.usage.costUsd).toBeCloseTo(turns.length * REQUEST_USD, 6);
  expect(result.usage.costUsd).toBeLessThanOrEqual(0.2);
});

describe("doctor", () => {
  test("shows what is listed of each skill, with no request to the model", async () => {
    const files = {
      "skills/cut/SKILL.md": skillText({ name: "cut", description: "Slices --- and dices." }),
      "skills/deploy/SKILL.md": "---\ndescription: Deploys.\ndisable-model-invocation: true\n---\n",
      "skills/tags/SKILL.md": skillText({ name: "tags", description: "Writes <b> tags." }),
    };
    const { json, run, turns } = await withProgram("claude", routing, { files });
    expect(await json(["doctor"])).toMatchObject({
      kind: "doctor",
      exitCode: 1,
      agents: [
        {
          version: VERSIONS.claude,
          billing: expect.stringContaining("subscription"),
          problems: ["Not shown as written: cut."],
          skills: [
            { name: "baking", visibility: "shown", text: VAGUE },
            { name: "cut", visibility: "cut", text: "Slices" },
            { name: "deploy", visibility: "hidden" },
            { name: "soups", visibility: "shown" },
            { name: "tags", visibility: "shown", text: "Writes &lt;b&gt; tags." },
          ],
        },
      ],
    });
    expect(await run(["doctor", "--exclude", "cut"])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/shown +baking: Helps with bread/),
    });
    expect(turns).toEqual([]);
  });

  test.each([
    ["BEDROCK", "BEDROCK"],
    ["MANTLE", "BEDROCK_MANTLE"],
    ["ANTHROPIC_AWS", "AWS"],
  ])("sends nothing to the server of %s", async (cloud, inUrl) => {
    const { plain, env, url, turns } = await withProgram("claude", routing);
    const set = {
      [`CLAUDE_CODE_USE_${cloud}`]: "1",
      [`CLAUDE_CODE_SKIP_${cloud}_AUTH`]: "1",
      [`ANTHROPIC_${inUrl}_BASE_URL`]: url,
      AWS_REGION: "us-east-1",
      AWS_EC2_METADATA_DISABLED: "true",
    };
    const { agents } = await plain.json(["doctor", "--agent", "claude", "--skill", "baking"], {
      env: { ...env, ...set },
    });
    expect([agents[0].skills, turns]).toMatchObject([[{ visibility: "shown" }], []]);
  });

  test("shows the list also without a login", async () => {
    const { json } = await withProgram("claude", routing, { home: LOGGED_OUT });
    expect(await json(["doctor", "--skill", "baking"])).toMatchObject({
      exitCode: 1,
      agents: [{ problems: [expect.stringContaining("not logged in")], skills: [{ visibility: "shown" }] }],
    });
  });
});

test("Ctrl-C lets a renewal of the login finish, so that its lock is not left", async () => {
  const onTunnel = async (host) => {
    if (!host.startsWith("platform.claude.com") || run.killed) return;
    run.kill("SIGINT");
    await sleep(500);
  };
  const { start, path, expectClean } = await withProgram("claude", () => ({ status: 401 }), {
    files: ONE_POSITIVE,
    onTunnel,
  });
  const before = filesUnder(path("../home"));
  const run = start(EVAL);
  expect((await run).exitCode).toBe(130);
  await expectClean();
  expect(filesUnder(path("../home"))).toEqual(before);
});
