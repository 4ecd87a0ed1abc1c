import { describe, expect, test } from "vitest";
import {
  EVAL,
  failure,
  isProposal,
  model,
  OPTIMIZE,
  reply,
  routing,
  say,
  scripted,
} from "../support/anthropic.js";
import { project } from "../support/project.js";
import {
  CASES,
  commandAgent,
  GOOD,
  KEYWORDS,
  SKILL,
  siblings,
  skillText,
  twoSkills,
  VAGUE,
} from "../support/two-skills.js";

// 1,000 tokens in and 100 out, at 2 and 10 dollars a million.
const USD_A_REQUEST = 0.003;

describe("--dry-run", () => {
  test("gives the trials and a price, with no key, no call and no file", async () => {
    const { url, requests } = await scripted(model());
    const { json, run, has } = project(twoSkills);
    const flags = ["--dry-run", "--base-url", url];
    const { plan, exitCode } = await json([...OPTIMIZE, ...flags]);
    expect([exitCode, plan.mostTrials, plan.limits.maxTrials]).toEqual([0, 1000, 1000]);
    expect(plan.likelyCostUsd).toBeGreaterThan(0);
    expect(plan.mostCostUsd).toBeGreaterThan(plan.likelyCostUsd);
    expect((await run([...EVAL, ...flags])).stdout).toMatch(
      /trials +at most 20,.*price +roughly \$0\.\d+.*dry run/s,
    );
    expect((await json([...EVAL, ...flags, "--model", "claude-new"])).plan.mostCostUsd).toBeNull();
    expect([requests, has("runs")]).toEqual([[], false]);
  });

  test("needs no embedding model", async () => {
    const { warnings, plan } = await project(twoSkills).json(["optimize", "--skill", "baking", "--dry-run"]);
    expect([warnings, plan.mostCostUsd, plan.limits.maxTrials]).toEqual([[], 0, null]);
  });
});

describe("limits", () => {
  test("the cost is that of every request, the proposer's too", async () => {
    const { json, requests } = await scripted(model());
    const { usage } = await json(OPTIMIZE);
    expect(usage.proposerCalls).toBe(2);
    expect(usage.costUsd).toBeCloseTo(requests.length * USD_A_REQUEST, 8);
  });

  test("cached tokens have their own prices, and --price replaces the list's", async () => {
    const usage = {
      input_tokens: 100,
      output_tokens: 10,
      cache_creation_input_tokens: 1000,
      cache_read_input_tokens: 10_000,
    };
    const { json } = await scripted((body) => reply(body, [say("Done.")], { usage }));
    const costWith = async (...flags) => (await json([...EVAL, "--no-cache", ...flags])).usage.costUsd;
    expect(await costWith()).toBeCloseTo((20 * (200 + 100 + 2500 + 1000)) / 1e6, 8);
    expect(await costWith("--model", "claude-new", "--price", "1,5")).toBeCloseTo(
      (20 * (100 + 50 + 1250 + 1000)) / 1e6,
      8,
    );
    expect(await costWith("--model", "claude-new")).toBeNull();
  });

  test("--max-trials counts the proposer", async () => {
    const { json } = await scripted(model());
    const { exitCode, usage, stopReason } = await json([
      ...OPTIMIZE,
      "--max-trials",
      "50",
      "--concurrency",
      "16",
    ]);
    expect([exitCode, stopReason, usage.trials, usage.proposerCalls]).toEqual([3, "budget", 48, 2]);
  });

  test.each([0.001, 0.05, 0.4, 2])(
    "--max-cost-usd %s holds though every reply is as long as it may be",
    async (limit) => {
      let billed = 0;
      const { json } = await scripted(async (body) => {
        const usage = { input_tokens: JSON.stringify(body).length, output_tokens: body.max_tokens };
        billed += (2 * usage.input_tokens + 10 * usage.output_tokens) / 1e6;
        await new Promise((done) => setTimeout(done, 5));
        return { body: { ...model()(body).body, usage } };
      });
      const result = await json([...OPTIMIZE, "--max-cost-usd", String(limit), "--concurrency", "16"]);
      expect(result).toMatchObject({ exitCode: 3, status: "partial", stopReason: "budget" });
      expect(result.usage.costUsd).toBeCloseTo(billed, 6);
      expect(billed).toBeLessThanOrEqual(limit);
      expect(billed).toBeGreaterThan(limit - 0.2);
    },
  );

  test("a request whose connection is lost counts against --max-cost-usd", async () => {
    const { json, requests } = await scripted(() => "hang up");
    const { stoppedBy, warnings } = await json([...EVAL, "--max-cost-usd", "0.3"]);
    expect([stoppedBy, requests.length, warnings.join()]).toEqual([
      "budget",
      2,
      expect.stringContaining("without a bill"),
    ]);
  });

  test("a busy server's refusals do not use up --max-trials", async () => {
    let seen = 0;
    const { json } = await scripted((body) => (seen++ % 2 ? failure(429, "Slow down") : routing(body)));
    const result = await json([...EVAL, "--max-trials", "20", "--concurrency", "1"]);
    expect(result).toMatchObject({ exitCode: 0, usage: { trials: 20 } });
  });

  test("a dear proposal uses up the limit", async () => {
    const usage = { input_tokens: 1000, output_tokens: 15_000 };
    const { json, requests } = await scripted((body) => ({
      body: { ...model()(body).body, ...(isProposal(body) && { usage }) },
    }));
    const result = await json([...OPTIMIZE, "--max-cost-usd", "0.4"]);
    expect(result.stopReason).toBe("budget");
    expect(result.usage.costUsd).toBeCloseTo((requests.length - 1) * USD_A_REQUEST + 0.152, 6);
    expect(result.usage.costUsd).toBeLessThanOrEqual(0.4);
  });

  test.each([
    [[...EVAL, "--model", "claude-new"], /price is unknown.*--price/],
    [["eval", ...commandAgent("true")], /cost of the command agent is unknown.*--max-trials/],
    [[...EVAL, "--price", "3"], /--price: expected two numbers/],
  ])("a cost limit that cannot hold is refused: %j", async (args, message) => {
    const { run, requests } = await scripted(routing);
    expect(await run([...args, "--max-cost-usd", "1"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    });
    expect(requests).toEqual([]);
  });
});

describe("the cache", () => {
  const used = ({ usage }) => [usage.trials, usage.cached];

  test("serves a trial only for the same model, listing, query and index", async () => {
    const { json, write } = await scripted(routing);
    const [first, second] = [await json(EVAL), await json(EVAL)];
    expect([used(first), used(second), second.usage.costUsd]).toEqual([[20, 0], [0, 20], 0]);
    expect(second.skills).toEqual(first.skills);
    expect(used(await json([...EVAL, "--no-cache"]))).toEqual([20, 0]);
    expect(used(await json([...EVAL, "-k", "2"]))).toEqual([20, 20]);
    expect(used(await json([...EVAL, "--model", "claude-other"]))).toEqual([20, 0]);
    write(CASES, [...twoSkills[CASES], { query: "rye", should_trigger: true }]);
    expect(used(await json(EVAL))).toEqual([1, 20]);
    write("skills/soups/SKILL.md", skillText({ ...siblings[0], description: "Simmers stock." }));
    expect(used(await json(EVAL))).toEqual([21, 0]);
  });

  test("forgets an agent whose script has changed, though not one whose log has", async () => {
    const script = (loaded) => `echo trial >> "$1"; echo '{"loaded": ${JSON.stringify(loaded)}}'`;
    const { json, write } = project({ ...twoSkills, "agent.sh": script([]) });
    const args = ["eval", ...commandAgent("sh agent.sh calls.log")];
    await json(args);
    expect(used(await json(args))).toEqual([0, 20]);
    write("agent.sh", script(["baking"]));
    expect(used(await json(args))).toEqual([20, 0]);
  });

  test("does not serve trials that chose as confirmation or as held-out", async () => {
    const { json, read } = await scripted(model());
    await json([...EVAL, "-k", "20", "--concurrency", "16"]);
    const { id, verdict } = await json(OPTIMIZE);
    const trials = read(`runs/${id}/trials.jsonl`).trim().split("\n").map(JSON.parse);
    const sources = trials
      .filter(({ description }) => description === VAGUE)
      .map(({ purpose, status }) => `${purpose} ${status}`);
    expect([verdict, ...new Set(sources)]).toEqual([
      "improved",
      "control done",
      "measure cached",
      "confirm done",
      "held-out done",
    ]);
  });

  test.each([
    [(file) => [...OPTIMIZE, "--candidates", file], { verdict: "unchanged" }],
    [(file) => ["compare", ...EVAL.slice(1), "--candidates", file], { winner: null }],
  ])("an agent that has drifted does not make a no-op look better (%#)", async (command, expected) => {
    let drifted = false;
    const alwaysRight = (body) => JSON.parse(JSON.stringify(body).replace(/Helps with bread./, GOOD));
    const { json } = await scripted((body) => routing(drifted ? alwaysRight(body) : body), {
      "no-op.json": ["Helps with bread!"],
    });
    await json(command("good.json"));
    drifted = true;
    expect(await json(command("no-op.json"))).toMatchObject(expected);
  });

  test("a trial that stops at one skill's load is no evidence about another", async () => {
    const both = ["baking", "soups"].map((skill) => ({
      type: "tool_use",
      id: skill,
      name: "Skill",
      input: { skill },
    }));
    const shared = [{ query: "bread and broth", should_trigger: true }];
    const { json } = await scripted((body) => reply(body, [both[(body.messages.length - 1) / 2]]), {
      [CASES]: shared,
      "evals/skills/soups/triggers.json": shared,
    });
    await json(EVAL);
    const result = await json([...EVAL, "--skill", "soups"]);
    expect([used(result), result.skills[0].score.recall]).toEqual([[1, 0], 1]);
  });

  test("one that cannot be used costs a warning", async () => {
    const { json } = project({ ...twoSkills, "runs/.cache": "in the way" });
    const { exitCode, warnings } = await json(["eval", ...KEYWORDS]);
    expect([exitCode, warnings.join()]).toEqual([0, expect.stringContaining("without the trial cache")]);
  });
});

describe("--out", () => {
  test("two runs may share it", async () => {
    const { json } = await scripted(model());
    const [one, other] = await Promise.all([json(OPTIMIZE), json(OPTIMIZE)]);
    expect([one.verdict, other.verdict, one.id === other.id]).toEqual(["improved", "improved", false]);
    // The control alone is never cached.
    expect((await json(OPTIMIZE)).usage.trials).toBe(1);
  });

  test.each([[{}], [{ "runs/notes.txt": "mine" }]])(
    "git sees nothing of a run, starting from %j",
    async (files) => {
      const { run, git } = project({ ...twoSkills, ...files });
      await git("init");
      const status = async () => (await git("status", "--porcelain", "-uall")).stdout;
      const before = await status();
      expect((await run(["eval", ...KEYWORDS])).exitCode).toBe(0);
      expect(await status()).toBe(before);
    },
  );

  test("inside a skill, runs go to the user's state folder, where resume finds them", async () => {
    const { run, has, path } = project({
      [SKILL]: twoSkills[SKILL],
      "skills/baking/evals/triggers.json": twoSkills[CASES],
    });
    const options = { cwd: path("skills/baking"), newProcess: true };
    expect((await run(["eval", ...KEYWORDS, "--max-trials", "3"], options)).exitCode).toBe(3);
    expect((await run(["resume", "--max-trials", "20"], options)).exitCode).toBe(0);
    const state = process.platform === "darwin" ? "Library/Logs" : ".local/state";
    expect([has("skills/baking/runs"), has(`../home/${state}/triggerfit/runs`)]).toEqual([false, true]);
  });
});
