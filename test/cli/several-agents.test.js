import { expect, test } from "vitest";
import { EVAL, failure, reply, routing, say, scripted } from "../support/anthropic.js";
import { project } from "../support/project.js";
import {
  GOOD,
  KEYWORDS,
  SKILL,
  skill,
  skillText,
  twoSkills,
  VAGUE,
  WORD_AGENT,
} from "../support/two-skills.js";

const TWO = ["--model", "claude-sonnet-5-6", "--model", "claude-haiku-4-5"];
const haikuNeverLoads = (body) =>
  body.model.includes("haiku") ? reply(body, [say("Done.")]) : routing(body);

test("eval shows two models side by side, and saves a run for each", async () => {
  const { json, run, read } = await scripted(haikuNeverLoads);
  const result = await json([...EVAL, ...TWO]);
  expect(result).toMatchObject({
    kind: "eval",
    exitCode: 0,
    status: "complete",
    usage: { trials: 40 },
    runs: [
      { agent: { model: "claude-sonnet-5-6" }, skills: [{ score: { counts: { tp: 2 } } }] },
      { agent: { model: "claude-haiku-4-5" }, skills: [{ score: { counts: { tp: 0 } } }] },
    ],
  });
  expect(result.usage.costUsd).toBeCloseTo(result.runs[0].usage.costUsd + result.runs[1].usage.costUsd);
  for (const saved of result.runs) expect(JSON.parse(read(`runs/${saved.id}/run.json`))).toMatchObject(saved);

  const { stdout } = await run([...EVAL, ...TWO, "--verbose"]);
  expect(stdout).toMatch(/sonnet-5-6\) +0\.33 .*\n.*haiku-4-5\) +0\.00 /);
  expect(stdout).toContain("miss          bread monday (on anthropic (claude-haiku-4-5))");
  expect(stdout).toContain("miss          sourdough lunch (on every agent)");
});

test("compare names a winner only if it wins on every agent", async () => {
  const { run } = await scripted(haikuNeverLoads);
  const compare = async (other) =>
    (await run(["compare", "--skill", "baking", "--description", GOOD, ...WORD_AGENT, "--agent", other]))
      .stdout;
  expect(await compare("anthropic:claude-sonnet-5-6")).toContain("Verdict: #2 is best on every agent.");
  expect(await compare("anthropic:claude-haiku-4-5")).toMatch(
    /No description is best on every agent.*command: #2 is best.*haiku-4-5\): no clear best/s,
  );
});

test("the limits are for all the agents together, and each run resumes by itself", async () => {
  const { json, requests } = await scripted((body) => reply(body, [say("Done.")]));
  const stopped = await json([...EVAL, ...TWO, "--max-trials", "25"]);
  expect(stopped).toMatchObject({
    exitCode: 3,
    status: "partial",
    runs: [{ status: "complete" }, { stoppedBy: "budget" }],
  });
  expect(requests).toHaveLength(25);
  expect(await json(["resume", stopped.runs[1].id])).toMatchObject({ exitCode: 0, usage: { trials: 20 } });
  expect(requests).toHaveLength(40);

  const capped = await json([...EVAL, ...TWO, "--no-cache", "--max-cost-usd", "0.08"]);
  expect([capped.exitCode, capped.usage.costUsd <= 0.08]).toEqual([3, true]);
});

test("one agent's failure is its own", async () => {
  const { json } = await scripted((body) =>
    body.model.includes("sonnet") ? failure(403, "No") : routing(body),
  );
  expect(await json([...EVAL, ...TWO])).toMatchObject({
    exitCode: 3,
    runs: [{ status: "failed" }, { status: "complete", warnings: [] }],
  });
});

test.each([
  [["optimize", "--agent", "local:keywords", "--agent", "anthropic"], /optimize takes one agent/],
  [["eval", "--agent", "local", "--agent", "anthropic", ...KEYWORDS], /--agent NAME:MODEL/],
  [
    ["eval", "--agent", "openai:a", "--agent", "anthropic", "--base-url", "http://127.0.0.1:1"],
    /cannot serve both/,
  ],
  [["eval", "--agent", "anthropic", "--agent", "openai:a"], /openai needs a server/],
  [["eval", "--agent", "anthropic", ...TWO, "--price", "1,2"], /--price cannot serve both/],
  [["eval", "--agent", "anthropic", "--fixture", "."], /--fixture needs --agent claude/],
  [["eval", ...KEYWORDS, "--max-turns", "2"], /--max-turns needs/],
  [["eval", "--agent", "claud"], /no such agent.*claude/],
])("%j is refused before any agent is paid", async (args, message) => {
  const { json, requests } = await scripted(routing);
  expect(await json([...args, "--skill", "baking"])).toMatchObject({
    exitCode: 2,
    error: expect.stringMatching(message),
  });
  expect(requests).toEqual([]);
});

test("an API's model is shown when_to_use, and no skill that its author hides", async () => {
  const withField = (text, field) => text.replace("\n---", `\n${field}\n---`);
  const files = {
    [SKILL]: withField(skillText(skill), "when_to_use: At an oven."),
    "skills/soups/SKILL.md": withField(twoSkills["skills/soups/SKILL.md"], "disable-model-invocation: true"),
  };
  const { json, requests } = await scripted(routing, files);
  expect((await json(EVAL)).warnings).toEqual([expect.stringContaining('siblings: "soups"')]);
  expect(requests[0].body.system.at(-1).text.split("\n\n")[1]).toBe(`- baking: ${VAGUE} - At an oven.`);
});

test("doctor says which programs it skipped, and checks an API's key for free", async () => {
  expect(await project(twoSkills).json(["doctor"], { env: { PATH: "" } })).toMatchObject({
    exitCode: 0,
    agents: [{ name: "local" }],
    notInstalled: ["claude", "codex", "copilot", "gemini", "opencode"],
  });
  const { json, requests } = await scripted(() => failure(401, "No"));
  expect(await json(["doctor", "--agent", "anthropic"])).toMatchObject({
    exitCode: 1,
    agents: [{ problems: [expect.stringContaining("Check ANTHROPIC_API_KEY")] }],
  });
  expect(requests.map(({ url }) => url)).toEqual(["/v1/models/claude-sonnet-5-6"]);
});
